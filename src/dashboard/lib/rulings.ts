import type { Contradiction, ResultOf, Ruling } from './api.ts';
import { day, isOver } from './dates.ts';
import { quoted } from './words.ts';

const ACTS: Record<Ruling['act'], string> = {
  ended: 'ended it',
  wrong: 'ruled that it never held',
  restore: 'restored it',
  changed: 'ruled that it changed',
  both: 'ruled that both hold',
  reopen: 'reopened the question',
};

export function rulingPhrase({ by, act, at, keep }: Ruling): string {
  const did = act === 'wrong' && keep ? 'ruled that one side is right' : ACTS[act];
  // With "wrong" a time only picks the period.
  return `${by} ${did}${at && act !== 'wrong' ? `, as of ${day(at)}` : ''}`;
}

/** What else a retirement or a restoring did, to follow the sentence that reports it. */
export function alsoChanged({ facts, alsoChanged: others }: ResultOf<'retire'>): string {
  const [first] = others;
  const more = new Set(others.map(({ id }) => id)).size - 1;
  const moved = first ? ` This also changes ${quoted(first.text)}${more > 0 ? ` and ${more} more.` : ''}` : '';
  const isDisputed = [...facts, ...others].some((fact) => fact.disputed && !isOver(fact));
  return `${isDisputed ? ' That leaves a dispute in the inbox.' : ''}${moved}`;
}

export const BY_A_READER = 'A model found this in reading the sessions.';

export const WIN_RULES: Record<NonNullable<Contradiction['rule']>, string> = {
  replaces: 'it was recorded as the replacement',
  corrects: 'it is a correction',
  announced: 'it announces a change',
  'same author': 'the same person said it later',
  stated: 'a person stated it, and an agent only inferred the other',
};
