import type { Role } from '../../../store/records.ts';

export interface Turn {
  readonly key: string;
  readonly role: Role;
  readonly author?: string;
  /** In ISO 8601. */
  readonly at: string;
  readonly text: string;
}

/** Every chunk but the last has between these many bytes. */
const BYTES = { least: 8000, aim: 10_000, most: 12_000 } as const;
/** For a turn's number, role and date, so that a run of one-word turns cannot make a long prompt. */
const HEADING_BYTES = 50;
const BREAKS = ['\n\n', '\n', '. ', '。', ' '];

/** What the user and the assistant said, in chunks of about 10 KB. The pieces of a split message share its key. */
export function chunksOf(turns: readonly Turn[]): Turn[][] {
  const chunks: Turn[][] = [];
  let [chunk, used]: [Turn[], number] = [[], 0];
  for (const turn of turns) {
    let rest = turn.role === 'tool' ? '' : turn.text;
    while (rest.trim()) {
      const fits = (limit: number): boolean =>
        rest.length <= limit && used + HEADING_BYTES + Buffer.byteLength(rest) <= limit;
      if (used >= BYTES.least && !fits(BYTES.aim)) [chunk, used] = [[], 0];
      const text = fits(BYTES.most) ? rest : openingOf(rest, BYTES.least - used, BYTES.aim - used);
      if (chunk.length === 0) chunks.push(chunk);
      chunk.push({ ...turn, text });
      used += HEADING_BYTES + Buffer.byteLength(text);
      rest = rest.slice(text.length);
    }
  }
  return chunks;
}

/** The start of the text, up to the best break between these sizes in bytes. */
function openingOf(text: string, least: number, most: number): string {
  const charactersIn = (bytes: number): number => new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read;
  const [shortest, longest] = [charactersIn(least), text.slice(0, charactersIn(most))];
  const mark = BREAKS.find((candidate) => longest.lastIndexOf(candidate) >= shortest);
  return mark ? longest.slice(0, longest.lastIndexOf(mark) + mark.length) : longest;
}
