import type { TopicLog } from '../../timeline/log.ts';
import { Replayer } from '../../timeline/replay.ts';

// A long topic is mostly written to again, so its working state is kept. A replayer checks that state against the log
// that it is given, which makes it safe with rollbacks, other processes and other datasets.

const LONG_FROM = 50;
const MAX_KEPT_FACTS = 10_000;

/** Least recently used first. */
const kept = new Map<string, { readonly replayer: Replayer; readonly facts: number }>();

export function replayerFor(topic: string, { facts }: TopicLog): Replayer {
  const replayer = kept.get(topic)?.replayer ?? new Replayer();
  kept.delete(topic);
  if (facts.length < LONG_FROM) return replayer;
  let total = [...kept.values()].reduce((sum, other) => sum + other.facts, facts.length);
  for (const [name, other] of kept) {
    if (total <= MAX_KEPT_FACTS) break;
    kept.delete(name);
    total -= other.facts;
  }
  kept.set(topic, { replayer, facts: facts.length });
  return replayer;
}
