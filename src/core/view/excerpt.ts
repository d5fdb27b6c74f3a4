import { searchTerms } from '../../language/terms.ts';

const LENGTH = 300;
const MAX_SCANNED = 50_000;
/** A line, a sentence, or a piece of a very long one. */
const SENTENCE = /\S[^\n]{0,200}?(?:[.!?](?=\s)|(?=\n)|$)|\S[^\n]{0,160}(?=\s)|\S{1,160}/g;
/** Marks that only lay text out: a code fence, a table's rule, a drawn box, bold type, a heading's hashes. */
const LAYOUT =
  /```\w*|\|?(?: ?:?-{3,}:? ?\|)+|[─━═│┌┐└┘├┤┬┴┼]{2,}|(?<![\w/*])\*\*(?=[\w`"])|(?<=[\w`".:?!)])\*\*(?![\w/*])|^#{1,6} /gm;
/** What a term adds each time that it comes again, as a share of the time before. */
const REPEAT = 0.25;
/** A message opens with its conclusion. The first passage counts this much more, and half of that 300 characters on. */
const OPENING = { bonus: 0.3, characters: 300 } as const;

interface Sentence {
  readonly text: string;
  readonly matches: readonly string[];
}

/**
 * The passage of a text that best matches a query: whole sentences on one line, in at most about `length` characters,
 * with "…" where text is left out. Terms may come with weights; otherwise each counts 1.
 */
export function excerpt(
  text: string,
  terms: readonly string[] | ReadonlyMap<string, number>,
  length: number = LENGTH,
): string {
  if (text.length <= length) return text;
  const weights = Array.isArray(terms) ? new Map(terms.map((term) => [term, 1])) : (terms as Map<string, number>);
  const sentences = (text.slice(0, MAX_SCANNED).replace(LAYOUT, '').match(SENTENCE) ?? []).map((found): Sentence => {
    const matches = searchTerms(found).filter((term) => weights.has(term));
    return { text: found.replace(/\s+/g, ' ').trim(), matches };
  });

  let best = { first: 0, end: 0, score: -1 };
  let offset = 0;
  for (const [first, { matches }] of sentences.entries()) {
    offset += sentences[first - 1]?.text.length ?? 0;
    // An answer tends to follow the words that announce it, so a passage starts at a match.
    if (first > 0 && matches.length === 0) continue;
    const end = endOfPassage(sentences, first, length);
    const score =
      scoreOf(sentences.slice(first, end), weights) * (1 + OPENING.bonus / (1 + offset / OPENING.characters));
    if (score > best.score) best = { first, end, score };
  }
  let { first } = best;
  while (first > 0 && endOfPassage(sentences, first - 1, length) >= best.end) first--;
  const passage = sentences.slice(first, best.end).map((sentence) => sentence.text);
  const isCut = best.end < sentences.length || text.length > MAX_SCANNED;
  return `${first > 0 ? '…' : ''}${passage.join(' ')}${isCut ? '…' : ''}`.toWellFormed();
}

/** One past the last sentence that fits. */
function endOfPassage(sentences: readonly Sentence[], first: number, length: number): number {
  let [end, room] = [first, length];
  for (; end < sentences.length; end++) {
    room -= (sentences[end] as Sentence).text.length + 1;
    if (room < 0) break;
  }
  return Math.max(end, first + 1);
}

function scoreOf(passage: readonly Sentence[], weights: ReadonlyMap<string, number>): number {
  const shares = new Map<string, number>();
  let score = 0;
  for (const term of passage.flatMap(({ matches }) => matches)) {
    const share = shares.get(term) ?? 1;
    score += share * (weights.get(term) ?? 0);
    shares.set(term, share * REPEAT);
  }
  return score;
}
