import markdownIt, { type StateBlock, type Token } from 'markdown-it';
import { asMarkdown } from './dialects.ts';
import { frontMatterOf } from './front-matter.ts';
import { partsOf, plain } from './text.ts';

/** Short enough that a search hit is about one thing. */
const SECTION_CHARACTERS = 6000;
const HEADING_CHARACTERS = 500;
const COLUMN_CHARACTERS = 100;

export interface Block {
  /** An `example` is what stands in a tag such as `<bad-example>`. */
  readonly type: 'paragraph' | 'item' | 'row' | 'code' | 'example';
  /** As written, since people nest lists by less than CommonMark asks for. */
  readonly indent: number;
  /** Without bullets, quote marks and comments. A row is one line, with its columns' names. */
  readonly lines: readonly string[];
  /** The `<summary>` of the `<details>` that it stands in. */
  readonly summary?: string;
  /** The tag that it stands in, if that turns its sense round, as `<avoid>` and `<deprecated>` do. */
  readonly tag?: string;
  readonly isNumbered?: boolean;
  readonly checkbox?: 'open' | 'ticked';
  readonly row?: { readonly columns: readonly string[]; readonly cells: readonly string[] };
}

/** A heading and what stands under it, up to the next heading of any level. */
export interface Part {
  /** 0 for what comes before the first heading. */
  readonly level: number;
  readonly heading: string;
  readonly blocks: readonly Block[];
  readonly verbatim: readonly string[];
  /** False if only comments stand under the heading. */
  readonly hasBody: boolean;
}

export interface Outline {
  /** The front matter. */
  readonly fields: ReadonlyMap<string, string>;
  readonly parts: readonly Part[];
}

const BULLET = /^(?:[-*+]|\d{1,3}[.)])[ \t]+/;
const FENCE = /^(?:[-*+] )?`{3,}[^`]*$/;
const TABLE_RULE = /^\|[ :]*-[-| :]*$/;
const CHECKBOX = /^(?:\[[ xX]?\]|[☐☑☒]) /;
const COMMENT = /(?<!`)<!--[\s\S]*?(?:-->|$)/g;
const EXAMPLE =
  /^<((?:[\w-]{1,30}[-_])?(?:examples?|templates?|anti[-_]?patterns?)(?:[-_][\w-]{1,40})?|good|(?:bad|wrong|incorrect)(?:[-_][\w-]{1,40})?)(?: [^<>]*)?>/i;
const INLINE_EXAMPLE = /(?<!`)<((?:bad|wrong|incorrect)[\w-]{0,40})>.{0,1000}?<\/\1>/gis;
const TURNING_TAG =
  /^<(\/?)(avoid|never|don'?ts?|do[-_]not|forbidden|prohibited|(?:deprecated|obsolete|archived|outdated)(?:[-_]rules)?|todos?)>$/i;
/** Lines that say nothing: a lone tag, a link's definition, an admonition's mark, a hand-drawn rule. */
const MARKUP =
  /^<\/?[\w-]+(?: [^<>]*)?>$|^(?:<details> ?)?<summary>|^\[[^\]]+\]: \S+$|^:::|^\[!\w+\]$|^[=_+:][-=*_|:+ ]*$/;

// Only blocks are parsed. Agents read the Markdown inside tags, so CommonMark's HTML blocks give way to `skipMarkup`.
const parser = markdownIt().disable(['inline', 'reference']);
parser.block.ruler.at('html_block', skipMarkup, { alt: ['paragraph', 'blockquote'] });

/** The structure of a document. Its path tells reStructuredText and AsciiDoc from Markdown. */
export function outlineOf(text: string, path = ''): Outline {
  const written = text.split('\n');
  const { fields, length } = frontMatterOf(written);
  const lines = asMarkdown(
    written.map((line, index) => (index < length ? '' : line)),
    path,
  );
  const drafts = [{ level: 0, heading: '', blocks: [] as Block[], hasBody: false, start: 0 }];
  const tokens = parser.parse(lines.join('\n'), { unclosed: new Set() });
  let summary: string | undefined;
  let tag: string | undefined;
  for (const [index, token] of tokens.entries()) {
    const markup = token.type === 'markup' ? (lines[token.map?.[0] ?? 0] ?? '') : '';
    if (markup.includes('<summary>')) summary = plain(markup.slice(0, HEADING_CHARACTERS).replace(/<[^<>]*>/g, ''));
    if (markup.includes('</details>')) summary = undefined;
    const [, closes, name] = TURNING_TAG.exec(markup.trim()) ?? [];
    if (name) tag = closes ? undefined : name.replace(/[-_]/, ' ');
    const current = drafts.at(-1) as (typeof drafts)[number];
    if (isHeading(token, tokens[index + 1], lines)) {
      const heading = plain(withoutComments(tokens[index + 1]?.content ?? '').slice(0, HEADING_CHARACTERS));
      drafts.push({ level: Number(token.tag[1]), heading, blocks: [], hasBody: false, start: token.map?.[0] ?? 0 });
    } else if (token.nesting >= 0 && token.type !== 'inline' && token.type !== 'comment') {
      current.hasBody = true;
      const [blocks, last] = [blocksAt(tokens, index, lines), current.blocks.at(-1)];
      if (last?.type === 'item' && blocks[0] && continuesItem(tokens, index, lines)) {
        current.blocks.pop();
        blocks[0] = { ...last, lines: [...last.lines, ...blocks[0].lines] };
      }
      if (token.type === 'paragraph_open' && tokens[index - 1]?.info && blocks[0])
        blocks[0] = { ...blocks[0], isNumbered: true };
      for (const block of blocks) current.blocks.push((summary ?? tag) ? { ...block, summary, tag } : block);
    }
  }
  const parts = drafts.map(({ start, ...part }, index) => ({
    ...part,
    verbatim: written.slice(start, drafts[index + 1]?.start),
  }));
  return { fields, parts };
}

/** CommonMark takes any paragraph above `---` for a heading, where people mean a sentence and a dividing line. */
function isHeading({ type, markup, level, map }: Token, inline: Token | undefined, source: readonly string[]): boolean {
  if (type !== 'heading_open') return false;
  if (markup.startsWith('#')) return /^ *#/.test(source[map?.[0] ?? 0] ?? '');
  return level === 0 && /^[\p{L}\p{N}][^\n]*(?<![.!])$/u.test(inline?.content ?? '');
}

export function withoutComments(text: string): string {
  return text.replace(COMMENT, '');
}

/** The blocks that open at a token. */
function blocksAt(tokens: readonly Token[], index: number, source: readonly string[]): Block[] {
  const { type, content, map } = tokens[index] as Token;
  const [start = 0] = map ?? [];
  const indent = indentOf(source[start] ?? '');
  const code = (text: string): Block => ({ type: 'code', indent, lines: text.split('\n').map((line) => line.trim()) });
  const indentAt = (offset: number): number => indentOf(source[start + offset] ?? '');
  if (type === 'example') return [{ type, indent, lines: [] }];
  if (type === 'table_open') return rowsAt(tokens, index);
  if (type === 'fence') return [code(content.replace(/\n$/, ''))];
  if (type === 'code_block') {
    // A list or a fence that is indented for no reason is still one.
    const isMarked = BULLET.test(content.trimStart()) || content.split('\n').some((line) => FENCE.test(line.trim()));
    return isMarked ? proseOf(content.split('\n'), false, indentAt) : content.trimEnd().split('\n\n').map(code);
  }
  if (type !== 'paragraph_open' && type !== 'heading_open') return [];
  const lines = withoutComments(tokens[index + 1]?.content ?? '')
    .replace(INLINE_EXAMPLE, '')
    .split('\n');
  return proseOf(lines, tokens[index - 1]?.type === 'list_item_open', indentAt);
}

/** A quote straight below an item, such as its reason, belongs to the item. */
function continuesItem(tokens: readonly Token[], index: number, source: readonly string[]): boolean {
  const above = source[(tokens[index]?.map?.[0] ?? 0) - 1] ?? '';
  const isQuote = tokens[index]?.type === 'paragraph_open' && tokens[index - 1]?.type === 'blockquote_open';
  return isQuote && tokens[index - 2]?.type !== 'list_item_open' && above.trim() !== '';
}

/** One of CommonMark's paragraphs, split where a person sees an item, a fence, or a bold line after a list. */
function proseOf(lines: readonly string[], isItem: boolean, indentAt: (offset: number) => number): Block[] {
  const blocks: (Block & { lines: string[] })[] = [];
  let inFence = false;
  for (const [offset, line] of lines.entries()) {
    const [text, open, indent] = [line.trim(), blocks.at(-1), indentAt(offset)];
    if (text === '') continue;
    if (FENCE.test(text)) {
      inFence = !inFence;
      if (inFence) blocks.push({ type: 'code', indent, lines: [] });
    } else if (inFence) open?.lines.push(text);
    else if ((isItem && !open) || BULLET.test(text)) {
      const words = isItem && !open ? text : text.replace(BULLET, '');
      const mark = CHECKBOX.exec(words)?.[0];
      const checkbox = mark === undefined ? undefined : /[x☑☒]/i.test(mark) ? 'ticked' : 'open';
      blocks.push({ type: 'item', indent, lines: [words.replace(CHECKBOX, '')], checkbox });
    } else if (!open || open.type === 'code' || (open.type === 'item' && indent === 0 && text.startsWith('**'))) {
      blocks.push({ type: 'paragraph', indent, lines: [text] });
    } else open.lines.push(text);
  }
  return blocks;
}

function indentOf(line: string): number {
  return /^[ \t]*/.exec(line.replace(/^ {0,3}(?:> ?){1,5}/, ''))?.[0].replaceAll('\t', '    ').length ?? 0;
}

function rowsAt(tokens: readonly Token[], start: number): Block[] {
  const rows: string[][] = [];
  for (let index = start; index < tokens.length && tokens[index]?.type !== 'table_close'; index++) {
    const { type, content } = tokens[index] as Token;
    if (type === 'tr_open') rows.push([]);
    if (type === 'inline') rows.at(-1)?.push(withoutComments(content).trim());
  }
  const columns = (rows[0] ?? []).map((name) => name.slice(0, COLUMN_CHARACTERS));
  return rows.slice(1).map((cells) => {
    const named = cells.flatMap((cell, index) => (cell ? [columns[index], cell].filter(Boolean).join(': ') : []));
    return { type: 'row', indent: 0, lines: [named.join('; ')], row: { columns, cells } };
  });
}

/** A block rule for markdown-it. It takes a comment or an example whole, and other markup a line at a time. */
function skipMarkup(state: StateBlock, start: number, end: number, isProbe: boolean): boolean {
  const lineAt = (line: number): string => state.src.slice(state.bMarks[line], state.eMarks[line]).trim();
  const first = lineAt(start);
  // CommonMark would take a table straight below an item for more of its words.
  if (isProbe && first.includes('|') && start + 1 < end && TABLE_RULE.test(lineAt(start + 1))) return true;
  const example = EXAMPLE.exec(first)?.[1];
  const isComment = first.startsWith('<!--') && withoutComments(first).trim() === '';
  if (!example && !isComment && !MARKUP.test(first)) return false;
  if (isProbe) return true;

  const closing = isComment ? '-->' : example && `</${example}>`;
  // An example that is never closed ends with its paragraph. Remembering that saves a search for each later one.
  const unclosed = state.env.unclosed as Set<string>;
  if (closing && !unclosed.has(closing) && !state.src.includes(closing, state.bMarks[start])) unclosed.add(closing);
  const endsAt = (line: number): boolean =>
    !closing || (example && unclosed.has(closing) ? state.isEmpty(line + 1) : lineAt(line).includes(closing));
  let last = start;
  while (last + 1 < end && !endsAt(last)) last++;
  state.line = last + 1;
  state.push(isComment ? 'comment' : example ? 'example' : 'markup', '', 0).map = [start, state.line];
  return true;
}

/** A part with the parts under it. */
export function withSubparts(parts: readonly Part[], top: Part, start = parts.indexOf(top)): Part[] {
  let end = start + 1;
  while (end < parts.length && (parts[end] as Part).level > top.level) end++;
  return parts.slice(start, end);
}

export interface Sections {
  readonly sections: string[];
  /** The index of the section in which a part next says these words. Ask in the order of the text. */
  sectionOf(part: Part, words?: string): number;
}

/** A heading with nothing under it goes with the next part, and a long part is cut. */
export function sectionsOf({ parts }: Outline): Sections {
  const sections: string[] = [];
  const spans = new Map<Part, [number, number]>();
  let carried = '';
  for (const part of parts) {
    const first = sections.length;
    carried += `${part.verbatim.join('\n')}\n`;
    if (part === parts.at(-1) || part.hasBody) {
      for (const text of partsOf(carried.trim(), SECTION_CHARACTERS)) if (text.trim()) sections.push(text.trim());
      carried = '';
    }
    spans.set(part, [first, sections.length]);
  }
  return {
    sections,
    sectionOf(part, words = ''): number {
      const [first, end] = spans.get(part) ?? [0, 0];
      const offset = sections.slice(first, Math.min(first + 2, end)).findIndex((section) => section.includes(words));
      const index = first + Math.max(offset, 0);
      spans.set(part, [index, end]);
      return Math.min(index, sections.length - 1);
    },
  };
}
