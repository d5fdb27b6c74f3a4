import { isDocument } from '../../shared/ids.ts';
import type { StoredMessage } from '../../store/records.ts';
import { withoutRecalledLines } from '../sessions/envelope.ts';

// Which turns a reader is shown, and how much of each. Most of a session is the agent narrating its work.

const APPROVED_PLAN = /^\s*(?:approved plan:|(?:please )?(?:implement|execute) the following plan\b)/i;
/** An agent's turn that no person answers is narration, unless it is this long. */
const ESSAY_FROM = 1500;
/** In characters. A reply that asks something holds the proposals that the next turn picks from. */
const ROOM = { person: 2000, proposal: 1150, report: 450, document: 6000, plan: 40_000 } as const;
/** A person's turn that is longer than this is mostly pasted. */
export const PASTED_FROM = 3000;
const ASKS = /\?|\b(?:options?|recommend|propos\w+|suggest\w*|alternative\w*|trade-?offs?|instead of)\b/i;

export type Speaker = 'person' | 'agent' | 'approved plan' | 'document';

export function speakerOf({ role, text, sessionId }: StoredMessage): Speaker {
  if (isDocument(sessionId)) return 'document';
  if (APPROVED_PLAN.test(text)) return 'approved plan';
  return role === 'user' ? 'person' : 'agent';
}

/** `next` is the session's next spoken turn, if there is one yet. */
export function isShown(message: StoredMessage, next: StoredMessage | undefined): boolean {
  if (message.withdrawn) return false;
  return speakerOf(message) !== 'agent' || next?.role !== 'assistant' || message.text.length >= ESSAY_FROM;
}

/** The start and the end of a long turn, which is where its point and its question stand. */
export function shownText(message: StoredMessage): string {
  const text = withoutRecalledLines(message.text)
    .replace(/[ \t]+/g, ' ')
    .replace(/\s*\n\s*/g, '\n')
    .replace(/([-─=])\1{3,}/g, '$1$1$1')
    .trim();
  const speaker = speakerOf(message);
  if (speaker === 'approved plan') return clipped(text, ROOM.plan);
  if (speaker !== 'agent') return clipped(text, ROOM[speaker]);
  const prose = text.length > ROOM.report ? text.replace(/```[\s\S]{200,}?```/g, '[…]') : text;
  return clipped(prose, ASKS.test(prose) ? ROOM.proposal : ROOM.report);
}

function clipped(text: string, room: number): string {
  if (text.length <= room) return text;
  const head = text.slice(0, room * 0.65).replace(/\S{0,40}$/, '');
  const tail = text.slice(-room * 0.35).replace(/^\S{0,40}/, '');
  return `${head}[…]${tail}`.toWellFormed();
}

/** What these turns of one session will take up, without the cost of working it out exactly. */
export function estimatedSize(turns: readonly StoredMessage[]): number {
  return turns.reduce((sum, turn, index) => {
    if (!isShown(turn, turns[index + 1])) return sum;
    const room = { person: ROOM.person, agent: 700, document: ROOM.report, 'approved plan': ROOM.plan };
    return sum + 40 + Math.min(turn.text.length, room[speakerOf(turn)]);
  }, 0);
}
