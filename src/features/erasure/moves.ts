import { scanLedger } from '../../core/view/scan.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';

// A promotion or demotion copies a fact's words into another scope, where they are a claim of their own.

type Move = readonly [original: string, copy: string];

/** Oldest first. */
async function movesIn(store: Reader): Promise<Move[]> {
  const moves: Move[] = [];
  for await (const { action, facts } of scanLedger(store, 'steps')) {
    const [original = '', copy = ''] = facts;
    if (action === 'promote' || action === 'demote') moves.push([original, copy]);
  }
  return moves;
}

/** The copies of these facts, and the copies of those. */
export async function movedCopies(store: Reader, facts: readonly StoredFact[]): Promise<StoredFact[]> {
  const reached = new Set(facts.map(({ id }) => id));
  const copies: string[] = [];
  for (const [original, copy] of await movesIn(store)) {
    if (!reached.has(original) || reached.has(copy)) continue;
    reached.add(copy);
    copies.push(copy);
  }
  return (await store.facts({ ids: copies })).filter(({ erased }) => !erased);
}

/** The facts that moves connect with these claims, in either direction, and that are claims of their own. */
export async function movedKin(store: Reader, claims: ReadonlySet<string>): Promise<StoredFact[]> {
  const moves = await movesIn(store);
  const facts = moves.length === 0 ? [] : await store.facts({ ids: [...new Set(moves.flat())] });
  const claimOf = new Map(facts.map(({ id, claim }) => [id, claim]));
  const pairs = moves.map((move) => move.flatMap((id) => claimOf.get(id) ?? []));
  const reached = new Set(claims);
  for (let before = 0; reached.size > before; ) {
    before = reached.size;
    for (const pair of pairs)
      if (pair.some((claim) => reached.has(claim))) for (const claim of pair) reached.add(claim);
  }
  return facts.filter(({ claim, erased }) => !erased && reached.has(claim) && !claims.has(claim));
}
