/** Past these a call is refused. Lengths are in characters. */
export const LIMITS = {
  bodyBytes: 8 * 1024 * 1024,
  nesting: 32,
  batch: 50,
  factText: 4000,
  messageText: 100_000,
  messagesPerCall: 1000,
  name: 200,
  query: 20_000,
  replaces: 50,
  page: 200,
} as const;

/** Clients cut or refuse tool results much beyond 30,000 characters. */
export const MAX_REPLY_TOKENS = 7000;

/** How far ahead a client's clock may run. */
export const CLOCK_SKEW_MS = 5 * 60_000;
