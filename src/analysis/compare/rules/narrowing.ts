import type { Edit, Side } from './edit.ts';
import type { Exchange } from './exchange.ts';
import { isContent, type Token } from './tokens.ts';

const SCOPING = /^(?:for|in|on|at|under|inside|during|when|while|if|unless)$/;

/**
 * Whether only one text says which case it is about, before the value ("the session cache is") or after it ("in
 * staging"). Both may then hold, however alike the values are.
 */
export function narrowsTheCase({ before, after }: Exchange, { lost, gained }: Edit): boolean {
  return namesACase(lost, before) || namesACase(gained, after);
}

function namesACase({ tokens, prose, values }: Side, value: readonly Token[]): boolean {
  const words = tokens.filter(isContent);
  const valueAt = words.findIndex((token) => value.includes(token));
  const own = [...prose, ...values.filter((token) => !token.inCode && !value.includes(token))];
  return own.some((token) => {
    const at = words.indexOf(token);
    return (
      at < valueAt ||
      words
        .slice(valueAt, at)
        .slice(-2)
        .some(({ word }) => SCOPING.test(word))
    );
  });
}
