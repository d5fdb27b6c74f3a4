import type { LanguageModel } from './llm/client.ts';

// What the rest of the code knows of the optional models.

/** How likely it is that a premise makes a hypothesis false, true or neither. The three add up to 1. */
export interface Entailment {
  readonly contradiction: number;
  readonly entailment: number;
  readonly neutral: number;
}

/** Small models on this machine. They run outside the calling thread, and each loads when it is first used. */
export interface LocalModels {
  /** Stored with every vector, since those of different models cannot be compared. */
  readonly embedder: string;
  /** Vectors of length 1. */
  embed(texts: readonly string[]): Promise<Float32Array[]>;
  /** How well each passage answers the query, as a logit. Unset if no reranker is installed. */
  readonly rerank?: (query: string, passages: readonly string[]) => Promise<number[]>;
  /** Unset if no entailment model is installed. */
  readonly entail?: (pairs: readonly (readonly [premise: string, hypothesis: string])[]) => Promise<Entailment[]>;
  close(): Promise<void>;
}

export interface LanguageModelUse {
  readonly model: LanguageModel;
  /** For all replicas together, from midnight UTC. */
  readonly dailyTokens: number;
  /** How long a session must be quiet before it is read. */
  readonly delayMs: number;
  readonly timeLimitMs: number;
}

export interface Models {
  readonly local?: LocalModels;
  readonly llm?: LanguageModelUse;
}
