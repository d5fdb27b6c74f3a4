import { anyOf, masked, pattern } from './patterns.ts';

/** Phrases whose pronoun points at nothing, or at something that every reader of the fact shares. */
const SELF_CONTAINED = new RegExp(
  pattern`\b(?:this (?:repo|repository|project|codebase|team|app|company|monorepo|morning|week|month|quarter|year|sprint)|
    from here on|it (?:was|has been) (?:decided|agreed)|it(?:'s| is| (?:should|must)(?: not)? be(?= (?:im)?possible| easy)) (?:\w+ ){1,2}(?:to|that)|(?:make|keep)s? it (?:easy|clear|possible))\b`,
  'gi',
);

/** Only the conversation says what these mean, wherever they stand. */
const POINTS_OUTSIDE = pattern`^the (?:file|function|method|test|code|output|command|script|rule|doc|change|value|name)s? (?:should|must)|\b(?:
  (?:option|approach|alternative|plan|solution|variant|number) (?:#?\d+|[a-d]|one|two|three)\b(?! [a-z]+ing)|
  the (?:first|second|third|last|other|same|former|latter|new|old) (?:one|option|approach|way|thing|change)\b|
  the (?:above|below|following|former|latter)\b|(?:as|see|shown|described) (?:above|below)\b|
  your (?:suggestion|approach|plan|idea|proposal|change|fix)|
  (?:this|that|these|those) ${anyOf(`
  one, file, function, method, test, line, change, approach, way, part, case, error, rule, code, thing, command,
  class, issue, bug, folder, option`)}s?\b)`;

/** "That" is mostly a conjunction, so it counts only where a conjunction cannot stand. */
const PRONOUN = pattern`\b(?:it|its|they|them|their|this|these|those|he|she|him|her)\b(?!-)|^(?:that|thats|both|same)\b|
  \bthat(?:[.,!]|$| (?:again|instead|too|entirely|completely|everywhere)\b)|(?:,|\b(?:and|but|so|if|when|think)) that(?:'?s| is| was| should| must)\b|
  \b(?:do|use|drop|remove|keep|change|like|with|for|in|of|to|on) that\b`;

/** Words that cannot be what a later pronoun stands for. */
const NOT_A_THING = pattern`^${anyOf(`
  i, we, you, we're, we'll, we've, i'd, let's, a, an, the, to, not, no, don't, do, does, doesn't, is, are, be,
  have, has, will, should, shouldn't, must, can, can't, always, never, ever, only, just, also, now, then, all, if,
  when, and, or, but, at, by, as, about, into, for, from, in, on, of, with, that, want, need, think, make, sure, use, using, keep, go,
  going, forward, actually, correction, longer, rather, prefer, really, probably, still, instead, \\w+ed`)}$`;

/** "This" as a whole subject sums up what came before it; before a noun, it points at something on the screen. */
const SUMS_UP = /^\W*(?:(?:and|but|so) )?(?:this|that)(?:'?s| is| should| must| means| needs)\b/i;

/** True when the text would mean nothing to somebody who had not read the conversation. */
export function dangles(text: string): boolean {
  const plain = masked(text).replace(SELF_CONTAINED, 'thing');
  if (POINTS_OUTSIDE.test(plain)) return true;
  const pronoun = PRONOUN.exec(plain);
  if (!pronoun) return false;
  const words = plain.slice(0, pronoun.index).match(/[\w'`"./-]+/g) ?? [];
  const things = words.filter((word) => !NOT_A_THING.test(word));
  if (/^(?:this|these|those)$|that/i.test(pronoun[0]))
    return things.length < 3 || !SUMS_UP.test(plain.slice(pronoun.index));
  // One word is usually just the verb ("never mock it"); a second may be the thing meant.
  return things.length < 2 && !things.some((word, index) => /[`"A-Z]/.test(word) && words[index] !== word);
}

const ENDS_A_NAME = anyOf(`
  is, are, was, were, has, have, do, does, to, in, on, of, for, from, with, and, or, but, so, that, which, when,
  if, again, now, first, itself, too, please, still, \\w+[^e]ed, \\w+ing, \\w+n't`);
const NAMED_THING = new RegExp(
  String.raw`\x60+|\b(?:the|an?|our|my)(?: (?!${ENDS_A_NAME}\b)[\w-]+){1,3}(?= ${ENDS_A_NAME}\b|[.,?!]|$)`,
  'gi',
);

/** The claim with its opening "it" spelled out, provided that the sentence before names exactly one thing. */
export function withSubjectFrom(before: string, claim: string): string | undefined {
  if (!/^it (?:should|must|needs|has to)/i.test(claim)) return undefined;
  const [thing, ...others] = masked(before).matchAll(NAMED_THING);
  if (!thing || others.length > 0) return undefined;
  return before.slice(thing.index, thing.index + thing[0].length).replace(/^an? /i, 'the ') + claim.slice('it'.length);
}
