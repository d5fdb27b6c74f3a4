import { z } from 'zod';
import { type LedgerRules, stored } from '../../core/call/ledger.ts';
import * as shapes from '../../core/call/shapes.ts';
import type { Ledgers } from '../../store/records.ts';
import { FOREVER } from '../../timeline/intervals.ts';

// An export is JSON Lines: a header, the records in the order below, and an end line. It holds the log and the ledgers,
// and nothing that can be derived from them. Times are epoch milliseconds.

export const FORMAT = 'hitherto-export';
/** Each version only adds fields and ledgers, so the earlier ones read as they are. */
export const FORMAT_VERSION = 3;

const { time, key, name, scope } = stored;
/** Only an interval's end may be open. */
const end = z.union([time, z.literal(FOREVER)]);
const text = z.string();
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
  branch: name.optional(),
  url: text.optional(),
  withdrawn: z.boolean().optional(),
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
  extractor: name.optional(),
  quotes: z.array(text).optional(),
  cites: z.array(key).optional(),
  branch: name.optional(),
  portable: z.boolean().optional(),
  things: z.array(name).optional(),
  keywords: z.array(name).optional(),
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
    last: z.boolean().optional(),
    resumes: z.boolean().optional(),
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

/** Each line has one key, which says what it holds. A detector's finding is a `verdict` there. */
const logRecord = z.strictObject({ message, fact, verdict, ruling }).partial();

export const header = z.object({ format: z.literal(FORMAT), version: z.int(), dataset: z.string(), clock: time });
export const ending = z.object({ end: z.object({ records: z.int() }) });

export type LogRecord = z.output<typeof logRecord>;
export type ExportRecord = LogRecord & Partial<Ledgers>;
export type ExportHeader = z.output<typeof header>;

export function exportedLedgers(ledgers: LedgerRules): (keyof Ledgers)[] {
  return (Object.keys(ledgers) as (keyof Ledgers)[]).filter((ledger) => ledgers[ledger].exported);
}

/** The function that it gives returns a line's record, or what is wrong with it. */
export function recordReader(ledgers: LedgerRules): (value: unknown) => ExportRecord | string {
  const entries = exportedLedgers(ledgers).map((ledger) => [
    ledger,
    (ledgers[ledger].exported as z.ZodType).optional(),
  ]);
  const record = logRecord.extend(Object.fromEntries(entries));
  return (value) => {
    const parsed = record.safeParse(value);
    if (parsed.success) {
      return Object.keys(parsed.data).length === 1 ? (parsed.data as ExportRecord) : 'it must hold exactly one record';
    }
    const [issue] = parsed.error.issues;
    return `${issue?.path.join('.') || 'the line'} is not as exported (${issue?.message})`;
  };
}

export function versionProblem({ version }: Pick<ExportHeader, 'version'>): string | undefined {
  if (version <= FORMAT_VERSION) return undefined;
  return `This export is of format ${version}, and this Hitherto reads up to ${FORMAT_VERSION}. Upgrade Hitherto.`;
}
