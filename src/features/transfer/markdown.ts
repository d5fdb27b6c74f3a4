import type { Fact } from '../../core/call/shapes.ts';
import { inline } from '../../core/view/lines.ts';
import { LIMITS } from '../../shared/limits.ts';
import { SURE } from '../../timeline/log.ts';
import { compareText } from '../../timeline/order.ts';

const HEADINGS: Record<Fact['kind'], string> = {
  rule: 'Rules',
  decision: 'Decisions',
  preference: 'Preferences',
  fact: 'Facts',
};

/** The shared, sure facts among these. The same facts always give the same text, so that a diff shows only changes. */
export function markdownOf(facts: readonly Fact[]): string {
  const projectOf = ({ project = '' }: Fact): string => project.toLowerCase();
  const sure = facts.filter(({ personal, confidence }) => !personal && confidence >= SURE);
  // A promoted fact still holds in its project, and is listed once.
  const everywhere = new Set(sure.flatMap(({ project, text }) => (project ? [] : text)));
  const shared = sure
    .filter(({ project, text }) => !project || !everywhere.has(text))
    .sort((a, b) => compareText(a.validFrom, b.validFrom) || compareText(a.id, b.id));
  const blocks = ['# What the team has decided'];
  for (const project of [...new Set(shared.map(projectOf))].sort()) {
    const own = shared.filter((fact) => projectOf(fact) === project);
    blocks.push(`## ${project ? escaped(own[0]?.project ?? project) : 'Everywhere'}`);
    for (const [kind, heading] of Object.entries(HEADINGS)) {
      const items = own.filter((fact) => fact.kind === kind).map(item);
      if (items.length > 0) blocks.push(`### ${heading}`, items.join('\n'));
    }
  }
  if (shared.length === 0) blocks.push('Nothing is recorded.');
  return `${blocks.join('\n\n')}\n`;
}

function item({ text, reason, validFrom, validTo, authors, basis, disputed }: Fact): string {
  const notes = [
    `since ${validFrom.slice(0, 10)}${validTo ? `, until ${validTo.slice(0, 10)}` : ''}`,
    escaped(authors.join(', ')),
    basis === 'inferred' && 'inferred by an agent',
    disputed && '**disputed**',
  ];
  return `- ${escaped(text)}${reason ? ` Why: ${escaped(reason)}` : ''} (${notes.filter(Boolean).join('; ')})`;
}

/** Code spans stay code. Anything else that Markdown or HTML would act on becomes plain text. */
export function escaped(text: string): string {
  const parts = inline(text, LIMITS.factText).split(/((?<![`\\])`[^`]+`(?!`))/);
  // An agent's rule file takes a word that starts with @ for a file to load.
  const plain = (part: string): string => part.replace(/[\\`*[\]<>&~|]|(?<![\p{L}\d])[_@]/gu, '\\$&');
  return parts
    .map((part, index) => (index % 2 === 1 ? part : plain(part)))
    .join('')
    .replace(/^[#+=-]|(?<=^\d+)[.)]/, '\\$&');
}
