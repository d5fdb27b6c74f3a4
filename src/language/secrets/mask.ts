import { findAssignments } from './assignments.ts';
import { findPrivateKeys, findPrivateSpans } from './blocks.ts';
import { COMMAND_FINDERS } from './commands.ts';
import type { Finder, Secret, SecretKind } from './finding.ts';
import { HTTP_FINDERS } from './http.ts';
import { findInProse } from './prose.ts';
import { PROVIDER_FINDERS } from './providers.ts';
import { viewOf } from './view.ts';

/** Where two finders claim the same stretch, the earlier one names its kind. */
const FINDERS: Finder[] = [
  findPrivateSpans,
  findPrivateKeys,
  ...PROVIDER_FINDERS,
  ...HTTP_FINDERS,
  ...COMMAND_FINDERS,
  findAssignments,
  findInProse,
];

/** Short words, numbers, dates and UUIDs: most arguments, and too plain for any finder. */
const PLAINLY_HARMLESS = /^(?:[\w.-]{0,15}|[\da-f:.+TZ-]{0,40})$/;

/** Real text settles in one pass, rarely two. The cap keeps text built to unravel pass by pass from costing more. */
const MAX_PASSES = 6;

/** Replaces each secret with `[masked <kind>]`, and lists the kinds replaced in order of first appearance. */
export function maskSecrets(text: string): { text: string; kinds: string[] } {
  if (PLAINLY_HARMLESS.test(text)) return { text, kinds: [] };
  const kinds = new Set<SecretKind>();
  let masked = text;
  // Masking changes what its neighbours look like; repeating until nothing is found makes the result final.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const findings = findSecrets(masked);
    if (findings.length === 0) return { text: masked, kinds: [...kinds] };
    for (const { kind } of findings) kinds.add(kind);
    masked = replaceFindings(masked, findings);
  }
  return { text: markerFor('secret'), kinds: ['secret'] };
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
