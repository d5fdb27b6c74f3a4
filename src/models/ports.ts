import type { LanguageModel } from './llm/client.ts';

// What the rest of the code knows of the optional models.

/** The embedder on this machine. It runs outside the calling thread, and loads when it is first used. */
export interface LocalModels {
  /** Stored with every vector, since those of different models cannot be compared. */
  readonly embedder: string;
  /** Vectors of length 1. */
  embed(texts: readonly string[]): Promise<Float32Array[]>;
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
