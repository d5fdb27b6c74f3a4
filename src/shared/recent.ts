/** Sets a key as the newest of a map that keeps at most `capacity`. A map keeps its order, so the first is the oldest. */
export function keepRecent<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, capacity: number): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > capacity) map.delete(map.keys().next().value as Key);
}
