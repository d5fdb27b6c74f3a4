import { reindex } from '../../core/write/reindex.ts';
import type { Derived } from '../../store/integrity.ts';
import type { Claim, StoredFact, VersionRef } from '../../store/records.ts';
import type { IndexPatch } from '../../store/store.ts';
import { DAWN } from '../../timeline/intervals.ts';
import { factsNamedBy, type TopicLog } from '../../timeline/log.ts';
import { claimsStatedBy, isFiledAlike, isSameClaim } from './claims.ts';
import { amendIndex, canonical, flaw, missedBySearch, PAGE, type Pass } from './pass.ts';

/** Each topic's claims, rows and edges are what a fresh replay of its log gives, in every version. */
export const checkIndex: Pass = async (store, after = '') => {
  const topics = await store.topicsAfter(String(after), PAGE);
  const fresh = [...(await store.logs(topics))].map(([topic, log]) => derive(topic, log));
  const stored = await store.derivedUnder(topics);
  const [rows, edges] = [
    difference(
      stored.rows,
      fresh.flatMap((topic) => topic.rows),
    ),
    difference(
      stored.edges,
      fresh.flatMap((topic) => topic.edges),
    ),
  ];

  const wanted = fresh.flatMap(({ claims }) => claims);
  const keys = new Set(wanted.map(({ key }) => key));
  const present = new Map((await store.claims([...keys])).map((claim) => [claim.key, claim]));
  const matches = (same: typeof isSameClaim, claim: Claim): boolean => same(claim, present.get(claim.key) ?? claim);
  const claims = wanted.filter((claim) => !present.has(claim.key) || !matches(isSameClaim, claim));
  const stray = stored.claims.filter(({ key }) => !keys.has(key));
  const missed = await missedBySearch(stored.claims, async (query) => (await store.searchClaims([query])).flat());

  const shown = [...new Set([...stored.claims.map(({ fact }) => fact), ...stored.rows.map(({ id }) => id)])];
  const logged = await store.topicsOfFacts(shown);
  const idsOf = (versions: readonly { id: string }[]): string[] => [...new Set(versions.map(({ id }) => id))];
  const factsOf = (some: readonly Claim[]): string[] => some.map(({ fact }) => fact);
  return {
    next: topics.at(-1),
    flaws: [
      ...flaw(
        'log',
        'facts that the index shows and the log lacks',
        shown.filter((id) => !logged.has(id)),
      ),
      ...flaw('index', 'claims that differ from the log', factsOf([...claims, ...stray])),
      ...flaw('index', 'claims that search does not find', factsOf(missed)),
      ...flaw('index', 'facts whose periods differ from the log', idsOf(rows.differing)),
      ...flaw('index', 'contradictions that differ from the log', idsOf(edges.differing)),
    ],
    async mend(repairer) {
      const misfiled = claims.filter((claim) => !matches(isFiledAlike, claim));
      await repairer.removeClaims([...stray, ...misfiled].map(({ key }) => key));
      await amendIndex(repairer, { claims, rows: rows.patch, edges: edges.patch });
    },
  };
};

function derive(topic: string, { facts, findings, rulings, placements }: TopicLog<StoredFact>): Derived {
  // One that names a missing fact is reported on its own, and must not stop the rest from being resolved.
  const ids = new Set(facts.map(({ id }) => id));
  const log = {
    facts,
    placements,
    findings: findings.filter(({ first, second }) => ids.has(first) && ids.has(second)),
    rulings: rulings.filter((ruling) => factsNamedBy(ruling).every((id) => ids.has(id))),
  };
  const { rows, edges } = reindex(topic, log, DAWN).patch({ rows: [], edges: [] });
  return { claims: claimsStatedBy(facts, () => topic), rows: rows.add, edges: edges.add };
}

function difference<Version extends VersionRef>(
  stored: readonly Version[],
  fresh: readonly Version[],
): { differing: Version[]; patch: IndexPatch<Version> } {
  // A digest depends on the order in which a store gives fields back, so the content itself is compared.
  const byContent = (versions: readonly Version[]): Map<string, Version> =>
    new Map(versions.map((version) => [canonical({ ...version, digest: undefined }), version]));
  const [old, wanted] = [byContent(stored), byContent(fresh)];
  const add = [...wanted].flatMap(([content, version]) => (old.has(content) ? [] : [version]));
  const differing = [...[...old].flatMap(([content, version]) => (wanted.has(content) ? [] : [version])), ...add];
  // What is added is dropped first too, in case it is stored under another topic.
  const drop = new Map(differing.map((version) => [`${version.key} ${version.knownFrom}`, version]));
  return { differing, patch: { drop: [...drop.values()], retime: [], add } };
}
