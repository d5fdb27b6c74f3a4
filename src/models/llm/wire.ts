export interface CompletionRequest {
  readonly system: string;
  readonly user: string;
  /** The reply's JSON Schema. Not every server enforces it, so the prompt must describe the reply too. */
  readonly schema: object;
  readonly maxTokens: number;
  readonly signal?: AbortSignal;
}

/** One provider's format. */
export interface Wire {
  readonly defaultUrl: string;
  /** What follows /v1 in the endpoint's URL. */
  readonly path: string;
  /** Features that some servers or models lack, with how their complaint reads, in the order of giving them up. */
  readonly optional: Readonly<Record<string, RegExp>>;
  headers(key?: string): Record<string, string>;
  body(model: string, request: CompletionRequest, without: ReadonlySet<string>): object;
  /** Undefined if the reply is not in this format at all. `isCut` if it stopped at the limit on tokens. */
  read(reply: unknown): { text: string; tokens?: number; isCut: boolean } | undefined;
}
