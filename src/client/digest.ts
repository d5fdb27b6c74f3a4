import { TZDate } from '@date-fns/tz';
import type { Change, Fact } from '../core/call/shapes.ts';
import { count } from '../core/view/lines.ts';
import { escaped } from '../features/transfer/markdown.ts';
import type { ResultOf } from '../service/registry.ts';
import { LIMITS } from '../shared/limits.ts';
import { DAY } from '../timeline/intervals.ts';
import { SURE } from '../timeline/log.ts';
import type { Runner } from './client.ts';

export interface DigestOptions {
  /** As a person would name it. Without it, the last seven days. */
  readonly period?: string;
  readonly project?: string;
  readonly learned?: boolean;
}

const SECTIONS = ['Decided', 'Changed', 'Corrected', 'Ended', 'Also noted'] as const;

/** What the team decided and changed in a period, as Markdown that is safe to paste where the whole team reads. */
export async function digestOf(runner: Runner, options: DigestOptions, now: number = Date.now()): Promise<string> {
  const { period, project, learned } = options;
  const between = period ? [period, period] : [now - 7 * DAY, now].map((at) => new Date(at).toISOString());
  const asked = { between, project, clock: learned ? 'learned' : 'valid', limit: LIMITS.page };
  let page = await runner.json<ResultOf<'changes'>>('changes', asked);
  const changes = [...page.changes];
  while (page.cursor) {
    page = await runner.json('changes', { ...asked, cursor: page.cursor });
    changes.push(...page.changes);
  }
  const { timezone } = await runner.json<ResultOf<'whoami'>>('whoami', {});
  const dayOf = (at: number): string => new TZDate(at, timezone).toISOString().slice(0, 10);

  const shared = changes.filter(({ fact }) => !fact.personal);
  const sure = shared.filter(({ fact }) => fact.confidence >= SURE);
  const { from, to } = page.window;
  const span = [from && `from ${dayOf(Date.parse(from))}`, to && `to ${dayOf(Date.parse(to) - 1)}`].filter(Boolean);
  const blocks = [
    `# What ${learned ? 'the team learned' : 'changed'}${project ? ` in ${escaped(project)}` : ''} ${span.join(' ')}`,
  ];
  for (const section of SECTIONS) {
    const items = sure.filter((change) => sectionOf(change) === section);
    if (items.length > 0) blocks.push(`## ${section}`, items.map((change) => item(change, dayOf)).join('\n'));
  }
  if (sure.length === 0) blocks.push('Nothing was decided or changed.');
  if (shared.length > sure.length) blocks.push(`Left out as unsure: ${count(shared.length - sure.length, 'change')}.`);
  return `${blocks.join('\n\n')}\n`;
}

function sectionOf({ type, fact }: Change): (typeof SECTIONS)[number] {
  if (neverHeld(fact) || type === 'corrected') return 'Corrected';
  if (type === 'started') return fact.kind === 'fact' ? 'Also noted' : 'Decided';
  return type === 'replaced' ? 'Changed' : 'Ended';
}

function neverHeld({ validFrom, validTo }: Fact): boolean {
  return validFrom === validTo;
}

function item({ at, fact, previous }: Change, dayOf: (at: number) => string): string {
  const notes = [
    dayOf(Date.parse(at)),
    escaped(fact.authors.join(', ')),
    fact.project && escaped(fact.project),
    fact.branch && `on the branch ${escaped(fact.branch)}`,
    fact.basis === 'inferred' && 'inferred by an agent',
    fact.disputed && '**disputed**',
  ];
  const why = fact.reason ? ` Why: ${escaped(fact.reason)}` : '';
  const statement = neverHeld(fact) ? `Withdrawn as never true: ${escaped(fact.text)}` : escaped(fact.text) + why;
  const was = previous && !previous.personal ? `\n  - Was: ${escaped(previous.text)}` : '';
  return `- ${statement} (${notes.filter(Boolean).join('; ')})${was}`;
}
