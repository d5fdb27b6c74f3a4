import { parse } from 'csv-parse/sync';
import type { Post } from '../../features/documents/ingest-threads.ts';
import { fromWall, WallDate } from '../../language/time/wall-clock.ts';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { CLOCK_SKEW_MS } from '../../shared/limits.ts';
import { type DateOrder, findDate, isAmbiguous, orderShownBy, type WrittenDate } from '../documents/dates.ts';

// Jira's and Linear's CSV exports.

const TRACKERS = {
  jira: { key: 'issuekey', title: 'summary', proof: 'issuekey', authors: ['reporter', 'creator'], page: 'browse' },
  linear: { key: 'id', title: 'title', proof: 'team', authors: ['creator'], page: 'issue' },
} as const;
const SEPARATORS = [',', ';', '\t', '|'];
/** A title, or a spreadsheet's `sep=` line, may come before the header. */
const LINES_BEFORE_HEADER = 10;
const BOT = /^(?:automation for jira|jira automation|linear)$|\bbot\]?$/i;
const TIME =
  /(?:T|\b)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s?([ap]m)?\s?(?:(Z|UTC|GMT)?([+-]\d\d):?(\d\d)|(Z|UTC|GMT)\b)?/i;

export type Tracker = keyof typeof TRACKERS;

interface Layout {
  readonly tracker: Tracker;
  readonly separator: string;
  /** Counted from 0. */
  readonly headerLine: number;
}

export interface TicketOptions {
  /** The tracker's address, for links back. */
  readonly site?: string;
  readonly dateOrder?: DateOrder;
  readonly zone: string;
}

export interface Tickets {
  readonly tracker: Tracker;
  readonly count: number;
  readonly posts: Post[];
  readonly damage: { line: number; problem: string }[];
}

function columnName(header: string): string {
  return header.toLowerCase().replace(/[^a-z]/g, '');
}

export function layoutOf(start: string): Layout | undefined {
  for (const [headerLine, line] of start.split(/\r\n?|\n/, LINES_BEFORE_HEADER).entries()) {
    for (const separator of line.startsWith('|') ? [] : SEPARATORS) {
      const names = line.split(separator).map(columnName);
      for (const [tracker, { key, title, proof }] of Object.entries(TRACKERS)) {
        if ([key, title, proof].every((name) => names.includes(name)))
          return { tracker: tracker as Tracker, separator, headerLine };
      }
    }
  }
  return undefined;
}

function refuse(message: string): never {
  throw new HithertoError('invalid', message);
}

interface Row {
  readonly line: number;
  readonly width: number;
  /** Headers repeat, as `Comment` does. Empty cells are left out. */
  all(column: string): string[];
}

function rowsOf(text: string, { separator, headerLine }: Layout): { columns: string[]; rows: Row[] } {
  let records: { record: string[]; info: { lines: number } }[];
  try {
    const table = '\n'.repeat(headerLine) + text.split('\n').slice(headerLine).join('\n');
    const options = {
      delimiter: separator,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      info: true,
    };
    records = parse(table, options) as unknown as typeof records;
  } catch (error) {
    return refuse(`it is not whole CSV (${messageOf(error).slice(0, 200)}). Export it again.`);
  }
  const columns = records[0]?.record.map(columnName) ?? [];
  const rows = records
    .filter(({ record }) =>
      record.some((cell, index) => cell.trim() !== '' && columnName(cell) !== (columns[index] || '?')),
    )
    .map(({ record, info }) => ({
      line: info.lines - (record.join('').split('\n').length - 1),
      width: record.findLastIndex((cell) => cell.trim() !== '') + 1,
      all: (column: string) =>
        // Linear guards cells against spreadsheets with an apostrophe.
        record.flatMap((cell, index) => (columns[index] === column && cell.trim().replace(/^'(?=[-+=@>])/, '')) || []),
    }));
  return { columns, rows };
}

export function readTickets(text: string, layout: Layout, { site, dateOrder, zone }: TicketOptions): Tickets {
  const { tracker } = layout;
  const { key, title, authors, page } = TRACKERS[tracker];
  const { columns, rows } = rowsOf(text, layout);
  if (!columns.includes('created'))
    refuse('it has no "Created" column, so its tickets have no dates. Export all fields.');
  const stamps = rows.flatMap((row) => [
    ...row.all('created'),
    ...row.all('updated'),
    ...row.all('comment').map((cell) => commentIn(cell).stamp),
  ]);
  const dates = stamps.flatMap((stamp) => dateIn(stamp) ?? []);
  const order = dateOrder ?? orderShownBy(dates.filter((date) => !(date.dmy && date.mdy)));
  const doubtful = order ? undefined : dates.find(isAmbiguous);
  if (doubtful) {
    refuse(
      `its date "${doubtful.text}" may be ${doubtful.dmy} or ${doubtful.mdy}. Add --date-order dmy or --date-order mdy.`,
    );
  }
  // A comment has only its author's id. Other columns pair ids with names.
  const names = new Map<string | undefined, string | undefined>(
    rows.flatMap((row) =>
      ['reporter', 'assignee', 'creator'].map((role) => [row.all(`${role}id`)[0], row.all(role)[0]] as const),
    ),
  );

  const tickets = { tracker, count: 0, posts: [] as Post[], damage: [] as Tickets['damage'] };
  for (const row of rows) {
    const damaged = (problem: string): number => tickets.damage.push({ line: row.line, problem });
    const [[id], [heading], [created = '']] = [row.all(key), row.all(title), row.all('created')];
    const at = instantOf(created, order, zone);
    if (row.width > columns.length) damaged('it has more cells than the header. Put text with separators in quotes.');
    else if (!id || !heading) damaged('it has no key or no title.');
    else if (!at) damaged(`its date "${created.slice(0, 40)}" is not a past day. Write YYYY-MM-DD.`);
    else {
      const url = site && `${site.replace(/\/+$/, '')}/${page}/${encodeURIComponent(id)}`;
      const post = (name: string, said: string, time: string, author: string): number =>
        tickets.posts.push({
          thread: `${tracker}:${id}`,
          id: name,
          text: said,
          at: time,
          author,
          bot: BOT.test(author),
          url,
        });
      const status = [...new Set([...row.all('status'), ...row.all('resolution')])].join(', ');
      const opening = [`${id}${status && ` (${status})`}: ${heading}`, ...row.all('description')].join('\n\n');
      post('opening', opening, at, authors.flatMap((role) => row.all(role))[0] ?? 'unknown');
      tickets.count++;
      for (const { stamp, author, said } of row.all('comment').map(commentIn)) {
        const time = instantOf(stamp, order, zone);
        if (time) post(`${time} ${author}`, said, time, names.get(author) ?? author);
        else damaged(`a comment on ${id} does not start with "date;author;". The rest of the ticket was read.`);
      }
    }
  }
  return tickets;
}

function commentIn(cell: string): { stamp: string; author: string; said: string } {
  const [, stamp = '', author = '', said = ''] = /^([^;]{6,60});([^;]*);(.*)$/s.exec(cell) ?? [];
  return { stamp, author: author.trim() || 'unknown', said };
}

function dateIn(stamp: string): WrittenDate | undefined {
  return findDate(stamp.replace(TIME, ' '));
}

function instantOf(stamp: string, order: DateOrder | undefined, zone: string): string | undefined {
  const date = dateIn(stamp);
  const day = date && (isAmbiguous(date) ? date[order ?? 'dmy'] : (date.dmy ?? date.mdy));
  if (!day) return undefined;
  const [, hour = '0', minute = '0', second = '0', half, , offsetHours, offsetMinutes, utc] = TIME.exec(stamp) ?? [];
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hour);
  const shown = Date.parse(day) + ((hours * 60 + Number(minute)) * 60 + Number(second)) * 1000;
  const offset = offsetHours ? `${offsetHours}:${offsetMinutes}` : utc && 'Z';
  const at = offset
    ? Date.parse(new Date(shown).toISOString().replace('Z', offset))
    : fromWall(new WallDate(shown), zone);
  return at <= Date.now() + CLOCK_SKEW_MS ? new Date(at).toISOString() : undefined;
}
