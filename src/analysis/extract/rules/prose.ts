import { anyOf, pattern, withoutLiterals, withoutOpening } from './patterns.ts';

export interface Sentence {
  text: string;
  /** For a list item, the line that introduces its list, or the empty string. */
  leadIn?: string;
}

/** Enough of a line to tell what kind it is, which also bounds the work on very long ones. */
const SAMPLE = 300;

const FENCE = /^(?:```|~~~|""")/;
const OPENING_TAG = /^<([a-z][\w-]{0,40})(?:\s[^<>]*)?(?<!\/)>/i;
const HEADING = /^#{1,6} /;
const BULLET = /^(?:[-*•]|\d{1,2}[.)]) +/;

const MACHINE_LINES = [
  /^(?:[>$❯➜%|+#{}<⏺⎿●✓✗✔✖×│├└]|\/[/*]|@@|--- |-\S{0,2} {2}|diff --git|(?:[-*] )?\[[ x]\])/,
  /^\[?\d{1,4}[-/:]\d\d[-/:]\d\d[T\]. ]\S*\d|^\[[\w .:-]{1,30}\]|^\d+[→|\t]/,
  /^(?:[\w.]*(?:error|exception|warning)|fatal|panic|hint|usage|caused by|remote|assistant|claude)(?:\[\w+\]| \w+\d)?:/i,
  /^(?:ERROR|WARN|INFO|DEBUG|TRACE|FAIL|PASS|Traceback|npm (?:ERR|WARN|warn|error))\b/,
  /^(?:at )?\S+\.\w+[:(]\d+|^at \S+ \(|^\d+:\d+ /,
  /[{};]$(?<=[{}]|[)\]'"];)|^(?:const|let|var|def|func|fn|class) \w+ ?[=({:]|^[\w.]+ ?:?= |\S {4,}\S/,
];

/** After one of these, the rest of the message was written by somebody or something else. */
const INTRODUCES_PASTE = pattern`
  \b${anyOf(`
  feedback, review, reviewer, comments?, errors?, output, logs?, trace, says?, said, wrote, plan, prompt, email,
  ticket, issue, article, snippet, diff, translate, summari[sz]e, proofread`)}\b[^.:]{0,60}:$`;

/** The sentences that a message's author typed: no code, logs, quotations or pasted documents. */
export function sentencesIn(message: string): Sentence[] {
  const sentences: Sentence[] = [];
  let leadIn = '';
  for (const line of unwrap(ownLines(message))) {
    const bullet = BULLET.exec(line);
    const passage = line.slice(bullet?.[0].length ?? 0);
    if (passage === '') continue;
    for (const text of splitSentences(passage)) sentences.push(bullet ? { text, leadIn } : { text });
    if (!bullet) leadIn = passage.endsWith(':') ? passage.slice(-SAMPLE) : '';
    if (INTRODUCES_PASTE.test(passage.slice(-SAMPLE))) break;
  }
  return sentences;
}

/** A line that is dropped leaves a blank, so that its neighbours are not joined. */
function ownLines(message: string): string[] {
  const lines: string[] = [];
  const headings: number[] = [];
  let closer: string | undefined;
  for (const raw of message.split(/\r\n?|[\n\u2028\u2029]/)) {
    const line = raw.trim();
    if (closer) {
      if (line.includes(closer)) closer = undefined;
      continue;
    }
    if (line === '') {
      lines.push(line);
      continue;
    }
    closer = closerOf(line);
    if (HEADING.test(line)) headings.push(lines.length);
    const isIndentedCode = /^(?: {4}|\t)/.test(raw) && !BULLET.test(line);
    const isProse = !FENCE.test(line) && !isIndentedCode && !isMachineLine(line);
    lines.push(isProse ? (line.split('```', 1)[0] ?? '').replace(/\s+/g, ' ').replaceAll('**', '').trim() : '');
  }
  // Nobody types section headings into a chat: from the first one on, this is a pasted plan or document.
  return headings.length > 1 ? lines.slice(0, headings[0]) : lines;
}

/** What ends the block that this line leaves open, if it does. */
function closerOf(line: string): string | undefined {
  const fence = FENCE.exec(line)?.[0] ?? '```';
  if (line.split(fence).length % 2 === 0) return fence;
  const tag = OPENING_TAG.exec(line.slice(0, SAMPLE))?.[1];
  return tag && !line.includes(`</${tag}>`) ? `</${tag}>` : undefined;
}

function isMachineLine(line: string): boolean {
  const sample = withoutLiterals(line.slice(0, SAMPLE));
  return MACHINE_LINES.some((shape) => shape.test(sample));
}

const ENDS_MID_SENTENCE = /(?:,| (?:a|an|and|as|because|by|for|from|in|is|of|or|the|to|when|with))$/;

/** Rejoins sentences that were broken over lines. */
function unwrap(lines: string[]): string[] {
  const joined: string[] = [];
  let last = '';
  for (const line of lines) {
    const isWrapped = last.length > 60 && last.length <= 120 && /^[A-Z].*\w$/.test(last) && /^[a-z]/.test(line);
    const continues = line !== '' && !BULLET.test(line) && (isWrapped || ENDS_MID_SENTENCE.test(last.slice(-10)));
    joined.push(continues ? `${joined.pop()} ${line}` : line);
    last = line;
  }
  return joined;
}

/** Anything longer is not a sentence somebody typed, and the patterns that read sentences rely on this bound. */
const MAX_SENTENCE = 700;

const BOUNDARY = /(?<!\b(?:e\.g|i\.e|vs|cf|approx|Dr|Mrs?|Ms))[.!?;] |\.\.\.(?=[a-z])/gi;

/** An afterthought that limits the sentence before it, which would be untrue alone. */
const QUALIFIES = /^(?:but only|(?:but )?(?:only (?:if|when)|except)|unless you) /i;

function splitSentences(passage: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: boundary, index } of withoutLiterals(passage).matchAll(BOUNDARY)) {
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
  return QUESTION.test(withoutLiterals(sentence));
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
