import { HithertoError } from '../shared/errors.ts';
import { findDate, isAmbiguous } from './documents/dates.ts';
import { joinLines, readLines, type Span } from './lines.ts';
import { CURSOR_EXPORT_MARK } from './markers.ts';
import type { Defaults, SourceItem } from './source.ts';
import { promptOf, replyOf } from './turns/prompts.ts';
import { Transcript } from './turns/transcript.ts';

const SPEAKER = /^\*\*(User|Cursor)\*\*\s*$/;
/** Only an American locale, which puts the month first, writes zones by these names. */
const AMERICAN_ZONES: Readonly<Record<string, number>> = {
  EDT: -4,
  EST: -5,
  CDT: -5,
  CST: -6,
  MDT: -6,
  MST: -7,
  PDT: -7,
  PST: -8,
};
const EUROPEAN_ZONES: Readonly<Record<string, number>> = { BST: 1, CET: 1, MEZ: 1, CEST: 2, MESZ: 2, EET: 2, EEST: 3 };

/** The conversation in a chat that Cursor exported as Markdown. It has one time, that of the export. */
export async function* readCursorExport(
  bytes: AsyncIterable<Uint8Array>,
  defaults: Defaults,
): AsyncGenerator<SourceItem> {
  const transcript = new Transcript(defaults);
  let turn: { line: number; isPerson: boolean; lines: Span[] } | undefined;
  const endTurn = (): SourceItem[] =>
    turn ? transcript.itemsOf(turn.line, (turn.isPerson ? promptOf : replyOf)([joinLines(turn.lines)])) : [];
  for await (const entry of readLines(bytes)) {
    if (entry.type === 'damaged') {
      yield entry;
      continue;
    }
    const speaker = SPEAKER.exec(entry.text)?.[1];
    if (speaker && (!turn || turn.lines.at(-1)?.text.trim() === '---')) {
      turn?.lines.pop();
      yield* endTurn();
      turn = { line: entry.line, isPerson: speaker === 'User', lines: [] };
    } else if (turn) turn.lines.push(entry);
    else {
      const exported = CURSOR_EXPORT_MARK.exec(entry.text)?.[1];
      if (exported) yield* transcript.setTime(entry.line, timeOf(exported, defaults));
    }
  }
  yield* endTurn();
}

/** As ISO 8601, from the form of the person's locale, such as "28.7.2025 at 14:36:04 MESZ". */
function timeOf(exported: string, { dateOrder }: Defaults): string {
  const [day = '', clock = ''] = exported.replace(/\s/g, ' ').split(' at ');
  const date = findDate(day);
  if (!date) return exported;
  const zone = /\p{L}+$/u.exec(clock)?.[0] ?? '';
  const order =
    dateOrder ?? (zone in AMERICAN_ZONES ? 'mdy' : zone in EUROPEAN_ZONES || day.includes('.') ? 'dmy' : undefined);
  if (isAmbiguous(date) && !order) {
    throw new HithertoError(
      'invalid',
      `its date "${date.text}" may be ${date.dmy} or ${date.mdy}. Add --date-order dmy or --date-order mdy.`,
    );
  }
  const [hour = '0', minute = '00', second = '00'] = clock.replace(/(?:GMT|UTC).*/, '').match(/\d+/g) ?? [];
  const hours = AMERICAN_ZONES[zone] ?? EUROPEAN_ZONES[zone];
  const offset =
    /(?:GMT|UTC).*/.exec(clock)?.[0].replace('−', '-') ?? (hours ? `GMT${hours > 0 ? '+' : ''}${hours}` : '');
  const half = /\b[AP]M\b/i.exec(clock)?.[0] ?? '';
  return `${(order && date[order]) ?? date.dmy ?? date.mdy} ${hour}:${minute}:${second} ${half} ${offset}`;
}
