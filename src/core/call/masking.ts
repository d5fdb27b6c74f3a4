import { KnownSecrets, maskSecrets } from '../../language/secrets/mask.ts';

/** Masking one of these would join records that are apart, or leave a time that cannot be read. */
const IDENTIFIES = new Set(['id', 'sessionId', 'at', 'cursor']);

/**
 * The same checked arguments with the secrets masked in every text. A secret that one text gives away is masked in
 * all of them. What kinds were found is added to `kinds`.
 */
export function masked<Value>(value: Value, kinds: Set<string>): Value {
  const known = new KnownSecrets();
  const mask = (text: string): string => {
    const result = maskSecrets(text, known);
    for (const kind of result.kinds) kinds.add(kind);
    return result.text;
  };
  const alone = mapTexts(value, (text, key, { predicate }) => {
    // The predicate "password" names its object as a sentence would.
    if (key === 'object' && typeof predicate === 'string') mask(`${predicate.replaceAll('_', ' ')} is ${text}`);
    return mask(text);
  });
  if (known.isEmpty) return alone;
  return mapTexts(alone, (text, key) => {
    if (IDENTIFIES.has(key)) return text;
    return key === 'object' ? known.maskValue(text) : known.maskIn(text);
  });
}

type Fields = Readonly<Record<string, unknown>>;

function mapTexts<Value>(
  value: Value,
  change: (text: string, key: string, owner: Fields) => string,
  key = '',
  owner: Fields = {},
): Value {
  if (typeof value === 'string') return change(value, key, owner) as Value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, key, owner)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, mapTexts(item, change, name, value as Fields)]),
  ) as Value;
}
