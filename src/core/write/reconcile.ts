import { bitsAndBytesOf } from '../../language/quantities.ts';
import { holdsAllAlong } from '../../language/tense.ts';
import { keyOf } from '../../shared/ids.ts';
import type { Reader } from '../../store/store.ts';
import { SURE } from '../../timeline/log.ts';
import { loadAliases } from '../search/aliases.ts';
import { findCandidates } from './candidates.ts';
import type { NewFact } from './compose.ts';
import { judge } from './detect.ts';

/** Settles what a new fact's words mean only beside the stored facts. Most facts need no read. */
export async function reconcile(store: Reader, fresh: NewFact): Promise<NewFact> {
  return backdated(store, await withOwnClaim(store, fresh));
}

/** Claim keys ignore case, so "5 Mb" would pass for a repeat of a stored "5 MB". It gets a key of its own. */
async function withOwnClaim(store: Reader, fresh: NewFact): Promise<NewFact> {
  const { fact } = fresh;
  const units = bitsAndBytesOf(fact.object ?? fact.text);
  if (units === '') return fresh;
  const claims = await store.claims([fact.claim]);
  const [stored] = await store.facts({ ids: claims.map((claim) => claim.fact) });
  const storedUnits = stored ? bitsAndBytesOf(stored.object ?? stored.text) : '';
  if (storedUnits === '' || storedUnits === units) return fresh;
  const triple = fact.triple && { ...fact.triple, answer: keyOf([fact.triple.answer, units]) };
  return { ...fresh, fact: { ...fact, triple, claim: keyOf([fact.claim, units]) } };
}

/** "Correction: the port was always 9090" starts when the latest fact that it surely corrects did. */
async function backdated(store: Reader, fresh: NewFact): Promise<NewFact> {
  const { fact } = fresh;
  if (fact.startGiven || !fact.corrects || !holdsAllAlong(fact.text)) return fresh;
  const aliases = await loadAliases(store);
  const [candidates = []] = await findCandidates(store, [fresh], aliases);
  const starts = candidates.flatMap(({ fact: other }) => {
    const found = other.scope === fact.scope && other.validFrom < fact.validFrom && judge(fact, other, aliases);
    return found && found.relation === 'clash' && found.confidence >= SURE ? [other.validFrom] : [];
  });
  return starts.length === 0 ? fresh : { ...fresh, fact: { ...fact, validFrom: Math.max(...starts) } };
}
