import type { Runtime } from '../../core/call/operation.ts';
import { keyOf } from '../../shared/ids.ts';
import { keepRecent } from '../../shared/recent.ts';
import { DAY } from '../../timeline/intervals.ts';

// A confirmation that names no version still means "what I was shown", so each caller's last preview of a target is
// kept. Only in memory: a target may be the very secret that is being erased.

const KEPT = 1000;

const byStore = new WeakMap<object, Map<string, { version: string; at: number }>>();

export interface LastPreview {
  /** Unset if this process has given the caller none in the last day. */
  readonly version: string | undefined;
  set(version: string): void;
  clear(): void;
}

export function lastPreviewOf({ store, caller, calendar }: Runtime, target: object): LastPreview {
  const previews = byStore.get(store) ?? new Map();
  byStore.set(store, previews);
  const key = keyOf([caller.dataset, caller.user, target]);
  const { now } = calendar();
  const last = previews.get(key);
  return {
    version: last && now - last.at < DAY ? last.version : undefined,
    set: (version) => keepRecent(previews, key, { version, at: now }, KEPT),
    clear: () => void previews.delete(key),
  };
}
