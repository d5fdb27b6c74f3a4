import { SURE } from '../../timeline/log.ts';
import type { Contradiction, Fact, Message, Ruling, Window } from '../call/shapes.ts';

const FACT_CHARACTERS = 1000;

/** Stored text on one line, so that it cannot pose as a line of ours or steer a terminal. */
export function inline(text: string, max: number = FACT_CHARACTERS): string {
  const flat = text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
  return flat.length > max ? `${flat.slice(0, max - 1).toWellFormed()}…` : flat;
}

/** The day alone at midnight UTC, and otherwise to the minute. */
export function when(time: string): string {
  return time.endsWith('T00:00:00.000Z') ? time.slice(0, -14) : `${time.slice(0, -8)}Z`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function windowPhrase({ from, to }: Window): string {
  if (!from) return to ? `before ${when(to)}` : 'at any time';
  if (!to) return `from ${when(from)} on`;
  return Date.parse(to) - Date.parse(from) === 1 ? `at ${when(from)}` : `from ${when(from)} until ${when(to)}`;
}

function periodPhrase({ validFrom, validTo }: Fact): string {
  if (validFrom === validTo) return 'never held';
  return validTo ? `${when(validFrom)} until ${when(validTo)}` : `from ${when(validFrom)}`;
}

function branchPhrase({ branch, branchEnd, mergedFrom }: Fact): string | undefined {
  if (!branch) return mergedFrom && `merged from ${inline(mergedFrom)}`;
  if (branchEnd === 'dropped') return `tried on branch ${inline(branch)} and dropped`;
  return branchEnd === 'merged' ? `on branch ${inline(branch)} until its merge` : `only on branch ${inline(branch)}`;
}

function stalePhrase({ stale }: Fact): string | undefined {
  if (!stale) return undefined;
  const what = stale.symbol
    ? `${inline(stale.symbol)} left ${inline(stale.file)}`
    : `${inline(stale.file)} was deleted`;
  return `STALE: ${what} in ${inline(stale.commit).slice(0, 7)}`;
}

export function factLine(fact: Fact): string {
  const authors = fact.authors.slice(0, 4).map((author) => inline(author));
  if (fact.authors.length > authors.length) authors.push(`${fact.authors.length - authors.length} more`);
  const learnedLate = fact.learnedAt.slice(0, 10) !== fact.validFrom.slice(0, 10);
  const notes = [
    periodPhrase(fact),
    learnedLate && `learned ${fact.learnedAt.slice(0, 10)}`,
    authors.join(', '),
    fact.personal ? 'personal' : fact.project && `project ${inline(fact.project)}`,
    branchPhrase(fact),
    fact.basis === 'inferred' && 'inferred',
    fact.confidence < SURE && 'unsure',
    fact.disputed && 'DISPUTED',
    stalePhrase(fact),
  ];
  const reason = fact.reason && !fact.text.includes(fact.reason) ? ` Why: ${inline(fact.reason, 300)}` : '';
  return `[${fact.id}] ${inline(fact.text)}${reason} (${notes.filter(Boolean).join('; ')})`;
}

export function speakerOf({ role, author = role }: Pick<Message, 'role' | 'author'>): string {
  return role === 'user' ? inline(author) : role;
}

export function messageLine(message: Message, excerpt: string = message.text): string {
  return `${when(message.at)} ${speakerOf(message)}, session ${inline(message.sessionId)}: ${inline(excerpt, 320)}`;
}

export function rulingLine({ act, keep, at, note, by, learnedAt }: Ruling): string {
  const details = [keep && `keeping ${keep}`, at && `as of ${when(at)}`, note && `note: ${inline(note, 300)}`];
  return [`${inline(by)} ruled "${act}" on ${when(learnedAt)}`, ...details.filter(Boolean)].join(', ');
}

const RULES: Record<NonNullable<Contradiction['rule']>, string> = {
  replaces: 'it names the other in replaces',
  corrects: 'it is a correction',
  announced: 'it announces a change',
  'same author': 'the same author said it later',
  stated: 'a person stated it and the other was inferred',
};

export function outcomePhrase({ status, winner, rule, ruling }: Contradiction): string {
  if (ruling) return rulingLine(ruling);
  if (rule) return `${winner} won, as ${RULES[rule]}`;
  return status === 'open' ? 'both stand until somebody rules' : 'overtaken before anyone ruled';
}

export function contradictionBlock(contradiction: Contradiction): string {
  const { id, status, reason, confidence, first, second } = contradiction;
  const heading = `[${id}] ${status}: ${inline(reason, 300)} (confidence ${confidence.toFixed(2)}; ${outcomePhrase(contradiction)})`;
  return [heading, `  ${factLine(first)}`, `  ${factLine(second)}`].join('\n');
}
