import type { Line } from './markdown.ts';

export interface Block {
  readonly type: 'paragraph' | 'item' | 'row' | 'code';
  readonly indent: number;
  readonly lines: string[];
}

const COLUMN_CHARACTERS = 100;

const ITEM = /^(?:[-*+•–]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?/;
const DIVIDER = /^[-=*_|:+ ]+$/;
const TAG_ALONE = /^<\/?[\w-]+(?: [^<>]*)?>$|^<summary>|^\[[^\]]+\]: \S+$|^:::|^\[!\w+\]$/;

/** The paragraphs, list items, table rows and code under one heading. A row comes with its columns' names. */
export function blocksOf(lines: readonly Line[]): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let columns: string[] | undefined;
  const begin = (type: Block['type'], indent: number, first: string[]): Block => {
    blocks.push({ type, indent, lines: first });
    return blocks.at(-1) as Block;
  };
  for (const [index, { text: raw, type }] of lines.entries()) {
    const unquoted = raw.replace(/^ {0,3}(?:> ?){1,5}/, '').replaceAll('\t', '    ');
    const text = unquoted.trim();
    const indent = unquoted.length - unquoted.trimStart().length;
    if (!text.includes('|')) columns = undefined;
    if (type === 'fence') open = open?.type === 'code' ? undefined : begin('code', indent, []);
    else if (type === 'code') open?.lines.push(text);
    else if (text === '' || DIVIDER.test(text) || TAG_ALONE.test(text)) open = undefined;
    else if (columns) begin('row', 0, [rowOf(columns, cellsOf(text))]);
    else if (text.includes('|') && isTableRule(lines[index + 1]?.text ?? ''))
      columns = cellsOf(text).map((name) => name.slice(0, COLUMN_CHARACTERS));
    else if (!open && indent >= 4 && !isInList(blocks.at(-1)) && !ITEM.test(text)) begin('code', indent, [text]);
    else if (ITEM.test(text)) open = begin('item', indent, [text.replace(ITEM, '')]);
    else if (open) open.lines.push(text);
    else open = begin('paragraph', indent, [text]);
  }
  return blocks;
}

function isInList(block: Block | undefined): boolean {
  return block?.type === 'item' || (block?.type === 'paragraph' && block.indent > 0);
}

export function isTableRule(line: string): boolean {
  return DIVIDER.test(line) && line.includes('|') && line.includes('-');
}

export function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}

function rowOf(columns: readonly string[], cells: readonly string[]): string {
  return cells.flatMap((cell, index) => (cell ? [columns[index], cell].filter(Boolean).join(': ') : [])).join('; ');
}
