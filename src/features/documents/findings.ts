import { loadAliases } from '../../core/search/aliases.ts';
import { type Candidate, findCandidates } from '../../core/write/candidates.ts';
import type { NewFact } from '../../core/write/compose.ts';
import { findingOn, judge } from '../../core/write/detect.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { type Finding, SURE } from '../../timeline/log.ts';
import { factId } from './past.ts';
import { isDocument } from './version.ts';

/** Low enough that neither side wins. */
const DISPUTED = 0.7;

/**
 * The detector's findings on a document's new facts. A document says itself what it changes, so its facts are never
 * judged against each other, and a clash with another document is at most a dispute.
 */
export async function findingsOn(
  store: Reader,
  added: readonly NewFact[],
  known: readonly StoredFact[],
): Promise<Finding[]> {
  const aliases = await loadAliases(store);
  const found = await findCandidates(store, added, aliases);
  const own = [...known, ...(await ownAmong(store, added, found.flat()))];
  const ownClaims = new Set(own.map(({ claim }) => claim));
  const repeats = new Map<string, StoredFact | undefined>();
  // Somebody may have repeated one of its rules. A finding on that repeat would be a finding on the rule too.
  const repeatedBy = (other: StoredFact): StoredFact | undefined => {
    if (!repeats.has(other.claim)) {
      const repeated = own.find((fact) => judge(fact, other, aliases)?.relation === 'same');
      repeats.set(other.claim, repeated);
    }
    return repeats.get(other.claim);
  };

  return found.flatMap((candidates, index) => {
    const { fact } = added[index] as NewFact;
    return candidates.flatMap(({ fact: other }): Finding[] => {
      const comparison = ownClaims.has(other.claim) ? undefined : judge(fact, other, aliases);
      if (!comparison) return [];
      const written = isDocument(other.sessionId);
      if (comparison.relation === 'same') {
        // Merging with another document's wording would join that document's edits to this one's.
        if (written || repeatedBy(other)?.claim !== fact.claim) return [];
        return [findingOn(other, fact, comparison)];
      }
      if ((written && comparison.confidence < SURE) || repeatedBy(other)) return [];
      // Across scopes nothing is retired: the narrower fact overrides, which takes a sure finding.
      const confidence = written && other.scope === fact.scope ? DISPUTED : comparison.confidence;
      return [findingOn(other, fact, { ...comparison, confidence })];
    });
  });
}

/** The document's own statements of the candidates' claims, which a commit's changes alone do not show. */
async function ownAmong(
  store: Reader,
  [first]: readonly NewFact[],
  candidates: readonly Candidate[],
): Promise<StoredFact[]> {
  const sessionId = first?.fact.sessionId;
  if (sessionId === undefined) return [];
  const claims = new Set(candidates.map(({ fact }) => fact.claim));
  return store.facts({ ids: [...claims].map((claim) => factId(sessionId, claim, 0)) });
}
