import { LIMITS } from '../../shared/limits.ts';
import type { Content } from './document.ts';
import { type Block, type Outline, type Part, sectionsOf } from './markdown.ts';
import { readRules } from './rules.ts';
import { plain, shortened } from './text.ts';

const WHY = /^why: ?/i;

/** A file of Claude Code's auto memory: one memory under a header, or free notes that read like rules. */
export function readNotes(outline: Outline): Content {
  const { fields, parts } = outline;
  if (!fields.has('description')) {
    const own = parts.map((part) => ({ ...part, blocks: part.blocks.filter((block) => !isIndexEntry(block)) }));
    return readRules({ fields, parts: own });
  }
  const { sections, sectionOf } = sectionsOf(outline);
  const paragraphs = parts
    .flatMap(({ blocks }) => blocks)
    .flatMap(({ type, lines }) =>
      type === 'code' || type === 'example'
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
  const section = sectionOf(parts.find(({ hasBody }) => hasBody) ?? (parts[0] as Part));
  const reason = why ? shortened(why, LIMITS.factText) : undefined;
  return { sections, facts: text ? [{ text, section, kind: typeof kind === 'string' ? kind : 'fact', reason }] : [] };
}

/** MEMORY.md lists the other files, each with a summary of what it says itself. */
function isIndexEntry({ type, lines: [first = ''] }: Block): boolean {
  return type === 'item' && /^\[[^\]]*\]\([^)]*\.md\)/.test(first);
}
