import type { Context } from '../../../core/call/operation.ts';
import { distinctRows } from '../../../core/view/view.ts';
import type { LedgerEdits } from '../../../core/write/ledger-edits.ts';
import { queryTerms } from '../../../language/terms.ts';
import { keyOf } from '../../../shared/ids.ts';
import type { ClaimQuery, Position } from '../../../store/queries.ts';
import type { IndexedRow, StoredFact } from '../../../store/records.ts';
import type { Reader } from '../../../store/store.ts';
import { SURE } from '../../../timeline/log.ts';
import { isPersonal } from '../../../timeline/scope.ts';
import { link } from '../../usage/signals.ts';
import type { StepEntry } from '../ledgers.ts';
import { PROJECTS_FOR_PROMOTION } from '../proposals.ts';
import { logStep } from '../steps.ts';
import { isUnended } from '../subject.ts';
import { areAlike, skeletonOf } from './alike.ts';
import { BATCH_SIZE, type Pass } from './pass.ts';

const CANDIDATES = 30;
const MAX_TERMS = 16;

interface Member {
  readonly fact: StoredFact;
  readonly row: IndexedRow;
}

/** Looks at each fact once, for others that say the same: in its scope to link them, in other projects to propose. */
export const findKin: Pass = async (context, edits, from) => {
  const { store, calendar } = context;
  const page = await store.scan('facts', await resumeAfter(store, from), BATCH_SIZE.facts);
  const facts = page.map(({ record }) => record).filter(({ erased }) => !erased);
  const families = (await familiesOf(store, facts)).filter((family) => family.length > 1);
  const memberOf = await membersFor(context, families.flat());

  const steps: StepEntry[] = [];
  for (const family of families) {
    const [own, ...rest] = family.map(({ claim }) => memberOf.get(claim));
    if (!own) continue;
    const others = rest.filter((member) => member !== undefined);
    for (const { fact, row } of others) {
      if (row.scope !== own.row.scope || row.id === own.row.id) continue;
      if (await link(edits, fact.claim, own.fact.claim, calendar.now))
        steps.push(logStep(context, edits, { action: 'link', facts: [fact.id, own.fact.id] }));
    }
    steps.push(...(await propose(context, edits, [own, ...others])));
  }
  const last = page.at(-1);
  const position = last ? { at: last.seq, key: last.record.id } : from;
  return { steps, position, finished: page.length < BATCH_SIZE.facts };
};

/** After an erasure a store may use the last numbers again. Starting over is safe, since nothing is done twice. */
async function resumeAfter(store: Reader, from: Position | undefined): Promise<number> {
  if (!from) return 0;
  const [last] = await store.scan('facts', from.at - 1, 1);
  return last?.seq === from.at && last.record.id === from.key ? from.at : 0;
}

/** Each fact, followed by the first facts of the other claims that are like it. */
async function familiesOf(store: Reader, facts: readonly StoredFact[]): Promise<StoredFact[][]> {
  const queries = facts.map((fact) =>
    [skeletonOf(fact), fact.triple ? `${fact.subject}\n${fact.object}` : '']
      .map((text) => queryTerms(text).slice(0, MAX_TERMS))
      .filter((terms) => terms.length > 0)
      .map((allOf): ClaimQuery => ({ anyOf: [], allOf, order: 'arrival', limit: CANDIDATES })),
  );
  const found = await store.searchClaims(queries.flat());
  const candidates = facts.map(({ claim }, index) => {
    const claims = found.splice(0, queries[index]?.length).flat();
    return [...new Set(claims.flatMap(({ key, fact }) => (key === claim ? [] : fact)))];
  });
  const others = new Map((await store.facts({ ids: [...new Set(candidates.flat())] })).map((fact) => [fact.id, fact]));
  return facts.map((fact, index) => [
    fact,
    ...(candidates[index] ?? []).flatMap((id) => others.get(id) ?? []).filter((other) => areAlike(fact, other)),
  ]);
}

/** For each claim, its sure row that holds now or later and not just on a branch, with that row's earliest statement. */
async function membersFor({ store, calendar }: Context, facts: readonly StoredFact[]): Promise<Map<string, Member>> {
  if (facts.length === 0) return new Map();
  const found = await store.rows({ claims: [...new Set(facts.map(({ claim }) => claim))] }, calendar.now);
  const rows = found.filter((row) => isUnended(row, calendar.now) && row.confidence >= SURE && !row.branch);
  const heads = new Map((await store.facts({ ids: rows.map(({ id }) => id) })).map((fact) => [fact.id, fact]));
  return new Map(
    rows.flatMap((row) => row.claims.map((claim) => [claim, { row, fact: heads.get(row.id) as StoredFact }] as const)),
  );
}

async function propose(context: Context, edits: LedgerEdits, members: readonly Member[]): Promise<StepEntry[]> {
  if (members.some(({ row }) => row.scope === 'dataset')) return [];
  const backers = members.filter(({ row }) => !isPersonal(row.scope) && row.basis === 'stated');
  if (new Set(backers.map(({ row }) => row.scope)).size < PROJECTS_FOR_PROMOTION) return [];
  const facts = distinctRows(backers.map(({ row }) => row)).map(({ id }) => id);
  // Named after any one of its facts, so that a project which joins later finds it.
  const keys = facts.map((id) => `p_${keyOf(['promotion', id], 12)}`);
  await edits.load('proposals', keys);
  for (const key of keys) {
    const made = await edits.get('proposals', key);
    if (!made) continue;
    const all = [...new Set([...made.facts, ...facts])].slice(0, CANDIDATES);
    if (all.length > made.facts.length) edits.put('proposals', { ...made, facts: all });
    return [];
  }
  const key = keys[0] as string;
  edits.put('proposals', { key, at: context.calendar.now, type: 'promotion', facts });
  return [logStep(context, edits, { action: 'propose', facts, proposal: key })];
}
