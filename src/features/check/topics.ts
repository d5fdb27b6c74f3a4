import type { CheckReader } from '../../store/integrity.ts';
import type { StoredFact } from '../../store/records.ts';
import { factsNamedBy, type TopicLog } from '../../timeline/log.ts';
import { amendIndex, flaw, PAGE, type Pass } from './pass.ts';

type Log = TopicLog<StoredFact>;

/** Whatever can affect each other is filed under one topic, and findings and rulings name facts that exist. */
export const checkTopics: Pass = async (store, after = '') => {
  const topics = await store.topicsAfter(String(after), PAGE);
  const logs = await store.logs(topics);
  const judged = [...logs.values()].flatMap(factsJudgedIn);
  const topicOf = await store.topicsOfFacts([...judged, ...[...logs.values()].flatMap(factsReplacedIn)]);
  const named = [...logs].flatMap(([topic, log]) =>
    [...factsJudgedIn(log), ...factsReplacedIn(log)].map((id): TopicPair => [topic, topicOf.get(id) ?? topic]),
  );
  const apart = [...named.filter(([a, b]) => a !== b), ...(await pairsByContent(store, logs))];

  return {
    next: topics.at(-1),
    flaws: [
      ...flaw('log', 'missing facts that a verdict or ruling names', [
        ...new Set(judged.filter((id) => !topicOf.has(id))),
      ]),
      ...flaw('index', 'topics that belong with another', [...new Set(apart.map(([topic]) => topic))]),
    ],
    mend: async (repairer) =>
      amendIndex(repairer, { merges: mergesOf(apart, await repairer.logs([...new Set(apart.flat())])) }),
  };
};

type TopicPair = readonly [topic: string, other: string];

function factsJudgedIn({ findings, rulings }: Log): string[] {
  return [...findings.flatMap(({ first, second }) => [first, second]), ...rulings.flatMap(factsNamedBy)];
}

function factsReplacedIn({ facts }: Log): string[] {
  return facts.flatMap(({ replaces }) => replaces.map(({ id }) => id));
}

/** The claims say where to look. They may be wrong themselves, so only the log confirms a pair. */
async function pairsByContent(store: CheckReader, logs: ReadonlyMap<string, Log>): Promise<TopicPair[]> {
  const filed = [...logs].flatMap(([topic, { facts }]) => facts.map((fact) => ({ topic, fact })));
  const claims = await store.claims([...new Set(filed.map(({ fact }) => fact.claim))]);
  const [byKey, topicOf] = [
    new Map(claims.map((claim) => [claim.key, claim])),
    await store.topicsOfFacts(claims.map(({ fact }) => fact)),
  ];
  const structured = filed.flatMap(({ topic, fact }) => (fact.triple ? [{ topic, fact, triple: fact.triple }] : []));
  const related = await store.topicsOf(structured.map(({ triple }) => triple));

  const candidates = [
    ...filed.map((each) => {
      const claim = byKey.get(each.fact.claim);
      return { ...each, others: claim ? [claim.topic, topicOf.get(claim.fact) ?? claim.topic] : [] };
    }),
    ...structured.map((each, index) => ({ ...each, others: related[index] ?? [] })),
  ].flatMap(({ topic, fact, others }) => others.flatMap((other) => (other === topic ? [] : { topic, fact, other })));
  const elsewhere = await store.logs([...new Set(candidates.map(({ other }) => other))]);
  return candidates
    .filter(({ fact, other }) => elsewhere.get(other)?.facts.some((theirs) => belongTogether(fact, theirs)))
    .map(({ topic, other }) => [topic, other]);
}

function belongTogether({ claim, triple }: StoredFact, other: StoredFact): boolean {
  if (claim === other.claim) return true;
  if (!triple || triple.question !== other.triple?.question) return false;
  return Boolean(triple.answer === other.triple.answer || triple.exclusive || other.triple.exclusive);
}

/** A topic is named after one of its facts, so such a name is kept; among those, the largest topic's. */
function mergesOf(pairs: readonly TopicPair[], logs: ReadonlyMap<string, Log>): { from: string; into: string }[] {
  const ids = new Set([...logs.values()].flatMap(({ facts }) => facts.map(({ id }) => id)));
  const size = (topic: string): number => logs.get(topic)?.facts.length ?? 0;
  const merged = new Map<string, string>();
  const current = (topic: string): string => (merged.has(topic) ? current(merged.get(topic) as string) : topic);
  for (const pair of pairs) {
    const [into, from] = pair.map(current).sort((a, b) => Number(ids.has(b)) - Number(ids.has(a)) || size(b) - size(a));
    if (from !== into) merged.set(from as string, into as string);
  }
  return [...merged.keys()].map((from) => ({ from, into: current(from) }));
}
