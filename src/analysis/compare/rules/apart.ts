import { aliasOf } from '../../../language/known-aliases.ts';
import { HINT } from './choice.ts';
import { MAY_BE_EVENT } from './endings.ts';
import { ARTICLES, COPULAS, MODALS, PREPOSITIONS, PRONOUNS } from './vocabulary.ts';

const FEWEST_WORDS = 4;
const SMALL_WORDS = new Set([...ARTICLES, ...COPULAS, ...MODALS, ...PREPOSITIONS, ...PRONOUNS, 'always', 'and', 'or']);

const CACHE_ENTRIES = 500;
const cache = new Map<string, ReadonlySet<string>>();

/** The first letters of each word stand in for its stem. Empty for a text that cannot be judged by them. */
function sketchOf(text: string): ReadonlySet<string> {
  const known = cache.get(text);
  if (known !== undefined) return known;
  const lower = text.toLowerCase();
  const sketch = new Set<string>();
  // A reason or a reported change may make up most of a text and still leave it about the same thing.
  const needsParsing = /because|since|\bwas\b|used/.test(lower) || MAY_BE_EVENT.test(lower) || HINT.test(lower);
  for (const word of needsParsing ? [] : (lower.match(/[a-z]+/g) ?? []))
    if (!SMALL_WORDS.has(word)) sketch.add(aliasOf(word).slice(0, 3));
  if (cache.size >= CACHE_ENTRIES) cache.clear();
  cache.set(text, sketch);
  return sketch;
}

/** Most texts that a write is compared with share one word with it. This turns them away without a parse. */
export function arePlainlyApart(earlier: string, later: string): boolean {
  const [first, second] = [sketchOf(earlier), sketchOf(later)];
  const fewest = Math.min(first.size, second.size);
  if (fewest < FEWEST_WORDS) return false;
  let shared = 0;
  for (const start of first) if (second.has(start)) shared++;
  return shared * 10 < fewest * 3;
}
