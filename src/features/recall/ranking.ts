import type { Meaning } from '../../core/search/nearest.ts';
import type { Scorer } from '../../core/search/scorer.ts';
import type { IndexedRow, StoredMessage } from '../../store/records.ts';
import type { Question } from './question.ts';
import { BY_MEANING, BY_WORDS } from './weights.ts';

// Facts and messages are described in the same terms and scored by one sum, so that they compete in one list.

/** Matches of words are on the scorer's scale, where 1 is the whole query. One that is left out counts 0. */
export interface Features {
  /** In its own text. */
  readonly words?: number;
  /** In one sentence of a message. */
  readonly closeness?: number;
  /** In its first lines, which say what a message is about. */
  readonly opening?: number;
  /** In it and what lies beside it: the neighbouring turns, or a fact's source and the facts that it is linked to. */
  readonly context?: number;
  /** The share of the query's words that it has, whatever their rarity. */
  readonly coverage?: number;
  /** In the best message of its session. */
  readonly session?: number;
  /** How much a message says, up to what a reply shows; and how far it goes on past that. Both are logarithms. */
  readonly length?: number;
  readonly excess?: number;
  /** 1 for a tool's output, and for what an assistant says between two tool calls. */
  readonly working?: number;
  /** 1 for a short turn that is itself a question. */
  readonly asks?: number;
  /** 1 for a message with the words of a rule ("must", "instead of"), and of a change ("no longer", "renamed"). */
  readonly prescribes?: number;
  readonly reportsChange?: number;
  /** 1 for a fact. */
  readonly fact?: number;
  /** In a fact without its headings, and in the start of that. */
  readonly factWords?: number;
  readonly factOpening?: number;
  /** With the embedder: its cosine with the query, and the best in its session. */
  readonly meaning?: number;
  readonly sessionMeaning?: number;
}

export type Weights = Readonly<Partial<Record<keyof Features, number>>>;

interface Ranked {
  /** A difference of 1 is about e times the odds of answering. It is 0 in a list by date. */
  readonly score: number;
  readonly features?: Features;
}

export interface FactResult extends Ranked {
  readonly kind: 'fact';
  readonly row: IndexedRow;
}

export interface MessageResult extends Ranked {
  readonly kind: 'message';
  readonly message: StoredMessage;
  /** The other half of its exchange, if that is at hand: what a person's turn answers, or what answers it. */
  readonly before?: StoredMessage;
  readonly after?: StoredMessage;
}

export type Result = FactResult | MessageResult;

/** What a search by words needs, beside its question. */
export interface Search extends Question {
  readonly scorer: Scorer;
  readonly meaning?: Meaning;
  /** A sure fact has every word of the query, so little else need be read. */
  readonly isAnswered?: boolean;
}

export function scoreOf(features: Features, { meaning }: Search): number {
  const weights = meaning ? BY_MEANING : BY_WORDS;
  let score = 0;
  for (const name in features)
    score += (weights[name as keyof Features] ?? 0) * (features[name as keyof Features] ?? 0);
  return score;
}
