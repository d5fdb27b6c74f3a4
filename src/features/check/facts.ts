import { entitiesOf } from '../../core/write/compose.ts';
import type { StoredFact } from '../../store/records.ts';
import { claimsStatedBy } from './claims.ts';
import { amend, flaw, logPage, lost, type Pass } from './pass.ts';

/** What each fact refers to. Missing claims are made in order of arrival, which is how search breaks ties. */
export const checkFacts: Pass = async (store, after) => {
  const { records: facts, next } = await logPage(store, 'facts', after);
  const keysOf = (records: readonly { key: string }[]): Set<string> => new Set(records.map(({ key }) => key));
  const idsOf = (wrong: (fact: StoredFact) => unknown): string[] => facts.filter(wrong).map(({ id }) => id);

  const [sources, named] = [facts.flatMap(({ source }) => source ?? []), facts.flatMap(factsReferredTo)];
  const lostSources = await lost(store, sources, keysOf(await store.messages(sources)));
  const lostFacts = await lost(store, named, (await store.topicsOfFacts(named)).keys());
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
      await amend(repairer, {
        claims: claimsStatedBy(unclaimed, ({ id }) => topics.get(id) as string),
        entities: facts.flatMap((fact) => {
          const names = new Map(entitiesOf(fact).map(({ key, name }) => [key, name]));
          return fact.mentions.filter((key) => !entities.has(key)).map((key) => ({ key, name: names.get(key) ?? key }));
        }),
      });
    },
  };
};

function factsReferredTo({ replaces, restates }: StoredFact): string[] {
  return [...replaces.map(({ id }) => id), ...(restates ? [restates] : [])];
}
