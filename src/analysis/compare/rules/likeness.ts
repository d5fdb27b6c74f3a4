import { type Family, isTool, sharedFamily } from '../../../language/families.ts';
import type { Difference } from './edit.ts';
import { isFigure, isLiteral, type Token } from './tokens.ts';

/** What two swapped phrases have in common. */
export type Likeness =
  { kind: 'family'; family: Family } | { kind: 'figure' | 'runner' | 'moved path' | 'path' | 'code' | 'name' | 'word' };

/** Programs that run a project's scripts. Several are everyday words, so they count only inside code. */
const RUNNER =
  /^(?:make|just|task|mage|rake|npx|bunx|uvx|pipx|(?:npm|pnpm|yarn|bun|uv|poetry|pipenv)(?: run| exec| dlx)?)$/;

function isRunner(tokens: readonly Token[]): boolean {
  return tokens.every((token) => token.inCode) && RUNNER.test(tokens.map((token) => token.word).join(' '));
}

/** The same file or folder under another parent. */
function isMoved(first: string, second: string): boolean {
  const [one, other] = [first, second].map((path) => path.split('/').findLast((part) => part !== ''));
  return one === other;
}

/** "Postgres 16" and "2 spaces" are, for this purpose, Postgres and spaces. */
function onlyWord(tokens: readonly Token[]): Token | undefined {
  const words = tokens.filter((token) => !isFigure(token));
  return words.length === 1 ? words[0] : undefined;
}

export function likenessOf({ before, after }: Difference): Likeness | undefined {
  const both = [...before, ...after];
  if (before.length === 0 || after.length === 0) return undefined;
  if (both.every(isFigure)) return { kind: 'figure' };
  if (isRunner(before) && isRunner(after)) return { kind: 'runner' };
  const first = onlyWord(before);
  const second = onlyWord(after);
  if (first !== undefined && second !== undefined) {
    const family = sharedFamily(first.word, second.word);
    if (family !== undefined) return { kind: 'family', family };
    if (first.kind === 'path' && second.kind === 'path')
      return { kind: isMoved(first.word, second.word) ? 'moved path' : 'path' };
  }
  if (both.every((token) => token.inCode)) return { kind: 'code' };
  if (before.length > 3 || after.length > 3) return undefined;
  if (both.every(isLiteral) && before.every(isFigure) === after.every(isFigure)) return { kind: 'name' };
  return both.length === 2 ? { kind: 'word' } : undefined;
}

/** Docker and TypeScript, say: both are known, and known to do different jobs. */
export function areUnrelatedTools({ before, after }: Difference): boolean {
  return before.some((token) => isTool(token.word)) && after.some((token) => isTool(token.word));
}

/** "GDPR-compliant" or "FIFO" after "is" may describe a thing instead of naming it. */
export function mayDescribe({ before, after }: Difference): boolean {
  const both = [...before, ...after];
  const isAdjective = ({ word }: Token): boolean =>
    /(?:-(?:compliant|compatible|only|ready|safe|free|[a-z]+ed)|ful)$/.test(word);
  const isAcronym = ({ text, word }: Token): boolean => /^[A-Z]{2,}$/.test(text) && !isTool(word);
  return both.some(isAdjective) || (both.some(isAcronym) && both.some(({ word }) => isTool(word)));
}

/** Two codes of one pattern, such as eu-west-1 and us-east-2. */
export function haveSameShape({ before, after }: Difference): boolean {
  const [first, second] = [before, after].map((side) =>
    side.map(({ word }) => word.replace(/[a-z]+/g, 'a').replace(/\d+/g, '0')).join(' '),
  );
  return first === second && first?.includes('0') === true;
}
