import { type Matched, together } from '../../core/search/scorer.ts';
import { sumOf } from '../../core/search/search.ts';
import type { StoredMessage } from '../../store/records.ts';

/** People answer without repeating the question's words, so a turn borrows from its neighbours: less at each step. */
const NEIGHBOURS = [0, -1, 1, -2, 2];
const SHARE_PER_STEP = 0.7;

interface Session {
  readonly byPlace: Map<number, StoredMessage>;
  /** The score of its best message. */
  best: number;
}

/** The turns that a search has read, by session, each with what it matches of the query. */
export class Conversations {
  private readonly sessions = new Map<string, Session>();
  private readonly turns = new Map<string, { message: StoredMessage; matched: Matched; words: number }>();
  private readonly match: (message: StoredMessage) => Matched;

  constructor(match: (message: StoredMessage) => Matched) {
    this.match = match;
  }

  get messages(): StoredMessage[] {
    return Array.from(this.turns.values(), ({ message }) => message);
  }

  add(messages: readonly StoredMessage[]): void {
    for (const message of messages) {
      if (this.turns.has(message.key)) continue;
      const matched = this.match(message);
      const words = sumOf(matched.values());
      this.turns.set(message.key, { message, matched, words });
      const session = this.sessions.get(message.sessionId) ?? { byPlace: new Map(), best: 0 };
      session.byPlace.set(message.place, message);
      session.best = Math.max(session.best, words);
      this.sessions.set(message.sessionId, session);
    }
  }

  get(key: string): StoredMessage | undefined {
    return this.turns.get(key)?.message;
  }

  matched({ key }: StoredMessage): Matched | undefined {
    return this.turns.get(key)?.matched;
  }

  words({ key }: StoredMessage): number {
    return this.turns.get(key)?.words ?? 0;
  }

  /** A turn's matches and its neighbours', each with its share. */
  surroundings(message: StoredMessage): [Matched | undefined, number][] {
    return NEIGHBOURS.map((steps) => [
      this.turns.get(this.beside(message, steps)?.key ?? '')?.matched,
      SHARE_PER_STEP ** Math.abs(steps),
    ]);
  }

  inContext(message: StoredMessage): number {
    return together(this.surroundings(message));
  }

  bestOfSession(sessionId: string | undefined): number {
    return this.sessions.get(sessionId ?? '')?.best ?? 0;
  }

  /** What comes directly after it, a tool's output included. */
  next({ sessionId, place }: StoredMessage): StoredMessage | undefined {
    return this.sessions.get(sessionId)?.byPlace.get(place + 1);
  }

  /** The spoken turn so many before or after, if all up to it are at hand. What tools did between does not count. */
  beside(message: StoredMessage, steps: number): StoredMessage | undefined {
    const byPlace = this.sessions.get(message.sessionId)?.byPlace;
    let turn: StoredMessage | undefined = message;
    for (let left = Math.abs(steps); turn && left > 0; ) {
      turn = byPlace?.get(turn.place + Math.sign(steps));
      if (turn?.role !== 'tool') left--;
    }
    return turn;
  }
}
