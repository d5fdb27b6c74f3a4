import { count } from '../../core/view/lines.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Content, DocumentFact } from './document.ts';
import { type Block, type Outline, type Part, sectionsOf } from './markdown.ts';
import { EXAMPLE_LABEL, type NonRule, whyNoRule, withdrawsSection } from './non-rules.ts';
import { partsOf, plain, shortened } from './text.ts';

const HEADING_LEVELS = 2;
const LABEL_CHARACTERS = 200;
const CONTEXT_CHARACTERS = 600;

const CONTENTS = /^(?:table of )?contents$|^toc$/i;
/** Headings that name the file, or say no more than that rules follow. */
const EMPTY_HEADING =
  /\.mdc?\b|^(?:(?:the|project|repo|repository|general|important|ai|agents?|claude|code|cursor|copilot|github|development|rules?|guidelines?|guide|instructions?|notes?|memory|overview)\b ?)+$/i;
const FORBIDS = /\b(?:not to do|do not|don'?ts?|never|avoid)(?: do)?(?: this| these)?$/i;
const ABOUT_THE_FILE = /^this (?:file|document) (?:provides|contains|gives|describes)\b/i;
/** A link, or an import, with at most a few words that point to it. */
const POINTER = /^(?:\[[^\]]*\]\([^)]*\)|(?:(?:see|read)(?: also)? )?@\S+)\.?$|^\[[^\]]*\]\(#/i;

/** Each rule of an agent's rule file, with the headings and lead-ins that it needs to stand alone. */
export function readRules(outline: Outline, folder?: string): Content {
  const { sections, sectionOf } = sectionsOf(outline);
  const reach = reachOf(outline.fields, folder);
  const titles = outline.parts.filter(({ level }) => level === 1);
  const withdrawn = new Set(outline.parts.filter(withdrawsSection));
  const facts: DocumentFact[] = [];
  const leftOut = new Map<NonRule, number>();
  const leave = (kind: NonRule): unknown => leftOut.set(kind, (leftOut.get(kind) ?? 0) + 1);
  let above: Part[] = [];
  for (const part of outline.parts) {
    above = [...above.filter(({ level }) => level < part.level), part];
    if (above.some(({ heading }) => CONTENTS.test(heading))) continue;
    const headings = above
      .filter((other) => other === part || titles.length > 1 || other !== titles[0])
      .map(({ heading }) => labelOf(heading))
      .filter((heading) => heading !== '' && !EMPTY_HEADING.test(heading));
    for (const { type } of part.blocks) if (type === 'example') leave('example');
    for (const { leads, text, block } of rulesIn(part.blocks)) {
      const isWithdrawn = above.some((other) => withdrawn.has(other));
      const why = isWithdrawn ? 'withdrawn rule' : whyNoRule(text, block, [...headings, ...leads, block.summary ?? '']);
      if (why) {
        leave(why);
        continue;
      }
      const labels = [...reach, ...headings.slice(-HEADING_LEVELS), ...leads];
      const context = shortened(labels.join(' > '), CONTEXT_CHARACTERS);
      const section = sectionOf(part, block.lines[0]);
      for (const piece of partsOf(text, LIMITS.factText - CONTEXT_CHARACTERS - 2)) {
        facts.push({
          text: context ? `${context}: ${piece.trim()}` : piece.trim(),
          section,
          kind: 'rule',
          context: context || undefined,
        });
      }
    }
  }
  return { sections, facts, leftOut: [...leftOut].map(([kind, number]) => count(number, kind)) };
}

/** The files that the rules are limited to. */
function reachOf(fields: Outline['fields'], folder: string | undefined): string[] {
  const globs = fields.get('globs') ?? fields.get('paths') ?? fields.get('applyto');
  const limited = globs && !/^[*/]+$/.test(globs) && fields.get('alwaysapply')?.toLowerCase() !== 'true';
  return [...(folder ? [`In ${folder}/`] : []), ...(limited ? [`For ${globs}`] : [])];
}

function labelOf(text: string): string {
  const words = text.replace(/^[^\p{L}\p{N}`.@/✅❌]+/u, '').replace(/^\d{1,2}(?:\.\d{1,2}){0,3}[.)] /, '');
  return shortened(words.replace(/ ?:$/, ''), LABEL_CHARACTERS);
}

interface Rule {
  readonly leads: readonly string[];
  readonly text: string;
  readonly block: Block;
}

interface Parent {
  readonly indent: number;
  readonly text: string;
  /** A paragraph inside an item, which introduces only the list that follows it. */
  readonly isLead?: boolean;
}

function* rulesIn(written: readonly Block[]): Generator<Rule> {
  const blocks = written.flatMap((block, index) =>
    withBoldLinesApart(asHeading(block, written[index - 1], written[index + 1]), written[index + 1]),
  );
  /** A line in bold that serves as a heading, the sentence that introduces a list, and the items around this one. */
  let [label, lead, parents]: [string[], string[], Parent[]] = [[], [], []];
  /** Set where the label is only about the list below it. */
  let labelEndsWithList = false;
  for (const [index, block] of blocks.entries()) {
    if (block.type === 'code' || block.type === 'example') continue;
    const [raw, next] = [block.lines.join(' '), blocks[index + 1]];
    parents = parents.filter(({ indent }) => indent < block.indent).slice(-HEADING_LEVELS - 1);
    const isProse = block.type === 'paragraph';
    if (isProse && parents.at(-1)?.isLead) parents.pop();
    let subject: string | undefined;
    if (isProse && parents.length === 0) {
      // A lead-in such as "Wrong:" is also about the one paragraph below it.
      const followsLead = blocks[index - 1]?.lines.at(-1)?.endsWith(':');
      if (!followsLead || !(EXAMPLE_LABEL.test(lead[0] ?? '') || FORBIDS.test(lead[0] ?? ''))) lead = [];
      if (isLabel(raw) && next) {
        [label, labelEndsWithList] = [[labelOf(plain(raw.replace(/^__(.+)__/, '$1')))], false];
        continue;
      }
      subject = next?.type === 'item' && !raw.endsWith(':') ? subjectOf(raw) : undefined;
      if (subject || labelEndsWithList) label = [];
    }
    const leads = [...(block.tag ? [block.tag] : []), ...label, ...lead, ...parents.map(({ text }) => text)];
    if (subject) [label, labelEndsWithList] = [[subject], true];
    const texts = POINTER.test(raw) ? [] : isProse ? statementsIn(block.lines) : [plain(raw)];
    const last = texts.at(-1) ?? '';
    const hasChildren = block.type === 'item' && next?.type === 'item' && next.indent > block.indent;
    if (block.type === 'item') parents.push({ indent: block.indent, text: labelOf(last) });

    if (last.endsWith(':') || (hasChildren && (isLabel(raw) || last.split(' ').length < 3))) {
      texts.pop();
      const [command, ...more] = next?.type === 'code' ? next.lines.filter(Boolean) : [];
      const introduces = isProse && next?.type !== 'code' && next?.type !== 'example';
      if (command && more.length === 0) texts.push(`${last} \`${command}\``);
      else if (introduces && parents.length > 0)
        parents.push({ indent: block.indent - 1, text: labelOf(last), isLead: true });
      else if (introduces) lead = [labelOf(last)];
      else if (last.split(' ').length > 7) texts.push(`${last.slice(0, -1)}.`);
    }
    for (const text of texts) if (/\p{L}/u.test(text) && !ABOUT_THE_FILE.test(text)) yield { leads, text, block };
  }
}

/** "1. **Staging**" above bullets that are not indented is their heading. So is a bold line with more marks around it. */
function asHeading(block: Block, previous: Block | undefined, next: Block | undefined): Block {
  const [first = '', ...rest] = block.lines;
  if (next?.type !== 'item' || rest.length > 0 || block.type === 'code') return block;
  const line = first
    .replace(/^\*\*\*([^*]+)\*\*\*/, '**$1**')
    .replace(/^(?![✅❌])\p{Extended_Pictographic}\uFE0F? (?=\*\*)/u, '');
  const headsList =
    block.type === 'paragraph' ||
    (block.isNumbered && !previous?.isNumbered && !next.isNumbered && next.indent === block.indent);
  return headsList && (isLabel(line) || subjectOf(line)) ? { ...block, type: 'paragraph', lines: [line] } : block;
}

/** A bold line is a heading even where no blank line sets it off from the paragraph around it. */
function withBoldLinesApart(block: Block, next: Block | undefined): Block[] {
  if (block.type !== 'paragraph') return [block];
  const runs: string[][] = [[]];
  for (const [index, line] of block.lines.entries()) {
    const [before, after] = [block.lines[index - 1], block.lines[index + 1]];
    const standsAlone = (before === undefined || /[.!`*]$/.test(before)) && !/^\p{Ll}/u.test(after ?? '');
    const isHeading = isLabel(line) && !/:(?:\*\*)?$/.test(line);
    const headsList = after === undefined && next?.type === 'item' && (isLabel(line) || subjectOf(line));
    if (standsAlone && (isHeading || headsList)) runs.push([line], []);
    else runs.at(-1)?.push(line);
  }
  return runs.filter((lines) => lines.length > 0).map((lines) => ({ ...block, lines }));
}

/** The name in a line such as "**Manual** (`manual.go`) - the default". A call for attention names nothing. */
function subjectOf(raw: string): string | undefined {
  const name = /^\*\*([^*]{1,80}?)(?::\*\*|\*\*(?=:| ?[-–—(`[]| (?:is|are) |(?: [\w-]+){1,2}$))/.exec(raw)?.[1];
  const isAlert = /^\W*(?:important|critical|note|warning|caution|tip|remember|rule)\b/i.test(name ?? '');
  return name && !isAlert && isLabel(`**${name}**`) ? labelOf(plain(name)) : undefined;
}

/** A few words in bold, unless they give an order themselves. */
function isLabel(raw: string): boolean {
  const words = /^\*\*([^*]{1,80})\*\*(:?)$/.exec(raw) ?? /^__([^_]{1,80})__(:?)$/.exec(raw);
  if (!words) return false;
  const text = `${words[1]}${words[2]}`;
  return text.endsWith(':') || !/[.!]$|\b(?:never|always|must|not|don't|no|only|use|avoid|run)\b/i.test(text);
}

const WRAPPED_FROM = 65;
const WRAPPED_TO = 125;

const UNFINISHED = /(?:[,;(]|\b(?:a|an|the|and|or|of|in|on|to|for|with|by|from|as|is|are|use|using|than))$/i;
const SENTENCE_END = /(?<=[\p{L}\p{N})`"'][.!?]) (?=[\p{Lu}])/u;
const ABBREVIATION = /\b(?:e\.g|i\.e|vs|etc|cf|incl|Mr|Ms|Dr)\.$/i;
/** These lean on the sentence before them. */
const REFERS_BACK =
  /^(?:It|Its|This|That|They|These|Those|Then|Otherwise|Instead|However|But|So|If (?:so|not)|For example|Except|Unless)\b|\b(?:it|them|instead|there)\b[.!]?$/;

/** A paragraph's statements: its sentences, or its lines where it is a list without bullets. */
function statementsIn(lines: readonly string[]): string[] {
  const runs: string[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index > 0 && !startsAnew(lines[index - 1] as string, line)) runs.at(-1)?.push(line);
    else runs.push([line]);
  }
  const statements: string[][] = [];
  for (const sentence of runs.flatMap((run) => plain(run.join(' ')).split(SENTENCE_END))) {
    const before = statements.at(-1)?.at(-1);
    const continues = before !== undefined && (ABBREVIATION.test(before) || before.endsWith(':'));
    if (continues || (before !== undefined && REFERS_BACK.test(sentence))) statements.at(-1)?.push(sentence);
    else statements.push([sentence]);
  }
  return statements.map((sentences) => sentences.join(' '));
}

function startsAnew(before: string, line: string): boolean {
  const mayBeWrapped = before.length >= WRAPPED_FROM && before.length <= WRAPPED_TO;
  const opens = /^(?:Always|Never|Do|Don't|Use|Avoid|Prefer|When|If)\b|^\*\*/.test(line);
  return /^(?:\*\*)?\p{Lu}/u.test(line) && !UNFINISHED.test(before.slice(-20)) && (opens || !mayBeWrapped);
}
