import { inline, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import type { ReadView } from '../../core/view/view.ts';
import { actionIn } from '../../shared/actions.ts';
import type { Position } from '../../store/queries.ts';
import type { StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';
import { summaryKey } from '../reading/ledgers.ts';

// What one person last did in a project, for their next session.

const PAGE = 100;
const MAX_PAGES = 20;
/** How many of their sessions are looked at for one on the same branch. */
const RECENT_SESSIONS = 5;
const TURNS_READ = 200;
const CHARACTERS = { title: 160, request: 400, answer: 1500 } as const;
const MAX_FILES = 8;

/** Documents, commits, tickets and chat are kept as sessions too. */
const IMPORTED = /^(?:doc|git|github|slack|jira|linear):/;
export const TRUNK = /^(?:main|master|trunk|develop)$/;

const BARE_GO_ON =
  /^\W*(?:(?:ok(?:ay)?|please|hi|hey|let'?s|now)\W+)*(?:continue|resume|carry on|go on|keep going|catch me up|what'?s (?:next|left))(?:\W+(?:please|the work|working))?\W*$/i;
const LOOKING_BACK = new RegExp(
  [
    String.raw`\b(?:where|what) (?:did |had |have )?(?:we|i|you)(?:'d| had)? (?:left|leave|stop(?:ped)?|got to|get to)\b(?! out)`,
    String.raw`\bwhere (?:were we|was i)\b`,
    String.raw`\bwhat (?:were we|was i|were you) (?:doing|working on)\b`,
    String.raw`\bwhat did (?:we|i) (?:do|work on) (?:last|yesterday)\b`,
    String.raw`\b(?:continue|resume|pick(?: \w+)? up|carry on|finish|recap|left|open|remain(?:s|ing))\b[^.\n]{0,40}\b(?:(?:last|previous|earlier) (?:session|time|conversation|chat)|yesterday)\b`,
  ].join('|'),
  'i',
);

export interface Person {
  readonly user: string;
  /** The session that they are in now. */
  readonly sessionId: string;
  readonly branch?: string;
}

export interface Handoff {
  readonly sessionId: string;
  readonly at: number;
  readonly line: string;
  readonly details: readonly string[];
}

/** A bare "continue" means the last session only if this one has had no answer yet. */
export async function asksToContinue(view: ReadView, prompt: string, sessionId: string): Promise<boolean> {
  if (LOOKING_BACK.test(prompt.slice(0, 500))) return true;
  if (!BARE_GO_ON.test(prompt.slice(0, 200))) return false;
  return (await view.store.lastMessages(sessionId, 3)).every(({ role }) => role === 'user');
}

/** "Where we left off" names no subject. */
export function withoutLookingBack(prompt: string): string {
  return prompt.replace(LOOKING_BACK, ' ');
}

export async function handoffFor(view: ReadView, person: Person): Promise<Handoff | undefined> {
  const last = await lastTurnOf(view, person);
  if (!last) return undefined;
  const { sessionId, at, branch } = last;
  const isShown = ({ scope, at, withdrawn }: StoredMessage): boolean =>
    !withdrawn && isInView(scope, view.viewer) && at <= view.knownAt;
  const ending = (await view.store.lastMessages(sessionId, TURNS_READ)).filter(isShown);
  const opening = (await view.store.turns([{ sessionId, first: 0, last: 20 }]))
    .filter(isShown)
    .sort((a, b) => a.place - b.place);
  const isRequest = ({ role, text }: StoredMessage): boolean =>
    role === 'user' && !BARE_GO_ON.test(text.slice(0, 200)) && !LOOKING_BACK.test(text.slice(0, 500));
  const first = opening.find(isRequest) ?? ending.find(({ role }) => role === 'assistant') ?? last;
  const where = `${when(iso(at))}${branch ? `, on ${inline(branch)}` : ''}`;
  const [summary] = await view.store.entries('summaries', [summaryKey(sessionId, last.scope)]);
  const line = `This person's last session here (${where}): ${inline(summary?.title ?? first.text, CHARACTERS.title)}`;
  if (!summary) return { sessionId, at, line, details: lastTurnLines(ending, first) };
  const read = [`- Done: ${inline(summary.done)}`, ...(summary.open ? [`- Left open: ${inline(summary.open)}`] : [])];
  // The session may have gone on after it was read.
  const since = lastTurnLines(
    ending.filter(({ at }) => at > summary.at),
    first,
  );
  return { sessionId, at, line, details: since.length === 0 ? read : [...read, 'After that:', ...since] };
}

/** Their latest turn in another session. On a feature branch, a recent session on that branch comes first. */
async function lastTurnOf(view: ReadView, { user, sessionId, branch }: Person): Promise<StoredMessage | undefined> {
  const { store, viewer, knownAt } = view;
  const filter = { knownAt, viewer, author: user };
  const latest = new Map<string, StoredMessage>();
  let start: Position | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await store.listMessages(filter, { order: 'newest', start, limit: PAGE });
    for (const turn of page) {
      const isTheirs = turn.author.toLowerCase() === user.toLowerCase() && turn.scope === viewer.project;
      if (!isTheirs || turn.sessionId === sessionId || IMPORTED.test(turn.sessionId)) continue;
      if (!branch || TRUNK.test(branch) || turn.branch === branch) return turn;
      if (!latest.has(turn.sessionId)) latest.set(turn.sessionId, turn);
    }
    start = page.at(-1);
    if (page.length < PAGE || latest.size >= RECENT_SESSIONS || (latest.size > 0 && pages >= 2)) break;
  }
  return latest.values().next().value;
}

/** The turns come latest first. */
function lastTurnLines(turns: readonly StoredMessage[], alreadyShown: StoredMessage): string[] {
  const spoken = turns.filter(({ role }) => role !== 'tool');
  // The last word of each of the last two replies. Between a request and that, an agent only narrates.
  const exchange = spoken
    .filter(({ role }, index) => role === 'user' || spoken[index - 1]?.role !== 'assistant')
    .slice(0, 4)
    .reverse();
  const lines = exchange
    .filter(({ key, text }) => key !== alreadyShown.key || text.length > CHARACTERS.title)
    .map(({ role, text }) =>
      role === 'user' ? `- They asked: ${inline(text, CHARACTERS.request)}` : `- The agent answered: ${bothEnds(text)}`,
    );
  const files = [
    ...new Set(
      turns.flatMap(({ role, text }) => {
        const action = role === 'tool' ? actionIn(text) : undefined;
        return action?.type === 'file' ? inline(action.target, 120) : [];
      }),
    ),
  ];
  const more = files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '';
  return files.length === 0 ? lines : [...lines, `- Last changed: ${files.slice(0, MAX_FILES).join(', ')}${more}`];
}

/** An answer opens with what was done and closes with what is left. */
function bothEnds(text: string): string {
  const flat = inline(text, text.length);
  const half = CHARACTERS.answer / 2;
  return flat.length <= CHARACTERS.answer ? flat : `${flat.slice(0, half)} … ${flat.slice(-half)}`.toWellFormed();
}
