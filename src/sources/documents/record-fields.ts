import { type Block, type Outline, type Part, withoutComments } from './markdown.ts';
import { nameOf } from './record-languages.ts';

const LINE_CHARACTERS = 2000;
const FIELD_LINES = 20;

const LABEL = String.raw`[^\p{L}\p{N}|[~]{0,12}(\p{L}[\p{L} -]{1,30}?)[*_]{0,3} ?:(?!\/\/)[*_]{0,3}`;
const LABELLED = new RegExp(`^${LABEL}(.*)$`, 'u');
const NEXT_ON_LINE = new RegExp(
  ` [|·•] (?=${LABEL})|(?<=[.\\d] )(?=\\*\\*\\p{L}[\\p{L} ]{1,20}(?::\\*\\*|\\*\\*:))|<br ?/?>`,
  'gu',
);
/** A bold line that stands for a heading. */
const BOLD_LABEL = /^\*\*(\p{L}[\p{L} ]{1,30})\.?\*\*$|^\*\*(\p{L}{3,15})\.\*\*(.+)$/u;

/** From here on, "Status:" or "Date:" is more likely about something else. */
const BODY =
  /^(?:context|decision(?!date|makers|record)|considered|options|alternatives|consequences|problem|background|summary|abstract|motivation)/;
/** Fields whose value may take more than the rest of its line. */
const LONG_FIELD = /^(?:status|decision|decided|chosen|choice|rationale|reason|why|context)$/;

export type Fields = ReadonlyMap<string, string>;

/** The parts above the first section of a record's body. */
export function headerOf({ parts }: Outline): Part[] {
  const isTitle = ({ level }: Part, index: number): boolean => index === 0 || (index === 1 && level === 1);
  const body = parts.findIndex((part, index) => !isTitle(part, index) && BODY.test(nameOf(part.heading)));
  return parts.slice(0, body < 0 ? undefined : body);
}

/** What a record says of itself, wherever it does: in front matter, `Name: value` lines, tables or short sections. */
export function fieldsOf(outline: Outline): Fields {
  const fields = new Map([...outline.fields].map(([name, value]) => [nameOf(name), value]));
  let namesStatus = false;
  const note = ([label, value]: Pair): void => {
    const name = nameOf(label);
    namesStatus ||= name === 'status';
    if (value.trim() && !fields.has(name)) fields.set(name, value.trim());
  };
  const header = headerOf(outline);
  for (const [index, part] of outline.parts.entries()) {
    const inHeader = index < header.length;
    const name = nameOf(part.heading);
    if (inHeader || part.level <= 2 || name === 'status') note([part.heading, textOf(part.blocks)]);
    const asLine: Block = { type: 'paragraph', indent: 0, lines: [part.heading] };
    if (inHeader || /^(?:status|metadata)$/.test(name)) pairsIn([asLine, ...part.blocks]).forEach(note);
    // Some templates put these below the decision, or at the foot.
    else if (name === 'decision' || (index === outline.parts.length - 1 && !/option|alternativ/.test(name))) {
      pairsIn([asLine, ...part.blocks])
        .filter(([label]) => nameOf(label) === 'status')
        .forEach(note);
    }
  }
  const status =
    fields.get('status') ??
    fields.get('state') ??
    fields.get('stage') ??
    statusInMarkup(header) ??
    (outline.fields.get('draft') === 'true' ? 'draft' : undefined);
  // A status that is there but cannot be read is not the same as none.
  if (status !== undefined || namesStatus) fields.set('status', status ?? '');
  return fields;
}

/** A status on a badge or in HTML. */
function statusInMarkup(header: readonly Part[]): string | undefined {
  const lines = withoutComments(header.flatMap(({ verbatim }) => verbatim).join('\n')).split('\n');
  const short = lines.filter((line) => line.length <= LINE_CHARACTERS);
  const badge = short
    .map((line) =>
      /badge\/(?:status|state|adr|decision)-([^-/)"]+)|(?:!\[status\W+|label=status&message=)([^\]&"]+)/i.exec(line),
    )
    .find(Boolean);
  if (badge) return (badge[1] ?? badge[2] ?? '').replaceAll('%20', ' ');
  const bare = short.map((line) => line.replace(/<[^<>]*>/g, ' ').replace(/^\P{L}+/u, ''));
  return bare.find((line) => /^status\b(?! quo)/i.test(line))?.replace(/^status\P{L}*/iu, '');
}

/** The opening of some blocks, with a line for each statement: wrapped prose is joined, and unticked choices go. */
function textOf(blocks: readonly Block[]): string {
  const lines = blocks
    .slice(0, FIELD_LINES)
    .filter(({ type, checkbox }) => type !== 'code' && checkbox !== 'open')
    .flatMap(({ lines, row }) => (row ? row.cells.join(' ') : unwrapped(lines)));
  return lines.slice(0, FIELD_LINES).join('\n');
}

export function unwrapped(lines: readonly string[]): string[] {
  const joined: string[] = [];
  for (const [index, line] of lines.entries()) {
    const before = lines[index - 1] ?? '';
    const goesOn = /^\p{Ll}/u.test(line) && !LABELLED.test(line) && before.includes(' ') && !/[.!?)\d]$/.test(before);
    joined.push((goesOn ? `${joined.pop()} ${line}` : line).slice(0, LINE_CHARACTERS));
  }
  return joined;
}

type Pair = readonly [label: string, value: string];

/** The `Name: value` lines of some blocks, and the names and values in their tables. */
export function pairsIn(blocks: readonly Block[]): Pair[] {
  return blocks.flatMap((block, index): Pair[] => {
    if (block.type === 'code') return [];
    if (block.row) return pairsInRow(block.row, blocks[index - 1]?.row?.columns !== block.row.columns);
    const lines = unwrapped(block.lines).flatMap((line) => line.replace(NEXT_ON_LINE, '\n').split('\n'));
    return lines.flatMap((line, at): Pair[] => {
      if (line.startsWith('|')) {
        const [label = '', value] = line.split('|').slice(1).filter(Boolean);
        return [[label, value ?? (lines[at + 1] ?? blocks[index + 1]?.lines[0] ?? '').replace(/^\|/, '')]];
      }
      const pair = pairOn(line);
      if (!pair || !(LONG_FIELD.test(nameOf(pair[0])) || pair[1] === '')) return pair ? [pair] : [];
      const own = [pair[1], ...untilLabel(lines.slice(at + 1, at + FIELD_LINES))].join('\n').trim();
      const goesOn = (own === '' || own.endsWith(':')) && !lines.slice(at + 1, at + FIELD_LINES).some(pairOn);
      const below = goesOn ? textOf(valueBelow(blocks.slice(index + 1, index + FIELD_LINES), block)) : '';
      return [[pair[0], `${own}\n${below}`]];
    });
  });
}

function pairOn(line: string): Pair | undefined {
  const bold = BOLD_LABEL.exec(line);
  const [, label, value = ''] = LABELLED.exec(line.trim()) ?? [];
  if (bold)
    return LONG_FIELD.test(nameOf(bold[1] ?? bold[2] ?? ''))
      ? [bold[1] ?? bold[2] ?? '', bold[3]?.trim() ?? '']
      : undefined;
  // In "**Status: Accepted**", the value holds the end of the label's emphasis.
  const isUnbalanced = value.split('**').length % 2 === 0;
  return label ? [label, (isUnbalanced ? value.replace('**', '') : value).trim()] : undefined;
}

function untilLabel(lines: readonly string[]): readonly string[] {
  const next = lines.findIndex(pairOn);
  return next < 0 ? lines : lines.slice(0, next);
}

/** The paragraph or the list that follows a label with nothing after it. */
function valueBelow(blocks: readonly Block[], label: Block): readonly Block[] {
  const isOwn = ({ type, indent, lines }: Block, index: number): boolean =>
    type === 'item' ? label.type !== 'item' || indent > label.indent : index === 0 && !pairOn(lines[0] ?? '');
  const end = blocks.findIndex((block, index) => !isOwn(block, index));
  return end < 0 ? blocks : blocks.slice(0, end);
}

/** Names stand either in the first column, or in the header above one row of values. */
function pairsInRow({ columns, cells }: NonNullable<Block['row']>, isFirst: boolean): Pair[] {
  const named = columns.filter((name) => /^(?:status|date|deciders|authors?)$/.test(nameOf(name)) && !/\d/.test(name));
  if (columns.length > 2 || named.length === 2)
    return isFirst ? columns.map((name, at) => [name, cells[at] ?? '']) : [];
  return (isFirst ? [columns, cells] : [cells]).map(([label = '', value = '']) => [label, value]);
}
