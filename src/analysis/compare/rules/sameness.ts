import type { Statement } from './statement.ts';
import { stemsOf, type Token } from './tokens.ts';

const SAME_WORDS = new Map([
  ['never', 'not'],
  ['uses', 'use'],
]);

function isFiller(token: Token, next: Token | undefined, previous: Token | undefined): boolean {
  if (token.inCode) return false;
  if (token.kind === 'article') return token.word === 'the' || token.word === 'our';
  if (token.word === 'do' || token.word === 'does') return next?.word === 'not';
  if (token.word === 'always') return previous === undefined || previous.word === 'we';
  return token.word === 'we' && previous === undefined;
}

/** Whole words and every mark, since stems confuse "generic" with "generate" and marks tell < from >. */
function essence(tokens: readonly Token[]): string {
  return tokens
    .filter((token, index) => !isFiller(token, tokens[index + 1], tokens[index - 1]))
    .map((token) => SAME_WORDS.get(token.word) ?? token.word)
    .join(' ');
}

/** Whether showing only the earlier text would lose nothing that holds. */
export function saysTheSame(earlier: Statement, later: Statement): boolean {
  if (earlier.reason !== '' && later.reason !== '' && earlier.reason !== later.reason) return false;
  const before = stemsOf(earlier.choice?.rejected ?? []);
  const after = stemsOf(later.choice?.rejected ?? []);
  // "Use Y instead of X" adds a rule about X, whereas "we switched from X to Y" adds only history.
  if (after !== '' && after !== before && (before !== '' || !later.choice?.announced)) return false;
  const said = essence(earlier.tokens);
  return said !== '' && said === essence(later.tokens);
}
