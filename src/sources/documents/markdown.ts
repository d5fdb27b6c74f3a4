import { frontMatterOf } from './front-matter.ts';
import { partsOf, plain } from './text.ts';

/** Short enough that a search hit is about one thing. */
const SECTION_CHARACTERS = 6000;

export interface Line {
  readonly text: string;
  /** `fence` opens or closes a block of `code`. */
  readonly type: 'prose' | 'code' | 'fence';
}

/** A heading and what stands under it, up to the next heading of any level. */
export interface Part {
  /** 0 for what comes before the first heading. */
  readonly level: number;
  readonly heading: string;
  /** Without comments. */
  readonly lines: Line[];
  readonly verbatim: string[];
}

export interface Outline {
  readonly fields: ReadonlyMap<string, string>;
  readonly parts: readonly Part[];
}

const FENCE = /^[ \t>]{0,40}(?:[-*+] )?(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6}|={1,6})[ \t](.*)$/;
const UNDERLINE = /^(?:={3,}|-{3,})$/;

export function outlineOf(text: string): Outline {
  const all = text.split('\n');
  const { fields, length } = frontMatterOf(all);
  let part: Part = { level: 0, heading: '', lines: [], verbatim: all.slice(0, length) };
  const parts = [part];
  const begin = (level: number, heading: string, verbatim: string[]): void => {
    part = { level, heading: plain(heading.slice(0, 500)).replace(/ #+$/, ''), lines: [], verbatim };
    parts.push(part);
  };
  let [fence, inComment] = ['', false];
  for (const raw of all.slice(length)) {
    const mark: string | undefined = inComment ? undefined : FENCE.exec(raw)?.[1];
    if (fence || mark) {
      const closes: boolean = fence !== '' && mark?.startsWith(fence) === true && raw.trimEnd().endsWith(mark);
      part.lines.push({ text: raw, type: closes || !fence ? 'fence' : 'code' });
      part.verbatim.push(raw);
      fence = closes ? '' : fence || (mark as string);
      continue;
    }
    let line: string;
    [line, inComment] = withoutComments(raw, inComment);
    const heading = HEADING.exec(line);
    if (heading) begin((heading[1] as string).length, heading[2] as string, []);
    else if (UNDERLINE.test(line) && endsInLoneLine(part.lines)) {
      begin(line.startsWith('=') ? 1 : 2, part.lines.pop()?.text ?? '', part.verbatim.splice(-1));
    } else part.lines.push({ text: line, type: 'prose' });
    part.verbatim.push(raw);
  }
  return { fields, parts };
}

function endsInLoneLine(lines: readonly Line[]): boolean {
  const [last, before] = [lines.at(-1), lines.at(-2)];
  const isTitle = last?.type === 'prose' && /^[\p{L}\p{N}]/u.test(last.text) && !/[.!]$/.test(last.text);
  return isTitle && !before?.text.trim();
}

function withoutComments(line: string, open: boolean): [string, boolean] {
  let [kept, inComment] = ['', open];
  for (const piece of line.split(/((?<!`)<!--|-->)/)) {
    if (piece === '<!--') inComment = true;
    else if (piece === '-->' && inComment) inComment = false;
    else if (!inComment) kept += piece;
  }
  return [kept.trimEnd(), inComment];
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
    if (part === parts.at(-1) || part.lines.some(({ text }) => text.trim() !== '')) {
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
