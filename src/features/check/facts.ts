import { placementsDue } from '../../core/write/branches.ts';
import { entitiesOf } from '../../core/write/compose.ts';
import { placementsOf } from '../../store/placements.ts';
import type { StoredFact } from '../../store/records.ts';
import { claimsStatedBy } from './claims.ts';
import { amendIndex, canonical, flaw, logPage, missingAmong, type Pass } from './pass.ts';

/** What each fact refers to. Missing claims are made in order of arrival, which is how search breaks ties. */
export const checkFacts: Pass = async (store, after) => {
  const { records: facts, next } = await logPage(store, 'facts', after);
  const keysOf = (records: readonly { key: string }[]): Set<string> => new Set(records.map(({ key }) => key));
  const idsOf = (wrong: (fact: StoredFact) => unknown): string[] => facts.filter(wrong).map(({ id }) => id);

  const [sources, named] = [facts.flatMap(({ source }) => source ?? []), facts.flatMap(factsReferredTo)];
  const lostSources = await missingAmong(store, sources, keysOf(await store.messages(sources)));
  const lostFacts = await missingAmong(store, named, (await store.topicsOfFacts(named)).keys());
  const entities = keysOf(await store.entities([...new Set(facts.flatMap(({ mentions }) => mentions))]));
  const claims = keysOf(await store.claims(facts.map(({ claim }) => claim)));
  const unclaimed = facts.filter(({ claim }) => !claims.has(claim));

  return {
    next,
    flaws: [
      ...flaw(
        'log',
        'facts whose source message is missing',
        idsOf(({ source }) => source && lostSources.has(source)),
      ),
      ...flaw('log', 'missing facts that others replace or restate', [...lostFacts]),
      ...flaw(
        'index',
        'facts that mention a missing entity',
        idsOf(({ mentions }) => mentions.some((key) => !entities.has(key))),
      ),
      ...flaw(
        'index',
        'facts that search cannot find',
        unclaimed.map(({ id }) => id),
      ),
    ],
    async mend(repairer) {
      const topics = await repairer.topicsOfFacts(unclaimed.map(({ id }) => id));
      await amendIndex(repairer, {
        claims: claimsStatedBy(unclaimed, ({ id }) => topics.get(id) as string),
        entities: facts.flatMap((fact) => {
          const names = new Map(entitiesOf(fact).map(({ key, name }) => [key, name]));
          return fact.mentions.filter((key) => !entities.has(key)).map((key) => ({ key, name: names.get(key) ?? key }));
        }),
      });
    },
  };
};

/** Each fact is on the branch, and merged or dropped at the moment, that the record of its branch says. */
export const checkPlacements: Pass = async (store, after) => {
  const { records, next } = await logPage(store, 'facts', after);
  const facts = records.filter(({ branch, erased }) => branch !== undefined && !erased);
  const due = await placementsDue(store, facts);
  const stored = new Map((await placementsOf(store, facts)).map((entry) => [entry.key, { ...entry, at: undefined }]));
  const wrong = facts.map(({ id }) => id).filter((id) => canonical(stored.get(id)) !== canonical(due.get(id)));
  return {
    next,
    flaws: flaw('index', "facts whose place differs from their branch's record", wrong),
    mend: (repairer) =>
      amendIndex(repairer, {
        removals: wrong.map((key) => ({ ledger: 'placements', key })),
        ledgerWrites: wrong
          .flatMap((id) => due.get(id) ?? [])
          .map((placement) => ({ ledger: 'placements', entry: { ...placement, at: repairer.clock } })),
      }),
  };
};

function factsReferredTo({ replaces, restates }: StoredFact): string[] {
  return [...replaces.map(({ id }) => id), ...(restates ? [restates] : [])];
}
