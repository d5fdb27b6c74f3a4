import { z } from 'zod';

// What callers get back. Times are ISO 8601 in UTC, and an open end is left out.

export const kind = z.enum(['decision', 'rule', 'preference', 'fact']);
export const basis = z.enum(['stated', 'inferred']);
export const role = z.enum(['user', 'assistant', 'tool']);
export const STATUSES = ['open', 'superseded', 'lapsed', 'resolved', 'dismissed'] as const;

const time = z.iso.datetime();

export const fact = z.object({
  id: z.string(),
  text: z.string(),
  subject: z.string().optional(),
  predicate: z.string().optional(),
  object: z.string().optional(),
  negated: z.boolean().optional(),
  exclusive: z.boolean().optional(),
  kind,
  reason: z.string().optional(),
  project: z.string().optional(),
  personal: z.boolean().optional(),
  branch: z.string().optional().describe('It holds on this git branch only.'),
  branchEnd: z.enum(['merged', 'dropped']).optional().describe('It ended because its branch did.'),
  mergedFrom: z.string().optional().describe('It began when this branch was merged.'),
  validFrom: time,
  validTo: time.optional().describe('Equal to validFrom for a fact that never held.'),
  learnedAt: time,
  authors: z.array(z.string()),
  basis,
  confidence: z.number(),
  disputed: z.boolean(),
  extractor: z.string().optional().describe('What found it in a session: rules or reader.'),
  quotes: z.array(z.string()).optional().describe('From a reader: the words that proposed it, and that accepted it.'),
  stale: z
    .object({ commit: z.string(), at: time, file: z.string(), symbol: z.string().optional() })
    .optional()
    .describe('This commit removed a file or a symbol that the fact names. The fact may no longer be true.'),
});

export const message = z.object({
  id: z.string(),
  sessionId: z.string(),
  role,
  text: z.string(),
  at: time,
  author: z.string().optional(),
  project: z.string().optional(),
  branch: z.string().optional(),
  url: z.string().optional(),
});

export const ruling = z.object({
  act: z.enum(['ended', 'wrong', 'restore', 'changed', 'both', 'reopen']),
  facts: z.array(z.string()),
  keep: z.string().optional(),
  at: time.optional(),
  note: z.string().optional(),
  by: z.string(),
  learnedAt: time,
});

export const contradiction = z.object({
  id: z.string(),
  first: fact,
  second: fact,
  reason: z.string(),
  confidence: z.number(),
  status: z.enum(STATUSES),
  topic: z.string(),
  detector: z.string(),
  learnedAt: time,
  winner: z.string().optional().describe('The id of the side that won or was kept.'),
  rule: z.enum(['replaces', 'corrects', 'announced', 'same author', 'stated']).optional(),
  ruling: ruling.optional(),
});

export const change = z.object({
  at: time,
  type: z.enum(['started', 'replaced', 'ended', 'corrected']),
  fact,
  previous: fact.optional(),
});

export const window = z.object({ from: time.optional(), to: time.optional() });

export const cursor = z.string().optional().describe('Present when there is more.');

export type Fact = z.infer<typeof fact>;
export type Message = z.infer<typeof message>;
export type Ruling = z.infer<typeof ruling>;
export type Contradiction = z.infer<typeof contradiction>;
export type Change = z.infer<typeof change>;
export type Window = z.infer<typeof window>;
