import type { Change } from './api.ts';
import { day, isoDay, period } from './dates.ts';
import { flagsOf, scopeName } from './flags.ts';
import { rulingPhrase } from './rulings.ts';

// How a change is put into words. The page and its copy as Markdown both take them from here, so they say the same.

export type ChangeKind = Change['type'] | NonNullable<Change['effect']> | 'reread';

export function kindOf({ type, effect, guess }: Change): ChangeKind {
  return guess && effect === 'withdrawn' ? 'reread' : (effect ?? type);
}

/** Who ruled and why, or else the fact's own reason, and the other clock wherever the two differ. */
export function notesOn(change: Change, learned: boolean): string[] {
  const { at, fact, ruling } = change;
  const kind = kindOf(change);
  // Nobody found it untrue: the team may well have decided it, and the reader's facts then say so.
  if (kind === 'reread') return ['A first guess from a session, set aside once that was read or rewound'];
  const isOver = kind === 'ended' || kind === 'withdrawn';
  const notes: string[] = [];
  if (ruling) notes.push(`${rulingPhrase(ruling)}${ruling.note ? `: ${ruling.note}` : ''}`);
  if (fact.reason && !isOver) notes.push(`Why: ${fact.reason}`);
  const happenedAt = kind === 'ended' ? (fact.validTo ?? at) : fact.validFrom;
  const learnedAt = learned ? at : (ruling?.learnedAt ?? (isOver ? happenedAt : fact.learnedAt));
  if (kind !== 'withdrawn' && isoDay(happenedAt) !== isoDay(learnedAt)) {
    notes.push(`True ${period(fact)}, learned ${day(learnedAt)}`);
  }
  return notes;
}

/** Stored text stays text wherever this is pasted: no links, tags, emphasis or mentions. */
function plain(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|~#&!$]/g, '\\$&')
    .replace(/@(?=\w)/g, '@\u200b');
}

export function changesAsMarkdown(title: string, changes: readonly Change[], learned = false): string {
  const lines = [`## ${plain(title)}`];
  for (const [index, change] of changes.entries()) {
    const { at, fact, previous } = change;
    const before = changes[index - 1];
    if (!before || day(before.at) !== day(at)) lines.push('', `### ${day(at)}`, '');
    const kind = kindOf(change).replace(/^./, (first) => first.toUpperCase());
    const by = [...fact.authors, ...(fact.project && !fact.personal ? [scopeName(fact)] : [])].map(plain).join(', ');
    const flags = flagsOf(fact).map(({ text }) => ` **${plain(text)}.**`);
    lines.push(`- **${kind}:** ${plain(fact.text)} (${by})${flags.join('')}`);
    if (previous) lines.push(`  - Was: ${plain(previous.text)}`);
    for (const note of notesOn(change, learned)) lines.push(`  - ${plain(note)}`);
  }
  return `${lines.join('\n')}\n`;
}
