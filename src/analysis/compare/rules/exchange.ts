import { type Family, isTool, sharedFamily } from '../../../language/families.ts';
import type { Difference } from './edit.ts';
import { type Edit, isExample, isValue, partsOf, type Side } from './edit.ts';
import { likenessOf } from './likeness.ts';
import { isContent, isFigure, isLiteral, stemsOf, type Token } from './tokens.ts';

/** From the most alike to the least. */
const KINDS = [
  'runner',
  'tool',
  'moved path',
  'figure',
  'choice',
  'path',
  'variant',
  'code',
  'name',
  'unlike',
] as const;

/** A value that left, and the one that most plausibly took its place. */
export interface Exchange extends Difference {
  kind: (typeof KINDS)[number];
  /** The two stand between the same words. */
  isInPlace: boolean;
  /** They directly follow the same word: the name of a setting, say. */
  hasSameLead: boolean;
}

const MOST_VALUES = 8;

/** A tool may be part of a longer word: "eslint-disable". */
function familyOf(before: Token, after: Token): Family | undefined {
  const [first, second] = [before, after].map(({ word }) =>
    isTool(word) ? word : (word.split('-').find(isTool) ?? word),
  );
  return first === second ? undefined : sharedFamily(first ?? '', second ?? '');
}

function kindOf(before: Token, after: Token): Exchange['kind'] {
  const likeness = likenessOf({ before: [before], after: [after] })?.kind;
  if (likeness === 'runner' || likeness === 'moved path' || likeness === 'figure' || likeness === 'path')
    return likeness;
  const family = familyOf(before, after);
  if (family !== undefined) return family.isTool ? 'tool' : 'choice';
  if (isFigure(before) || isFigure(after)) return 'unlike';
  const parts = partsOf(before);
  if (partsOf(after).some((part) => parts.includes(part))) return 'variant';
  return likeness === 'code' || likeness === 'name' ? likeness : 'unlike';
}

function asserted({ values, tokens }: Side): Token[] {
  return values.slice(0, MOST_VALUES).filter((token) => !isExample(token, tokens));
}

function leadOf(token: Token, { tokens }: Side): string | undefined {
  return tokens.slice(0, tokens.indexOf(token)).findLast(isContent)?.stem;
}

export function findExchange({ lost, gained, differences }: Edit): Exchange | undefined {
  let [best, bestRank]: [Exchange | undefined, number] = [undefined, Infinity];
  const news = asserted(gained);
  for (const before of asserted(lost)) {
    for (const after of news) {
      const gap = differences.find((gap) => gap.before.includes(before) && gap.after.includes(after));
      const kind = kindOf(before, after);
      const lead = leadOf(before, lost);
      const hasSameLead = lead !== undefined && lead === leadOf(after, gained);
      const rank = KINDS.indexOf(kind) + (gap === undefined ? 3 : 0) + (hasSameLead ? 0 : 1.5);
      if (rank >= bestRank) continue;
      const isWhole =
        gap !== undefined && [gap.before, gap.after].every((side) => side.length <= 3 && side.every(isValue));
      best = {
        ...(isWhole ? gap : { before: [before], after: [after] }),
        kind,
        isInPlace: gap !== undefined,
        hasSameLead,
      };
      bestRank = rank;
    }
  }
  return best;
}

/** The whole piece of code around a token. */
function spanAround(token: Token, tokens: readonly Token[]): Token[] {
  const at = tokens.indexOf(token);
  const end = tokens.findIndex((other, index) => index > at && !other.inCode);
  return tokens.slice(
    tokens.findLastIndex((other, index) => index < at && !other.inCode) + 1,
    end < 0 ? undefined : end,
  );
}

/** A command that gained or lost words: `lint` and `lint --strict`. A bare "run" changes nothing. */
export function findAlteredCommand({ lost, gained, differences }: Edit): Difference | undefined {
  for (const { before, after } of differences.slice(0, MOST_VALUES)) {
    for (const [changed, side, other] of [
      [after, gained, lost],
      [before, lost, gained],
    ] as const) {
      const token = changed.find((token) => token.inCode && token.word !== 'run' && !isExample(token, side.tokens));
      if (token === undefined) continue;
      const span = spanAround(token, side.tokens);
      const anchor = span.find((token) => isLiteral(token) && !changed.includes(token));
      const twin = anchor && other.tokens.find(({ stem, inCode }) => inCode && stem === anchor.stem);
      if (twin === undefined) continue;
      const otherSpan = spanAround(twin, other.tokens);
      // The other text's command may still be there, beside a new one.
      if (` ${stemsOf(side.tokens.filter((token) => !span.includes(token)))} `.includes(` ${stemsOf(otherSpan)} `))
        continue;
      return side === gained ? { before: otherSpan, after: span } : { before: span, after: otherSpan };
    }
  }
  return undefined;
}

/** "Regions: A, B, C" reads as the whole list, so a later "Regions: A, B" drops C. */
export function findDroppedItem({ lost, kept }: Edit): Token | undefined {
  const { tokens } = lost;
  const joins = (token: Token | undefined): boolean => token?.inCode === false && /^(?:[,+]|and)$/.test(token.word);
  return asserted(lost).find((token) => {
    const item = token.inCode ? spanAround(token, tokens) : [token];
    const [start, end] = [tokens.indexOf(item[0] as Token), tokens.indexOf(item.at(-1) as Token)];
    const isKept = (other: Token): boolean => isValue(other) && kept.some(({ stem }) => stem === other.stem);
    return (
      (joins(tokens[start - 1]) && tokens.slice(Math.max(0, start - 4), start).some(isKept)) ||
      (joins(tokens[end + 1]) && tokens.slice(end + 2, end + 4).some(isKept))
    );
  });
}
