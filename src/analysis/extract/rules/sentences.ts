import { anyOf, masked, pattern, withoutOpening } from './patterns.ts';

/** Anything longer is not a sentence somebody typed, and the patterns that read sentences rely on this bound. */
const MAX_SENTENCE = 700;

const BOUNDARY = /(?<!\b(?:e\.g|i\.e|vs|cf|approx|Dr|Mrs?|Ms))[.!?;] |\.\.\.(?=[a-z])/gi;

/** An afterthought that limits the sentence before it, which would be untrue alone. */
const QUALIFIES = /^(?:but only|(?:but )?(?:only (?:if|when)|except)|unless you) /i;

export function sentencesOf(passage: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: boundary, index } of masked(passage).matchAll(BOUNDARY)) {
    if (QUALIFIES.test(passage.slice(index + 2, index + 20))) continue;
    sentences.push(passage.slice(start, index + 1));
    start = index + boundary.length;
  }
  sentences.push(passage.slice(start));
  return sentences.filter((sentence) => sentence !== '' && sentence.length <= MAX_SENTENCE);
}

const FILLER = pattern`^(?:\/[a-z]+ (?=(?:i|we) )|
  ${anyOf(`
  no(?= (?:i|we) ), right(?= but), actually(?= -), no\\.+, i mean, ok, okay, so, and, but, also, oh, ah, hmm+, um+, hey, hi, yes, yeah, yep, nope, alright, anyway, btw,
  fyi, please, basically, honestly, by the way, one more thing, heads up, for the record, for context,
  as a reminder, just so you know, to be clear, as (?:I|we) (?:said|discussed), like I said`)}[,:!-]? (?:[-–—] )?|
  ${anyOf(`
  no, well, right, great, good, cool, nice, perfect, thanks, sure, wait, sorry, now, again, note, reminder,
  important, remember, context, background, that's (?:not right|wrong|fine)`)} ?[,:!–—-] )+`;

export function withoutFiller(sentence: string): string {
  return withoutOpening(sentence, FILLER);
}

const AUXILIARY = anyOf(`
  is, are, was, were, do, does, did, can, could, should, would, will, shall, have, has, isn't, aren't, doesn't,
  didn't, don't, can't, couldn't, shouldn't, wouldn't, won't, wasn't`);

/** People often leave the question mark off, so word order counts too. */
const QUESTION = pattern`\?[!.)"]*$|
  ^(?:why|how|what|what's|whats|which|who|any idea)\b|^(?:when|where) ${AUXILIARY}\b|
  (?:^|, )(?:actually,? )?${AUXILIARY} (?:i|we|you|there|they)\b|^(?!do |don'?t |have )${AUXILIARY} (?!be |not |always |never )|
  , (?:right|correct|no)\.?$`;

export function isQuestion(sentence: string): boolean {
  return QUESTION.test(masked(sentence));
}

const ORDINARY_OPENER = pattern`^${anyOf(`
  a, actually, all, always, an, any, avoid, correction, do, don't, each, every, for, from, going, i, if, in, just,
  keep, let's, ensure, make, never, no, only, our, prefer, the, use, we, when, whenever, you`)}[ ,:']`;

/** Ends with a full stop. Only ordinary words get a capital, since case matters in `pnpm` and `getUser`. */
export function asSentence(words: string): string {
  const text = withoutEnding(words);
  return `${ORDINARY_OPENER.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text}.`;
}

export function withoutEnding(words: string): string {
  let end = words.length;
  while (end > 0 && ' .,;:!–—'.includes(words.charAt(end - 1))) end--;
  return words.slice(0, end).replace(/,? (?:please|thanks|btw|fyi)$| -$/i, '');
}
