import { isTool } from './families.ts';
import { aliasOf } from './known-aliases.ts';
import { foldQuantity } from './quantities.ts';

const WRAPPERS = ['""', "''", '``', '“”', '‘’', '«»', '「」'];

function unwrap(text: string): string {
  let inner = text;
  while (inner.length > 2 && WRAPPERS.includes(`${inner[0]}${inner.at(-1)}`)) {
    const next = inner.slice(1, -1).trim();
    // In `a` and `b` the outer marks belong to two different quotations.
    if (next === '' || next.includes(inner.charAt(0))) break;
    inner = next;
  }
  return inner;
}

function tidy(text: string): string {
  return text.normalize('NFKC').replace(/\s+/g, ' ').trim();
}

/** A capital A is more often a label ("A record", "A team") than an article, but the key may not depend on case. */
function dropArticle(name: string): string {
  return /^an? (?:record|team|side|tag|and|or|to|vs)\b/.test(name) ? name : name.replace(/^(?:the|an?) (?=\S)/, '');
}

/** The key of an entity, subject or object. Keys are stored, so only what is certainly one thing folds together. */
export function foldName(name: string): string {
  const bare = unwrap(dropArticle(unwrap(tidy(name).toLowerCase())));
  const whole = foldQuantity(bare) ?? aliasOf(bare);
  if (whole !== bare) return whole;
  return bare
    .split(' ')
    .map((word) => aliasOf(word.replace(/^v(?=\d+\.\d)/, '')))
    .join(' ');
}

/** Takes the -s off "uses", "relies" and "publishes", and leaves "status", "alias" and "class" alone. */
function baseForm(word: string): string {
  if (!/^[a-z]{3,}s$/.test(word) || /(?:ss|us|is|alias|news|https)$/.test(word)) return word;
  if (/^..+ies$/.test(word)) return `${word.slice(0, -3)}y`;
  if (/(?:ss|sh|[^a]ch|each|tach|x|zz|o|status|alias)es$/.test(word)) return word.slice(0, -2);
  return word.slice(0, -1);
}

/** The key of a predicate. What follows a colon names a thing ("depends_on:left-pad") and is folded as a name. */
export function foldPredicate(predicate: string): string {
  const text = unwrap(tidy(predicate));
  const colon = text.indexOf(':');
  const words = (colon < 0 ? text : text.slice(0, colon))
    .replace(/(\p{Ll}{2})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .split(/[ _-]+/)
    .filter((word) => word !== '');
  if (words.length > 1 && /^(?:has|have)$/.test(words[0] ?? '') && words[1] !== 'to') words.shift();
  if (words.length > 1 && /^(?:the|an?)$/.test(words[0] ?? '')) words.shift();
  const relation = words.map((word) => (word === 'has' ? 'have' : aliasOf(baseForm(aliasOf(word))))).join(' ');
  if (relation === '') return text.toLowerCase();
  return colon < 0 ? relation : `${relation}:${foldName(text.slice(colon + 1))}`;
}

export function isKnownTool(word: string): boolean {
  return isTool(foldName(word));
}
