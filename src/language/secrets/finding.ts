export const SECRET_KINDS = [
  'API key',
  'token',
  'JWT',
  'private key',
  'password',
  'secret',
  'cookie',
  'private text',
] as const;

export type SecretKind = (typeof SECRET_KINDS)[number];

/** A stretch of text to mask, from `start` up to but not including `end`. */
export interface Secret {
  start: number;
  end: number;
  kind: SecretKind;
}

/** Finds secrets of one shape, in time linear in the length of the text. */
export type Finder = (text: string) => Secret[];

/** A finder for a global pattern that ends with the secret: its last group, or the whole match if it has none. */
export function byPattern(kind: SecretKind, pattern: RegExp, accepts?: (secret: string) => boolean): Finder {
  return (text: string): Secret[] => {
    const findings: Secret[] = [];
    for (const match of matchesOf(pattern, text)) {
      const secret = match.at(-1) ?? '';
      const end = match.index + match[0].length;
      if (accepts?.(secret) ?? true) findings.push({ start: end - secret.length, end, kind });
    }
    return findings;
  };
}

/** Like `matchAll` for patterns that never match nothing, without its costly copy of the pattern on every call. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** What a sticky pattern matches at a position, or the empty string. */
export function matchAt(pattern: RegExp, text: string, position: number): string {
  pattern.lastIndex = position;
  return pattern.exec(text)?.[0] ?? '';
}
