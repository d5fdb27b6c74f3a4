import { maskSecrets } from '../../language/secrets/mask.ts';

/** The same checked arguments with the secrets masked in every text. What kinds were found is added to `kinds`. */
export function masked<Value>(value: Value, kinds: Set<string>): Value {
  if (typeof value === 'string') {
    const result = maskSecrets(value);
    for (const kind of result.kinds) kinds.add(kind);
    return result.text as Value;
  }
  if (Array.isArray(value)) return value.map((item) => masked(item, kinds)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item, kinds)])) as Value;
}
