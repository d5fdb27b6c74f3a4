import { type Extent, withoutCode } from './extents.ts';
import { pattern } from './vocabulary.ts';

// What a question asks of the past, where it gives no date.

/** "Before the Postgres migration": a time that only the memory can place. */
export interface EventPhrase extends Extent {
  readonly relation: 'before' | 'after' | 'while';
  /** The event, without the word that leads to it. */
  readonly words: string;
  /** It names the end of something: "before we dropped Prisma". */
  readonly isEnding: boolean;
}

/** `earlier` wants what has ended, `first` the oldest, `change` how something came about, and `ending` how it went. */
export type Retrospect = 'earlier' | 'first' | 'change' | 'ending';

/** A longer query is a pasted prompt, whose words about the past are not its question. */
const MAX_LENGTH = 300;
const CLAUSE = String.raw`[^,;?!\n]{1,80}?(?=[,;?!\n]|\.\s|\.?$| (?:about|regarding) )`;
const EVENT = pattern(
  String.raw`\b(?:(?<before>before|prior to|until)|(?<after>after|since)|while|during|back when|when(?= we (?:were|used|had|still)\b)) (?<words>${CLAUSE})`,
  'g',
);
/** Only a question in the past has an event in it. "What must run before a release?" asks for a rule. */
const ASKS_ABOUT_PAST = pattern(
  String.raw`(?:^|[,.;] )\W*(?:(?:what|which|who|where|how|why)\b[^,.;?]{0,40}?\b)?(?:did|was|were|had|ha(?:s|ve) (?:we|changed|been)|changed|happened|held|came)\b|^\W*(?:changes|decisions)\b`,
);
/** "After a rename" and "before pushing" happen again and again. */
const RECURRING = /^(?:an?|each|every|any|you|i|it|they|he|she|that|this|then|now|all|\w+ing(?! (?:to|from)\b))\b/i;
const ENDING =
  /\b(?:drop(?:ped|ping)?|stop(?:ped)?|remov(?:ed|al)|retired|abandoned|deprecated|ditched|gave up|got rid|left|(?:moved|migrated|switched) (?:off|away))\b/i;

const FATE =
  /\b(?:happened to|became of|what replaced|remove|retire|abandon|ditch|give up|(?:move|switch) (?:away|from|off))\b/i;

const FIRST = /\b(?:originally|initially|at first|at the (?:start|beginning)(?! of)|to begin with)\b/i;
const EARLIER = pattern(
  String.raw`\b(?:previously|formerly|in the past|back then|(?<!\b(?:is|are|be|been|was|were|get|gets|being) )used to|did \w+ use to|` +
    String.raw`(?:before|earlier)(?: that| this| then)?(?= ?[?.]? ?$)|(?<=\b(?:was|were) (?:the|our) )(?:previous|former|old|earlier)(?= \w))\b`,
);
const CHANGE = pattern(
  String.raw`\b(?:(?:why|when) (?:did|didn't|was|were|has|have|had)|since when|how long have|` +
    'who (?:decided|chose|picked|changed|dropped|removed|replaced|switched|introduced|ended|retired)|' +
    'what (?:happened to|became of|replaced)|(?:did|have|has|was|were) (?:\\w+ )?(?:ever|always|try|tried)|history of)\\b',
);

const TEAM_UNIT = '(?:sprint|release|iteration|milestone|cycle|semester|term|season|offsite|retro|stand-?up)s?';
const UNPLACEABLE = pattern(
  String.raw`\b(?:(?:last|previous|past) (?:(?:\d+|two|three|few) )?${TEAM_UNIT}|(?:this|next) (?:sprint|iteration)|` +
    String.raw`(?:\w+ )?\w+ ago|a while back|the other (?:day|week)|(?:in|during) (?:sprint|iteration|week) \d+|` +
    '(?:in|during|over|last|this) (?:the )?(?:spring(?! \\w)|summer|autumn|winter)|' +
    String.raw`(?:around|at|over|before|after|since|during|last) (?:the )?(?:christmas|xmas|easter|thanksgiving|halloween|new year|holidays)(?: \d{4})?)\b`,
);

const NOBODY = /^(?:we|i|you|they|he|she|it|who|what|that|this|been|team|someone|anyone|everyone|people|us|me)$/i;
const PERSON = String.raw`(?<name>\p{L}[\p{L}\p{M}\d._@-]*(?: \p{Lu}\p{L}+)?)`;
const DECIDE = 'decided?|cho(?:ose|se|sen)|agreed?|settled?|ruled?|record(?:ed)?|proposed?|pick(?:ed)?';
const DECIDER = [
  new RegExp(String.raw`\b(?:[Hh]as|[Dd]id|[Hh]ad) ${PERSON} (?:${DECIDE})\b`, 'u'),
  new RegExp(String.raw`\b(?:[Dd]ecisions|[Dd]ecided|[Rr]ules)(?: made)? (?:by|from) ${PERSON}`, 'u'),
  new RegExp(String.raw`(?<![\p{L}\d])${PERSON}['’]s (?:decisions|rules)\b`, 'u'),
];

export function findEvent(query: string): EventPhrase | undefined {
  if (query.length > MAX_LENGTH || !ASKS_ABOUT_PAST.test(query)) return undefined;
  for (const { 0: text, index, groups: { before, after, words = '' } = {} } of query.matchAll(EVENT)) {
    if (RECURRING.test(words)) continue;
    const relation = before ? 'before' : after ? 'after' : 'while';
    return { start: index, end: index + text.length, relation, words, isEnding: ENDING.test(words) };
  }
  return undefined;
}

export function findRetrospect(query: string): (Extent & { readonly wants: Retrospect }) | undefined {
  const prose = query.length > MAX_LENGTH ? '' : withoutCode(query);
  const first = extentOf(FIRST, prose);
  const earlier = extentOf(EARLIER, prose);
  if (first) return { ...first, wants: 'first' };
  if (earlier) return { ...earlier, wants: 'earlier' };
  if (!CHANGE.test(prose)) return undefined;
  return { start: 0, end: 0, wants: ENDING.test(prose) || FATE.test(prose) ? 'ending' : 'change' };
}

/** Words that mean a time, but none that a calendar has. Look for them only where no date was found. */
export function findUnplaceableTime(query: string): string | undefined {
  return query.length > MAX_LENGTH ? undefined : UNPLACEABLE.exec(withoutCode(query))?.[0];
}

/** The person whose decisions are asked for: "what has omar decided?" It may be no person at all. */
export function findDecider(query: string): string | undefined {
  const names = query.length > MAX_LENGTH ? [] : DECIDER.map((form) => form.exec(query)?.groups?.name);
  return names.find((name) => name && !NOBODY.test(name))?.replace(/\.$/, '');
}

function extentOf(cue: RegExp, prose: string): Extent | undefined {
  const found = cue.exec(prose);
  return found ? { start: found.index, end: found.index + found[0].length } : undefined;
}
