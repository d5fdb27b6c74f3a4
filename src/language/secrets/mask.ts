import { findAssignments } from './assignments.ts';
import { findPrivateKeys, findPrivateSpans } from './blocks.ts';
import { COMMAND_FINDERS } from './commands.ts';
import type { Finder, Secret, SecretKind } from './finding.ts';
import { viewOf } from './finding.ts';
import { HTTP_FINDERS } from './http.ts';
import { findPairs } from './pairs.ts';
import { findInProse } from './prose.ts';
import { PROVIDER_FINDERS } from './providers.ts';
import { looksSecret } from './values.ts';

/** Where two finders claim the same stretch, the earlier one names its kind. */
const FINDERS: Finder[] = [
  findPrivateSpans,
  findPrivateKeys,
  ...PROVIDER_FINDERS,
  ...HTTP_FINDERS,
  ...COMMAND_FINDERS,
  findAssignments,
  findPairs,
  findInProse,
];

/** Short words, numbers, dates and UUIDs: most arguments, and too plain for any finder. */
const PLAINLY_HARMLESS = /^(?:[\w.-]{0,15}|[\da-f:.+TZ-]{0,40})$/;

/** Real text settles in one pass, rarely two. The cap keeps text built to unravel pass by pass from costing more. */
const MAX_PASSES = 6;

/**
 * Replaces each secret with `[masked <kind>]`, and lists the kinds replaced in order of first appearance.
 * The secrets are added to `known`, for a caller that has more texts in which they may stand with no name.
 */
export function maskSecrets(text: string, known?: KnownSecrets): { text: string; kinds: string[] } {
  if (PLAINLY_HARMLESS.test(text)) return { text, kinds: [] };
  const kinds = new Set<SecretKind>();
  const secrets = known ?? new KnownSecrets();
  let masked = text;
  // Masking changes what its neighbours look like; repeating until nothing is found makes the result final.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const findings = findSecrets(masked);
    if (findings.length === 0) return { text: masked, kinds: [...kinds] };
    for (const { start, end, kind } of findings) {
      kinds.add(kind);
      secrets.add(masked.slice(start, end), kind);
    }
    masked = secrets.maskIn(replaceFindings(masked, findings));
  }
  return { text: markerFor('secret'), kinds: ['secret'] };
}

/** A secret is at least this long before it is searched for, and is looked up by this many of its characters. */
const PREFIX = 6;
const LONGEST_REPEAT = 300;
const WORD_START = /(?<![A-Za-z\d])\S/g;

/** Secrets that were found by their name or shape, to be masked wherever else they stand. */
export class KnownSecrets {
  private readonly kinds = new Map<string, SecretKind>();
  private readonly lengths = new Map<string, Set<number>>();

  get isEmpty(): boolean {
    return this.kinds.size === 0;
  }

  add(found: string, kind: SecretKind): void {
    const secret = kind === 'private text' ? found.replace(/<\/?private[^<>]*>/gi, '').trim() : found;
    this.kinds.set(secret, kind);
    // A password such as "postgres" is also a word, and masking that everywhere would wreck the text.
    if (!looksSecret(secret) || secret.length > LONGEST_REPEAT) return;
    const prefix = secret.slice(0, PREFIX);
    this.lengths.set(prefix, (this.lengths.get(prefix) ?? new Set<number>()).add(secret.length));
  }

  /** For a text that is a value by itself, where even a secret that is a plain word is that secret. */
  maskValue(value: string): string {
    const kind = this.kinds.get(value.trim());
    return kind ? markerFor(kind) : this.maskIn(value);
  }

  maskIn(text: string): string {
    if (this.lengths.size === 0) return text;
    const repeats: Secret[] = [];
    for (const { index: start } of text.matchAll(WORD_START)) {
      const lengths = this.lengths.get(text.slice(start, start + PREFIX));
      if (!lengths || start < (repeats.at(-1)?.end ?? 0)) continue;
      for (const length of [...lengths].sort((a, b) => b - a)) {
        const [end, kind] = [start + length, this.kinds.get(text.slice(start, start + length))];
        if (!kind || /[A-Za-z\d]/.test(text.charAt(end))) continue;
        repeats.push({ start, end, kind });
        break;
      }
    }
    return replaceFindings(text, repeats);
  }
}

/** Every secret in order, with overlapping ones joined. */
function findSecrets(text: string): Secret[] {
  const view = viewOf(text);
  const findings = FINDERS.flatMap((find) => find(view.text)).sort((a, b) => a.start - b.start);
  const joined: Secret[] = [];
  for (const { start, end, kind } of findings) {
    const place = view.locate(start, end);
    const previous = joined.at(-1);
    if (previous && place.start < previous.end) previous.end = Math.max(previous.end, place.end);
    else joined.push({ ...place, kind });
  }
  return joined;
}

function replaceFindings(text: string, findings: Secret[]): string {
  let replaced = '';
  let position = 0;
  for (const { start, end, kind } of findings) {
    replaced += text.slice(position, start) + markerFor(kind);
    position = end;
  }
  return replaced + text.slice(position);
}

function markerFor(kind: SecretKind): string {
  return `[masked ${kind}]`;
}
