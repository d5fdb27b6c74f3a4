import { isVisible, type ReadView } from '../../core/view/view.ts';
import type { StoredFact } from '../../store/records.ts';
import { factsNamedBy, type Ruling, type TopicLog } from '../../timeline/log.ts';

export interface Topic {
  readonly name: string;
  /** Whole, so it has facts that the viewer may not see. */
  readonly log: TopicLog<StoredFact>;
  /** Those that the viewer may see, oldest first. */
  readonly rulings: readonly Ruling[];
}

export async function topicOf({ store, viewer }: ReadView, fact: StoredFact): Promise<Topic> {
  const name = (await store.claims([fact.claim]))[0]?.topic as string;
  const log = (await store.logs([name])).get(name) as TopicLog<StoredFact>;
  const visible = new Set(log.facts.flatMap((other) => (isVisible(other, viewer) ? other.id : [])));
  const rulings = log.rulings.filter((ruling) => factsNamedBy(ruling).every((id) => visible.has(id)));
  return { name, log, rulings: rulings.sort((a, b) => a.learnedAt - b.learnedAt) };
}

/** The last ruling that names any of these facts. */
export function lastRulingOn({ rulings }: Topic, ids: readonly string[]): Ruling | undefined {
  return rulings.findLast((ruling) => factsNamedBy(ruling).some((id) => ids.includes(id)));
}

export function isUndo(ruling: Ruling): boolean {
  return ruling.type === 'retire' ? ruling.how === 'restore' : ruling.verdict === 'reopen';
}
