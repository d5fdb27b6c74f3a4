import { LIMITS } from '../../shared/limits.ts';
import { blocksOf } from './blocks.ts';
import type { Content } from './document.ts';
import { type Outline, type Part, sectionsOf } from './markdown.ts';
import { readRules } from './rules.ts';
import { plain, shortened } from './text.ts';

const WHY = /^why: ?/i;
/** MEMORY.md lists the other files, each with a summary of what it says itself. */
const INDEX_ENTRY = /^\s{0,8}[-*] \[[^\]]*\]\([^)]*\.md\)/;

/** A file of Claude Code's auto memory: one memory under a header, or free notes that read like rules. */
export function readNotes(outline: Outline): Content {
  const { fields, parts } = outline;
  if (!fields.has('description')) {
    const own = parts.map((part) => ({ ...part, lines: part.lines.filter(({ text }) => !INDEX_ENTRY.test(text)) }));
    return readRules({ fields, parts: own });
  }
  const { sections, sectionOf } = sectionsOf(outline);
  const paragraphs = parts
    .flatMap(({ lines }) => blocksOf(lines))
    .flatMap(({ type, lines }) =>
      type === 'code'
        ? []
        : lines
            .join('\n')
            .split(/\n(?=\*\*)/)
            .map(plain),
    );
  const [first = ''] = paragraphs;
  const isWhole = first.includes(' ') && !first.endsWith(':') && !WHY.test(first);
  const text = shortened(isWhole ? first : plain(fields.get('description') as string), LIMITS.factText);
  const why = paragraphs.find((paragraph) => WHY.test(paragraph))?.replace(WHY, '');
  const kind = ({ feedback: 'rule', user: 'preference' } as const)[fields.get('type') as 'feedback' | 'user'];
  const section = sectionOf(parts.find(({ lines }) => lines.some((line) => line.text !== '')) ?? (parts[0] as Part));
  const reason = why ? shortened(why, LIMITS.factText) : undefined;
  return { sections, facts: text ? [{ text, section, kind: typeof kind === 'string' ? kind : 'fact', reason }] : [] };
}
