import { sumOf } from '../../core/search/search.ts';
import type { StoredMessage } from '../../store/records.ts';

// People answer without repeating the question's words, so a turn borrows some from the turns around it.
const NEIGHBOURS: readonly (readonly [offset: number, share: number])[] = [
  [0, 1],
  [-1, 0.5],
  [1, 0.5],
  [-2, 0.3],
  [2, 0.3],
];
const SHARE_OF_QUESTION = 0.7;
const LEAD_UP = [0, -1, -2, -3, -4];

type Weights = ReadonlyMap<string, number>;

/** Some turns of some sessions, each with the weights of the query's terms in it. */
export class Conversations {
  private readonly steps = new Map<StoredMessage, number>();
  private readonly sessions = new Map<string, { spoken: Map<number, StoredMessage>; score: number }>();
  private readonly weights: ReadonlyMap<StoredMessage, Weights>;

  constructor(weights: ReadonlyMap<StoredMessage, Weights>) {
    this.weights = weights;
    const bySession = new Map<string, StoredMessage[]>();
    for (const message of weights.keys()) {
      const turns = bySession.get(message.sessionId) ?? [];
      bySession.set(message.sessionId, turns);
      turns.push(message);
    }
    for (const [sessionId, turns] of bySession) {
      const spoken = new Map<number, StoredMessage>();
      // What tools did in between does not part a question from its answer.
      let tools = 0;
      for (const turn of turns.sort((a, b) => a.place - b.place)) {
        if (turn.role === 'tool') tools++;
        else spoken.set(turn.place - tools, turn);
        if (turn.role !== 'tool') this.steps.set(turn, turn.place - tools);
      }
      this.sessions.set(sessionId, { spoken, score: this.sumOfBest(turns.map((turn) => [turn, 1])) });
    }
  }

  /** The turn so many before or after, if it is at hand. */
  beside(message: StoredMessage, offset: number): StoredMessage | undefined {
    if (offset === 0) return message;
    const step = this.steps.get(message);
    return step === undefined ? undefined : this.sessions.get(message.sessionId)?.spoken.get(step + offset);
  }

  /** The turn before, if it asks something. */
  questionBefore(message: StoredMessage): StoredMessage | undefined {
    const before = this.beside(message, -1);
    return before?.text.includes('?') ? before : undefined;
  }

  inContext(message: StoredMessage): number {
    return this.sumOfBest([
      ...NEIGHBOURS.map(([offset, share]): Share => [this.beside(message, offset), share]),
      [this.questionBefore(message), SHARE_OF_QUESTION],
    ]);
  }

  inLeadUp(message: StoredMessage): number {
    return this.sumOfBest(LEAD_UP.map((offset) => [this.beside(message, offset), 1]));
  }

  inSession({ sessionId }: StoredMessage): number {
    return this.sessions.get(sessionId)?.score ?? 0;
  }

  /** Each term counts once, at its best. */
  private sumOfBest(shares: readonly Share[]): number {
    const best = new Map<string, number>();
    for (const [message, share] of shares) {
      for (const [term, weight] of (message && this.weights.get(message)) ?? [])
        best.set(term, Math.max(best.get(term) ?? 0, weight * share));
    }
    return sumOf(best.values());
  }
}

type Share = readonly [message: StoredMessage | undefined, share: number];
