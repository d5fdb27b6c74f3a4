import { searchTerms } from '../../language/terms.ts';

const LENGTH = 300;
const STEP = 100;
const MAX_SCANNED = 20_000;

/** The stretch of a long text that has the most of the query's terms. */
export function excerpt(text: string, terms: readonly string[]): string {
  if (text.length <= LENGTH || terms.length === 0) return text;
  const wanted = new Set(terms);
  const chunks = text.slice(0, MAX_SCANNED).match(new RegExp(`[^]{1,${STEP}}\\S{0,30}`, 'g')) ?? [];
  const hits = chunks.map((chunk) => searchTerms(chunk).filter((term) => wanted.has(term)));
  // The first chunk counts twice, so that the match comes early enough to survive the cut.
  const scores = hits.map((own, index) => new Set(own).size + new Set([...own, ...(hits[index + 1] ?? [])]).size);
  const best = scores.indexOf(Math.max(...scores));
  return best <= 1
    ? text
    : `…${chunks
        .slice(best, best + 4)
        .join('')
        .trimStart()
        .toWellFormed()}`;
}
