import { LIMITS } from '../../shared/limits.ts';
import { type Block, blocksOf } from './blocks.ts';
import type { Content, DocumentFact } from './document.ts';
import { type Outline, type Part, sectionsOf } from './markdown.ts';
import { statementsIn } from './statements.ts';
import { partsOf, plain, shortened } from './text.ts';

const HEADING_LEVELS = 2;
const LABEL_CHARACTERS = 200;
const CONTEXT_CHARACTERS = 600;

const CONTENTS = /^(?:table of )?contents$|^toc$/i;
/** Headings that name the file, or say no more than that rules follow. */
const EMPTY_HEADING =
  /\.mdc?\b|^(?:(?:the|project|repo|repository|general|important|ai|agents?|claude|code|cursor|copilot|github|development|rules?|guidelines?|guide|instructions?|notes?|memory|overview)\b ?)+$/i;
const ABOUT_THE_FILE = /^this (?:file|document) (?:provides|contains|gives|describes)\b/i;
/** A link, or an import, with at most a few words that point to it. */
const POINTER = /^(?:\[[^\]]*\]\([^)]*\)|(?:(?:see|read)(?: also)? )?@\S+)\.?$|^\[[^\]]*\]\(#/i;

/** Each rule of an agent's rule file, with the headings and lead-ins that it needs to stand alone. */
export function readRules(outline: Outline, folder?: string): Content {
  const { sections, sectionOf } = sectionsOf(outline);
  const reach = reachOf(outline.fields, folder);
  const titles = outline.parts.filter(({ level }) => level === 1);
  const facts: DocumentFact[] = [];
  let above: Part[] = [];
  for (const part of outline.parts) {
    above = [...above.filter(({ level }) => level < part.level), part];
    if (above.some(({ heading }) => CONTENTS.test(heading))) continue;
    const headings = above
      .filter((other) => other === part || titles.length > 1 || other !== titles[0])
      .map(({ heading }) => labelOf(heading))
      .filter((heading) => heading !== '' && !EMPTY_HEADING.test(heading))
      .slice(-HEADING_LEVELS);
    for (const { leads, text, block } of rulesIn(blocksOf(part.lines))) {
      const context = shortened([...reach, ...headings, ...leads].join(' > '), CONTEXT_CHARACTERS);
      const section = sectionOf(part, block.lines[0]);
      for (const piece of partsOf(text, LIMITS.factText - CONTEXT_CHARACTERS - 2)) {
        facts.push({ text: context ? `${context}: ${piece.trim()}` : piece.trim(), section, kind: 'rule' });
      }
    }
  }
  return { sections, facts };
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

function* rulesIn(blocks: readonly Block[]): Generator<Rule> {
  /** A line in bold that serves as a heading, the sentence that introduces a list, and the items around this one. */
  let [label, lead, parents]: [string[], string[], { indent: number; text: string }[]] = [[], [], []];
  for (const [index, block] of blocks.entries()) {
    if (block.type === 'code') continue;
    const [raw, next] = [block.lines.join(' '), blocks[index + 1]];
    parents = parents.filter(({ indent }) => indent < block.indent).slice(-HEADING_LEVELS - 1);
    const isProse = block.type === 'paragraph';
    if (isProse && parents.length === 0) {
      lead = [];
      if (isLabel(raw) && next) {
        label = [labelOf(plain(raw))];
        continue;
      }
    }
    const leads = [...label, ...lead, ...parents.map(({ text }) => text)];
    const texts = POINTER.test(raw) ? [] : isProse ? statementsIn(block.lines) : [plain(raw)];
    const last = texts.at(-1) ?? '';
    const hasChildren = block.type === 'item' && next?.type === 'item' && next.indent > block.indent;
    if (block.type === 'item') parents.push({ indent: block.indent, text: labelOf(last) });

    if (last.endsWith(':') || (hasChildren && (isLabel(raw) || last.split(' ').length < 3))) {
      texts.pop();
      const [command, ...more] = next?.type === 'code' ? next.lines.filter(Boolean) : [];
      if (command && more.length === 0) texts.push(`${last} \`${command}\``);
      else if (isProse && next?.type !== 'code') lead = [labelOf(last)];
      else if (last.split(' ').length > 7) texts.push(`${last.slice(0, -1)}.`);
    }
    for (const text of texts) if (/\p{L}/u.test(text) && !ABOUT_THE_FILE.test(text)) yield { leads, text, block };
  }
}

/** A few words in bold, unless they give an order themselves. */
function isLabel(raw: string): boolean {
  const words = /^\*\*([^*]{1,80})\*\*(:?)$/.exec(raw);
  if (!words) return false;
  const text = `${words[1]}${words[2]}`;
  return text.endsWith(':') || !/[.!]$|\b(?:never|always|must|not|don't|no|only|use|avoid|run)\b/i.test(text);
}
