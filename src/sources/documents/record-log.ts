import { basename, extname } from 'node:path';
import { findDate } from './dates.ts';
import { type Block, type Outline, type Part, withSubparts } from './markdown.ts';
import { CONTEXT, DECISION, STATES_DECISION } from './record-decision.ts';
import { pairsIn } from './record-fields.ts';
import { nameOf } from './record-languages.ts';
import { type Status, statusNamed } from './record-status.ts';
import { plain } from './text.ts';

const LOG_NAME =
  /^(?:(?:architect(?:ure|ural)|design|technical|tech|project|key)?decisions?(?:log|records)?|adrs?(?:log)?)$/;
/** How entries are numbered: "ADR-7", "D12", "DEC-003", "7." */
export const ENTRY_NUMBER =
  /^\[?(?:(?:adr|dec|dr|ad|dd|d|decision)[-_ #]{0,3}(\d{1,5})\b\]?[-–—.:)·| ]{0,4}|(\d{1,5})(?:[.:)] | [-–—] )|(0\d{1,4}) )/i;
const SECTION = /^(?:status|date|options|alternatives|consequences|rationale)|template|format$/;

/** One decision of a log, as if it were a file of its own. */
export interface LogEntry extends Outline {
  readonly heading: string;
  /** The status that a heading above it gives, such as "Rejected". */
  readonly filedAs?: Status;
}

export interface Log {
  readonly entries: readonly LogEntry[];
  /** What belongs to no entry. */
  readonly rest: Outline;
}

/** A file of several decisions, under headings, as rows of a table or as dated items. Nothing for any other file. */
export function logOf({ fields, parts }: Outline, path: string): Log | undefined {
  const isNamed = LOG_NAME.test(nameOf(basename(path, extname(path)))) && !/\d/.test(basename(path));
  const hasOneTitle = parts.filter(({ level }) => level === 1).length === 1;
  const entries: LogEntry[] = [];
  const rest: Part[] = [];
  /** A heading that is only a date dates what stands under it. */
  let day: Part | undefined;
  let group: { level: number; status: Status } | undefined;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] as Part;
    const name = nameOf(part.heading);
    if (day && part.level <= day.level) day = undefined;
    if (isOnlyDate(part.heading)) day = part;
    if (group && part.level <= group.level) group = undefined;
    const status = statusNamed(part.heading.replace(/ (?:decisions|questions|ideas|options|alternatives)$/i, ''));
    if (status) group = { level: part.level, status };
    const filedAs = group?.status;
    const isTitle = part.level === 0 || (part.level === 1 && hasOneTitle);
    // A record with a decision of its own is no log, whatever its options say of themselves.
    if (!isNamed && !isTitle && DECISION.test(name) && part.blocks.length > 0) return undefined;
    const isSection =
      isTitle || status !== undefined || SECTION.test(name) || DECISION.test(name) || CONTEXT.test(name);
    const own = isSection ? [] : withSubparts(parts, part, index);
    const dated = new Map(day ? [['date', day.heading]] : []);
    if (!isSection && isEntry(own, isNamed, day !== undefined && day !== part)) {
      entries.push({ heading: part.heading, filedAs, fields: dated, parts: asFile(own) });
      index += own.length - 1;
      continue;
    }
    const short =
      isNamed && !SECTION.test(name)
        ? part.blocks.flatMap(datedLinesIn).flatMap((block) => entryIn(block, day?.heading) ?? [])
        : [];
    for (const entry of short) entries.push({ ...entry, filedAs });
    if (short.length === 0 || short.length < part.blocks.length) rest.push(part);
  }
  return entries.length > (isNamed ? 0 : 1) ? { entries, rest: { fields, parts: rest } } : undefined;
}

export function isOnlyDate(heading: string): boolean {
  const date = findDate(heading);
  return date !== undefined && !/\p{L}/u.test(heading.replace(date.text, ''));
}

function isEntry([top, ...below]: readonly Part[], isNamed: boolean, isUnderDate: boolean): boolean {
  // Logs often end in a blank entry to copy.
  if (!top || /\b(?:N{2,}|X{2,}|YYYY)\b/.test(top.heading)) return false;
  const sections = below.filter(({ level }) => level === below[0]?.level).map(({ heading }) => nameOf(heading));
  const names = [...pairsIn(top.blocks).map(([label]) => nameOf(label)), ...sections];
  const [hasDecision, hasStatus] = [names.some((name) => DECISION.test(name)), names.includes('status')];
  const isDated = findDate(top.heading) !== undefined && !isOnlyDate(top.heading);
  const hasId = ENTRY_NUMBER.test(top.heading) && !/^\d/.test(top.heading);
  if (!isNamed) return hasDecision && (hasStatus || isDated || hasId);
  const hasDate = names.includes('date') || isOnlyDate(top.blocks[0]?.lines.join(' ') ?? '');
  const isOrder = STATES_DECISION.test(top.heading.replace(ENTRY_NUMBER, ''));
  return hasDecision || ((hasStatus || hasDate || isOrder || isDated || hasId || isUnderDate) && top.blocks.length > 0);
}

/** With its heading as the title, and its sections one level below. */
function asFile(own: readonly Part[]): Part[] {
  const shift = (own[0] as Part).level - 1;
  const opening: Part = { level: 0, heading: '', blocks: [], verbatim: [], hasBody: false };
  return [opening, ...own.map((part) => ({ ...part, level: part.level - shift }))];
}

/** Lines of a paragraph that each open with a date are a list with no bullets. */
function datedLinesIn(block: Block): Block[] {
  const isDated = (line: string): boolean => /^[*[]{0,3}\d{4}-\d\d-\d\d\b.*\p{L}/u.test(line);
  if (block.type !== 'paragraph' || !isDated(block.lines[0] ?? '')) return [block];
  const entries = block.lines.every(isDated) ? block.lines.map((line) => [line]) : [block.lines];
  return entries.map((lines) => ({ ...block, type: 'item', lines }));
}

/** A row with a decision in it, or an item that has a date. */
function entryIn(block: Block, day: string | undefined): LogEntry | undefined {
  const text = plain(block.lines.join(' '));
  const fields = new Map(block.row?.columns.map((name, at) => [nameOf(name), block.row?.cells[at] ?? '']));
  if (block.type === 'item' && block.indent === 0) {
    const date = findDate(text.slice(0, 30))?.text;
    const opensWithDate = date !== undefined && !/\p{L}/u.test(text.slice(0, text.indexOf(date)));
    fields.set('date', opensWithDate ? date : (day ?? ''));
    if (opensWithDate || day) fields.set('decision', opensWithDate ? withoutDate(text) : text);
  }
  for (const [name, value] of fields) if (value === '' && name !== 'status') fields.delete(name);
  // An index links to records that are read from their own files.
  if (!fields.has('decision') || /^\[[^\]]*\]\([^)]*\)$/.test(fields.get('decision') ?? '')) return undefined;
  const id = plain(fields.get('id') ?? fields.get('') ?? fields.get('adr') ?? '');
  const topic = plain(fields.get('title') ?? fields.get('topic') ?? fields.get('question') ?? '');
  fields.delete('title');
  const part: Part = { level: 0, heading: '', blocks: [], verbatim: [text], hasBody: true };
  return { heading: /\d/.test(id) ? `${id}: ${topic}` : topic, fields, parts: [part] };
}

export function withoutDate(text: string): string {
  const date = findDate(text)?.text;
  if (!date) return text;
  const [before = '', after = ''] = text.split(date);
  if (/\p{L}/u.test(before) === /\p{L}/u.test(after)) return /\p{L}/u.test(text) ? text : '';
  return /\p{L}/u.test(after)
    ? after.replace(/^(?:[ T]\d\d:\d\d(?::\d\d)?)?[-–—:|·)\]. ]+/, '')
    : before.replace(/[-–—:|·([, ]+$/, '');
}
