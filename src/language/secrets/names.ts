import type { SecretKind } from './finding.ts';

export interface SecretName {
  kind: SecretKind;
  /** The name also has harmless meanings, so that the value must look like a secret too. */
  ambiguous: boolean;
}

/** A quick test that every name below passes. */
export const MENTIONS_A_SECRET = /pass|pw|secret|token|key|credential|auth|pat/i;

const NOT_A_CREDENTIAL =
  /(?:^| )(?:is|has|use|show|hide|no|forgot|max|min|num|page|next|continuation|cancellation|idempotency|public|publishable|existing|eos|bos|pad|design|depth|render) (?:pass(?:word)?|secret|token|key)$/;

/** Tried in order against the words of a name. Only its end counts: `token_url` and `password_policy` are no secrets. */
const NAMES: [RegExp, SecretKind, 'certain' | 'ambiguous'][] = [
  [
    /(?:passwor[dt]|passwd|pass ?phrase|sshpass)$|. pwd$|\b(?:db|smtp|mail|admin|root|user|redis|mysql|pg) ?pass$|^(?:require|store|key)pass$/,
    'password',
    'certain',
  ],
  [/\b(?:pwd|pass|pw|passcode)$/, 'password', 'ambiguous'],
  [/\bprivate ?key$|\bclient key data$/, 'private key', 'ambiguous'],
  [
    /(?:api|secret|access|account|signing|encryption|master|subscription|license|auth) ?key(?: base)?$/,
    'API key',
    'certain',
  ],
  [/\b(?:neo4j|basic) auth$/, 'secret', 'certain'],
  [/\b(?:client|app|api|jwt|webhook|session|signing|auth|cookie) ?secret$/, 'secret', 'certain'],
  [/secret$|\b(?:credentials?|auth|auth salt)$/, 'secret', 'ambiguous'],
  [/token$|. pat$/, 'token', 'ambiguous'],
];

/** What a setting of this name holds, in any of the usual spellings: `DB_PASSWORD`, `apiKey`, `--client-secret`. */
export function readName(name: string): SecretName | undefined {
  const words = name
    .slice(-60)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[_-]+/g, ' ')
    .replace(/ ?(?:\d+|prod|production|staging|dev|value)? ?$/, '')
    .trim();
  if (NOT_A_CREDENTIAL.test(words)) return undefined;
  const entry = NAMES.find(([pattern]) => pattern.test(words));
  return entry && { kind: entry[1], ambiguous: entry[2] === 'ambiguous' };
}
