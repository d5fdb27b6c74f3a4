import { TZDate } from '@date-fns/tz';
import type { Fact } from '../core/call/shapes.ts';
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

type Change = ResultOf<'changes'>['changes'][number];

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

  // That a reader set a first guess aside is no change of the team's.
  const guesses = new Set(
    changes.flatMap(({ guess, effect, fact }) => (guess && effect === 'withdrawn' ? fact.id : [])),
  );
  const shared = changes.filter(({ fact }) => !fact.personal && !guesses.has(fact.id));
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

function item(change: Change, dayOf: (at: number) => string): string {
  const { at, fact, previous, ruling } = change;
  const notes = [
    dayOf(Date.parse(at)),
    escaped(fact.authors.join(', ')),
    fact.project && escaped(fact.project),
    fact.branch && `${fact.branchEnd === 'dropped' ? 'tried and dropped ' : ''}on the branch ${escaped(fact.branch)}`,
    fact.basis === 'inferred' && 'inferred by an agent',
    fact.disputed && '**disputed**',
    fact.stale && '**stale**',
  ];
  const lines = [`- ${statementOf(change)} (${notes.filter(Boolean).join('; ')})`];
  if (previous && !previous.personal) lines.push(`Was: ${escaped(previous.text)}`);
  if (ruling) lines.push(`Ruled by ${escaped(ruling.by)}${ruling.note ? `: ${escaped(ruling.note)}` : ''}`);
  return lines.join('\n  - ');
}

/** A fact's own reason says why it began, so it would mislead beside its end. */
function statementOf({ type, effect, fact }: Change): string {
  const text = escaped(fact.text);
  if (neverHeld(fact)) return `Withdrawn as never true: ${text}`;
  const why = fact.reason && type !== 'ended' ? ` Why: ${escaped(fact.reason)}` : '';
  return `${effect === 'restored' ? 'Holds again: ' : ''}${text}${why}`;
}
