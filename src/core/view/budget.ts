import { MAX_REPLY_TOKENS } from '../../shared/limits.ts';

// Counted in bytes, which tracks tokens across scripts better than characters do.
export const BYTES_PER_TOKEN = 4;
const ENDING_BYTES = 110;

/** The heading, as many entries as fit, and then what `ending` says about the rest. At least one entry is shown. */
export function withinBudget(
  heading: string,
  entries: readonly string[],
  ending: (shown: number) => string | undefined,
  maxTokens: number = MAX_REPLY_TOKENS,
): string {
  let room = Math.min(maxTokens, MAX_REPLY_TOKENS) * BYTES_PER_TOKEN - Buffer.byteLength(heading) - ENDING_BYTES;
  const shown: string[] = [];
  for (const entry of entries) {
    const size = Buffer.byteLength(entry) + 1;
    if (size > room) {
      if (shown.length === 0) shown.push(`${Buffer.from(entry).toString('utf8', 0, Math.max(room, 60))}…`);
      break;
    }
    room -= size;
    shown.push(entry);
  }
  return [heading, ...shown, ending(shown.length)].filter(Boolean).join('\n');
}

export function moreAt(cursor: string | undefined): string | undefined {
  return cursor && `More: repeat the call with cursor "${cursor}"`;
}

export function leftOut(entries: readonly unknown[]): (shown: number) => string | undefined {
  return (shown) => (shown < entries.length ? `${entries.length - shown} more lines did not fit.` : undefined);
}
