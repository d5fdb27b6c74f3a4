import { searchTerms } from '../../language/terms.ts';
import type { StoredMessage } from '../../store/records.ts';
import type { Search } from './search.ts';

// People answer without repeating the question's words, so a turn borrows some from the turns around it.
const NEIGHBOURS: readonly (readonly [offset: number, share: number])[] = [
  [-1, 0.5],
  [1, 0.5],
  [-2, 0.3],
  [2, 0.3],
];
const SHARE_OF_QUESTION = 0.7;
const SESSION_WEIGHT = 0.25;
const OTHER_SPEAKER_WEIGHT = 0.5;
const TOOL_WEIGHT = 0.5;

export interface ScoredMessage {
  readonly message: StoredMessage;
  readonly score: number;
}

/** Scores the messages that a search found, each among the others of its session. */
export function scoreInContext(
  messages: readonly StoredMessage[],
  terms: readonly string[],
  { weigh }: Search,
): ScoredMessage[] {
  const speakers = speakersNamed(messages, terms);
  const names = new Set([...speakers].flatMap(searchTerms));
  const sessions = new Map<string, Map<number, { message: StoredMessage; weights: Map<string, number> }>>();
  for (const message of messages) {
    const weights = weigh(message.terms);
    // A name in the question says who spoke; in the text it is mostly somebody addressing them.
    for (const name of names) if (weights.has(name)) weights.set(name, 0);
    sessions.set(
      message.sessionId,
      (sessions.get(message.sessionId) ?? new Map()).set(message.place, { message, weights }),
    );
  }

  return [...sessions.values()].flatMap((turns) => {
    const ofSession = sumOfBest([...turns.values()].map(({ weights }) => [weights, 1]));
    return [...turns].map(([place, { message, weights }]) => {
      const around = NEIGHBOURS.flatMap(([offset, share]): Share[] => {
        const other = turns.get(place + offset);
        return other
          ? [[other.weights, offset === -1 && other.message.text.includes('?') ? SHARE_OF_QUESTION : share]]
          : [];
      });
      const speaker = speakers.size > 0 && !speakers.has(message.author) ? OTHER_SPEAKER_WEIGHT : 1;
      const kind = message.role === 'tool' ? TOOL_WEIGHT : 1;
      return { message, score: (sumOfBest([[weights, 1], ...around]) + SESSION_WEIGHT * ofSession) * speaker * kind };
    });
  });
}

type Share = readonly [weights: ReadonlyMap<string, number>, share: number];

/** Each term counts once, at its best. */
function sumOfBest(shares: readonly Share[]): number {
  const best = new Map<string, number>();
  for (const [weights, share] of shares) {
    for (const [term, weight] of weights) best.set(term, Math.max(best.get(term) ?? 0, weight * share));
  }
  return [...best.values()].reduce((sum, weight) => sum + weight, 0);
}

function speakersNamed(messages: readonly StoredMessage[], terms: readonly string[]): Set<string> {
  const authors = new Set(messages.map(({ author }) => author));
  return new Set([...authors].filter((author) => terms.includes(searchTerms(author)[0] ?? '')));
}
