import { cellsOf, isTableRule } from './blocks.ts';
import { fieldName } from './front-matter.ts';
import type { Outline, Part } from './markdown.ts';

const LINE_CHARACTERS = 2000;
const LABELLED = /^([\p{L}][\p{L} -]{1,30}):(?!\/\/)(.*)$/u;
/** From here on, "Status:" or "Date:" is more likely about something else. */
const BODY = /^(?:context|decision|considered|options|consequences|problem|background)/;

/** A heading's words without its number, as a field's name. */
export function nameOf({ heading }: Part): string {
  return fieldName(heading);
}

/** What a record says of itself, wherever it does: in front matter, `Name: value` lines, tables or short sections. */
export function fieldsOf({ fields: front, parts }: Outline): Map<string, string> {
  const fields = new Map(front);
  const note = (label: string, value: string): void => {
    if (value.trim() && !fields.has(fieldName(label))) fields.set(fieldName(label), value.trim());
  };
  let inBody = false;
  for (const [index, part] of parts.entries()) {
    const isTitle = index <= 1 && part.level <= 1;
    inBody ||= !isTitle && BODY.test(nameOf(part)) && !/^decision(?:date|makers|record)/.test(nameOf(part));
    const lines = part.lines.flatMap(({ type, text }) => (type === 'prose' ? text.slice(0, LINE_CHARACTERS) : []));
    if (!inBody || (part.level <= 2 && !LABELLED.test(part.heading))) note(part.heading, lines.slice(0, 20).join('\n'));
    if (inBody && !/^(?:status|metadata)$/.test(nameOf(part))) continue;
    const labelled = [part.heading, ...lines].map(bare);
    for (const [at, line] of labelled.entries()) {
      if (isTableRule(line)) continue;
      if (line.startsWith('|') || isTableRule(labelled[at + 1] ?? '')) {
        for (const [label, value] of pairsInTable(labelled, at)) note(label, value);
        continue;
      }
      for (const piece of line.split(/ [|·•] |<br ?\/?>/)) {
        const [, label, value = ''] = LABELLED.exec(piece.trim()) ?? [];
        if (label) note(label, value.trim() || (labelled.slice(at + 1, at + 3).find(Boolean) ?? ''));
      }
    }
  }
  return fields;
}

/** A line without its bullet, icon and emphasis. */
function bare(line: string): string {
  if (isTableRule(line)) return line;
  return line
    .replace(/\*+|(?<![\p{L}\p{N}])_+|(?<!_)_+(?![\p{L}\p{N}_])/gu, '')
    .replace(/^[^\p{L}\p{N}|[~]+/u, '')
    .trim();
}

/** Names stand either in the first column, or in the header above one row of values. */
function pairsInTable(lines: readonly string[], at: number): [string, string][] {
  const cells = cellsOf(lines[at] as string);
  const isHeader = isTableRule(lines[at + 1] ?? '');
  const named = cells.filter((cell) => /^(?:status|date|deciders|authors?)$/.test(fieldName(cell)) && !/\d/.test(cell));
  if (!isHeader || (cells.length === 2 && named.length < 2)) return [[cells[0] ?? '', cells[1] ?? '']];
  const values = cellsOf(lines[at + 2] ?? '');
  return cells.map((cell, column) => [cell, values[column] ?? '']);
}
