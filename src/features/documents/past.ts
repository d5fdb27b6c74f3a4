import { isDocument, keyOf } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { FOREVER } from '../../timeline/intervals.ts';
import type { Scope } from '../../timeline/scope.ts';

const ID_LENGTH = 12;

/** One period during which a document stated a fact. */
export interface Appearance {
  readonly fact: StoredFact;
  /** When an import learned that it had left. People's own rulings do not count, so no import undoes them. */
  readonly leftAt: number;
  /** Some other document or session says the same. */
  readonly echoed: boolean;
}

/** Ids follow from the content, so that the erased ledger knows a fact when it is imported again. */
export function factId(sessionId: string, claim: string, appearance: number): string {
  return `f_${keyOf([sessionId, claim, appearance], ID_LENGTH)}`;
}

export function endingId(fact: StoredFact): string {
  return `r_${keyOf([fact.id, 'left'], ID_LENGTH)}`;
}

/** What earlier imports stored of a document, read back from the log: all of it, or what makes one of these claims. */
export async function pastOf(
  store: Reader,
  sessionId: string,
  scope: Scope,
  only?: ReadonlySet<string>,
): Promise<Appearance[]> {
  // What a reader found in its sections is not the document's own list.
  const isOwn = (fact: StoredFact): boolean =>
    fact.sessionId === sessionId && fact.scope === scope && !fact.erased && fact.extractor === undefined;
  const wanted = only ?? new Set((await store.facts({ sessionId })).filter(isOwn).map(({ claim }) => claim));
  if (wanted.size === 0) return [];
  const claims = await store.claims([...wanted]);
  const logs = [...(await store.logs([...new Set(claims.map(({ topic }) => topic))])).values()];
  const own = logs.flatMap(({ facts }) => facts).filter((fact) => isOwn(fact) && wanted.has(fact.claim));
  own.sort((a, b) => a.recordedAt - b.recordedAt || a.place - b.place);
  const endings = new Map(logs.flatMap(({ rulings }) => rulings.map(({ id, learnedAt }) => [id, learnedAt])));
  const replaced = new Map<string, number>();
  const echoed = new Set<string>();
  for (const fact of logs.flatMap(({ facts }) => facts)) {
    if (fact.sessionId !== sessionId && !fact.erased) echoed.add(fact.claim);
    if (!fact.erased && !isDocument(fact.sessionId)) continue;
    for (const { id } of fact.replaces) replaced.set(id, Math.min(replaced.get(id) ?? FOREVER, fact.learnedAt));
  }
  return own.map((fact) => ({
    fact,
    leftAt: Math.min(endings.get(endingId(fact)) ?? FOREVER, replaced.get(fact.id) ?? FOREVER),
    echoed: echoed.has(fact.claim),
  }));
}

export function standingAt(past: readonly Appearance[], at: number): Appearance[] {
  return past.filter(({ fact, leftAt }) => fact.learnedAt <= at && at < leftAt);
}

export function isOpen({ leftAt }: Appearance): boolean {
  return leftAt === FOREVER;
}

export function lastChangeOf(past: readonly Appearance[]): number {
  return past.reduce(
    (last, appearance) => Math.max(last, isOpen(appearance) ? appearance.fact.learnedAt : appearance.leftAt),
    -Infinity,
  );
}
