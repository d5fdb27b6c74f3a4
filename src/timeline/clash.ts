import type { Entry } from './entry.ts';
import type { Triple } from './log.ts';
import type { Clash } from './resolved.ts';

const VALUES: Clash = { ground: 'values' };
const DENIAL: Clash = { ground: 'denial' };
const REPLACES: Clash = { ground: 'replaces' };

/** Why two statements cannot both hold, leaving their scopes and intervals aside. */
export function clashBetween(a: Entry, b: Entry): Clash | undefined {
  if (names(a, b) || names(b, a) || namesRestatement(a, b) || namesRestatement(b, a)) return REPLACES;
  if (a.group === b.group) return undefined;
  const [first, second] = [a.statement.triple ?? a.group.triple, b.statement.triple ?? b.group.triple];
  const structural = first && second && structuralClash(first, second);
  if (structural) return structural;
  const finding = a.group.clashes.get(b.group);
  if (!finding || allowsOtherObjects(first, second)) return undefined;
  return { ground: 'text', verdict: finding };
}

export function names(replacer: Entry, other: Entry): boolean {
  return replacer.statement.replaces.some(({ id }) => id === other.statement.id);
}

/** Replacing a fact replaces the repeats of it that were known by then; later ones start afresh. */
export function namesRestatement(replacer: Entry, other: Entry): boolean {
  const { replaces, learnedAt } = replacer.statement;
  return other.statement.learnedAt <= learnedAt && replaces.some(({ claim }) => other.group.claims.has(claim));
}

export function structuralClash(a: Triple, b: Triple): Clash | undefined {
  if (a.question !== b.question) return undefined;
  if (a.answer === b.answer) return a.negated === b.negated ? undefined : DENIAL;
  return !a.negated && !b.negated && (a.exclusive || b.exclusive) ? VALUES : undefined;
}

function allowsOtherObjects(a: Triple | undefined, b: Triple | undefined): boolean {
  return (
    a !== undefined && b !== undefined && a.answer !== b.answer && (a.exclusive === false || b.exclusive === false)
  );
}

export function confidenceOf(clash: Clash): number {
  return clash.ground === 'text' ? clash.verdict.confidence : 1;
}
