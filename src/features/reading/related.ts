import { countTerms, stagesFor } from '../../core/search/search.ts';
import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { searchTerms } from '../../language/terms.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { FOREVER } from '../../timeline/intervals.ts';
import { isPersonal } from '../../timeline/scope.ts';

/** Texts are searched together up to this many characters: about one turn. */
const PASSAGE = 600;
const HITS_PER_PASSAGE = 20;
/** For a line's id, date and author. */
const LINE_OVERHEAD = 70;

/**
 * The stored facts that these texts may repeat or change, in at most `room` characters. They held at `from` or later,
 * so that an old session is shown what has overtaken it. The work depends on the texts, and not on the memory's size.
 */
export async function relatedFacts(
  view: ReadView,
  texts: readonly string[],
  { from, room, isWanted }: { from: number; room: number; isWanted(fact: StoredFact): boolean },
): Promise<StoredFact[]> {
  const { store, viewer, knownAt } = view;
  const passages = passagesOf(texts).map((passage) => [...new Set(searchTerms(passage))]);
  const counts = await countTerms(store, 'claims', passages.flat());
  const filter = { viewer, knownAt, window: { from, to: FOREVER }, match: 'held' } as const;
  const hits: { row: IndexedRow; terms: readonly string[]; passage: ReadonlySet<string> }[] = [];
  for (const terms of passages) {
    const [stage] = stagesFor(terms, counts);
    const found = stage ? await store.searchRows({ ...stage, limit: HITS_PER_PASSAGE }, filter) : [];
    const passage = new Set(terms);
    for (const hit of found) if (!isPersonal(hit.row.scope)) hits.push({ ...hit, passage });
  }

  const rarity = (term: string): number => Math.log(1 + counts.documents / (1 + (counts.counts.get(term) ?? 0)));
  const scores = new Map<string, number[]>();
  for (const { row, terms, passage } of hits) {
    const shared = terms.reduce((sum, term) => sum + (passage.has(term) ? rarity(term) ** 2 : 0), 0);
    scores.set(row.id, [...(scores.get(row.id) ?? []), shared / Math.sqrt(terms.length * (passage.size + 50))]);
  }
  // Its best passage counts in full, and a subject that keeps coming up adds a little.
  const total = (parts: number[]): number =>
    parts.sort((a, b) => b - a).reduce((sum, part, place) => sum + part / 3 ** place, 0);
  const ranked = [...scores].map(([id, parts]) => ({ id, score: total(parts) })).sort((a, b) => b.score - a.score);

  const ids = ranked.map(({ id }) => id);
  const facts = await visibleFacts(view, ids);
  let left = room;
  return ids.flatMap((id) => {
    const fact = facts.get(id);
    if (!fact || !isWanted(fact) || fact.text.length + LINE_OVERHEAD > left) return [];
    left -= fact.text.length + LINE_OVERHEAD;
    return fact;
  });
}

function passagesOf(texts: readonly string[]): string[] {
  const passages = [''];
  for (const line of texts.flatMap((text) => text.split('\n'))) {
    if ((passages.at(-1) as string).length + line.length > PASSAGE) passages.push(line);
    else passages[passages.length - 1] += `\n${line}`;
  }
  return passages;
}
