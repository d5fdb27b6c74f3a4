import { z } from 'zod';
import * as shapes from '../../core/call/shapes.ts';
import { CHANNELS, PROPOSAL_TYPES, SIGNAL_TYPES, STEPS } from '../../store/curation-records.ts';
import { OCCASIONS } from '../../store/records.ts';
import { FOREVER } from '../../timeline/intervals.ts';
import type { Scope } from '../../timeline/scope.ts';

// An export is JSON Lines: a header, the records in the order below, and an end line. It holds the log and the ledgers,
// and nothing that can be derived from them. Times are epoch milliseconds.

export const FORMAT = 'hitherto-export';
/** 2 added aliases, `compatible` findings and what curation keeps. 1 still reads as it is. */
export const FORMAT_VERSION = 2;

/** What a Date can show. Only an interval's end may be open. */
const time = z.int().min(-8.64e15).max(8.64e15);
const end = z.union([time, z.literal(FOREVER)]);
const key = z.string().regex(/^[\w-]{1,64}$/);
const name = z.string().max(1000);
const text = z.string();
const scope = z.custom<Scope>(
  (value) => typeof value === 'string' && /^(dataset$|(project|person):.{1,1000}$)/s.test(value),
);
const confidence = z.number().gt(0).max(1);
const recorded = { recordedAt: time, recordedBy: name };

const message = z.strictObject({
  key,
  id: name,
  sessionId: name,
  place: z.int(),
  role: shapes.role,
  text,
  at: time,
  author: name,
  project: name.optional(),
  scope,
  periods: z.array(z.strictObject({ from: time, to: time })),
  files: z.array(name).optional(),
  ...recorded,
});

const fact = z.strictObject({
  id: key,
  text,
  gist: text.optional(),
  subject: name.optional(),
  predicate: name.optional(),
  object: text.optional(),
  triple: z
    .strictObject({ question: key, answer: key, negated: z.boolean(), exclusive: z.boolean().optional() })
    .optional(),
  kind: shapes.kind,
  reason: text.optional(),
  project: name.optional(),
  scope,
  claim: key,
  author: name,
  basis: shapes.basis,
  confidence,
  validFrom: time,
  validTo: end,
  startGiven: z.boolean(),
  learnedAt: time,
  announces: z.boolean(),
  corrects: z.boolean(),
  replaces: z.array(z.strictObject({ id: key, claim: key })),
  restates: key.optional(),
  source: key.optional(),
  sessionId: name.optional(),
  place: z.int(),
  erased: z.boolean().optional(),
  ...recorded,
});

const verdict = z.strictObject({
  first: key,
  second: key,
  relation: z.enum(['clash', 'same', 'compatible']),
  confidence,
  reason: text,
  detector: name,
  learnedAt: time,
  recordedAt: time,
});

const act = { id: key, by: name, learnedAt: time, recordedAt: time, at: time.optional(), note: text.optional() };
const ruling = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('retire'),
    ...act,
    fact: key,
    how: z.enum(['ended', 'wrong', 'restore']),
    alone: z.boolean(),
  }),
  z.strictObject({
    type: z.literal('resolve'),
    ...act,
    first: key,
    second: key,
    verdict: z.enum(['changed', 'wrong', 'both', 'reopen']),
    keep: key.optional(),
  }),
]);

const audit = z.strictObject({
  key,
  at: time,
  by: name,
  token: name.optional(),
  action: name,
  detail: text.optional(),
  ids: z.array(key).optional(),
  sessionId: name.optional(),
});

const told = z.strictObject({
  key,
  at: time,
  sessionId: name,
  user: name,
  project: name,
  tellings: z.array(z.strictObject({ at: time, occasion: z.enum(OCCASIONS), ids: z.array(key) })),
});

const aliases = z.strictObject({ key: name, at: time, alias: name, name });

const entry = { key, at: time };

const signals = z.strictObject({
  ...entry,
  signals: z.array(
    z.strictObject({
      type: z.enum(SIGNAL_TYPES),
      user: name,
      at: time,
      place: z.int().min(1).optional(),
      fact: key.optional(),
      lasting: z.boolean().optional(),
    }),
  ),
  links: z.array(z.strictObject({ claim: key, at: time, until: time.optional() })),
});

const audiences = z.strictObject({
  ...entry,
  recalls: z.int().min(0),
  hearings: z.array(z.strictObject({ user: name, at: time, by: z.enum(CHANNELS), sessionId: name.optional() })),
});

const shelves = z.strictObject({
  ...entry,
  scope,
  pins: z.array(key),
  wanted: z.array(z.strictObject({ claim: key, heat: z.number().min(0), at: time })),
});

const proposals = z.strictObject({
  ...entry,
  type: z.enum(PROPOSAL_TYPES),
  facts: z.array(key),
  closedAt: time.optional(),
});

const FACTS_NAMED: Record<string, number> = { pin: 1, unpin: 1, confirm: 1, link: 2, promote: 2, demote: 2 };

const steps = z
  .strictObject({
    ...entry,
    action: z.enum(STEPS),
    by: name,
    facts: z.array(key),
    proposal: key.optional(),
    amount: z.int().optional(),
    undoes: key.optional(),
    undoneAt: time.optional(),
  })
  .refine(({ action, facts }) => facts.length >= (FACTS_NAMED[action] ?? 0), 'it names too few facts');

const retention = z.strictObject({ ...entry, days: z.int().min(1) });

const ledgers = {
  erased: z.strictObject(entry),
  audit,
  told,
  aliases,
  signals,
  audiences,
  shelves,
  proposals,
  steps,
  retention,
};

export const EXPORTED_LEDGERS = Object.keys(ledgers) as (keyof typeof ledgers)[];

/** Each line has one key, which says what it holds. */
const RECORDS = {
  message,
  fact,
  verdict,
  ruling,
  ...ledgers,
};

export const record = z.strictObject(RECORDS).partial();
export const header = z.object({ format: z.literal(FORMAT), version: z.int(), dataset: z.string(), clock: time });
export const ending = z.object({ end: z.object({ records: z.int() }) });

export type ExportRecord = z.output<typeof record>;
export type ExportHeader = z.output<typeof header>;

/** A record, or what is wrong with it. */
export function readRecord(value: unknown): ExportRecord | string {
  const parsed = record.safeParse(value);
  if (parsed.success) return Object.keys(parsed.data).length === 1 ? parsed.data : 'it must hold exactly one record';
  const [issue] = parsed.error.issues;
  return `${issue?.path.join('.') || 'the line'} is not as exported (${issue?.message})`;
}

export function versionProblem({ version }: Pick<ExportHeader, 'version'>): string | undefined {
  if (version <= FORMAT_VERSION) return undefined;
  return `This export is of format ${version}, and this Hitherto reads up to ${FORMAT_VERSION}. Upgrade Hitherto.`;
}
