import { z } from 'zod';
import { refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import * as fields from '../../core/call/fields.ts';
import { defineWrite } from '../../core/call/operation.ts';
import { iso } from '../../core/view/present.ts';
import { append } from '../../core/write/append.ts';
import { withIndexTerms } from '../../core/write/compose.ts';
import { searchTerms } from '../../language/terms.ts';
import { HithertoError } from '../../shared/errors.ts';
import { CLOCK_SKEW_MS, LIMITS } from '../../shared/limits.ts';
import type { LedgerWrite } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { type ExportRecord, exportedLedgers, header, recordReader, versionProblem } from './format.ts';

export const restore = defineWrite({
  title: 'Restore an export',
  description:
    'Add the next records of an export to an empty dataset, keeping ids, clocks and rulings. Records that are ' +
    'already in are skipped, so a restore that was cut short can be run again. `hitherto import` does this for a file.',
  role: 'admin',
  input: z.strictObject({
    exportId: fields.name.describe('Any name that is the same for all parts of one export'),
    header,
    offset: z.int().min(0).describe('How many records come before these'),
    records: z.array(z.looseObject({})).max(LIMITS.messagesPerCall),
  }),
  output: z.object({ added: z.int(), done: z.int() }),

  async run({ exportId, header: { version, clock }, offset, records: given }, original) {
    const { store, calendar } = original;
    const problem = versionProblem({ version });
    if (problem) refuse(problem);
    if (clock > calendar.now + CLOCK_SKEW_MS)
      refuse(`header: the export is dated ${iso(clock)}. Check this server's clock.`);
    const context = { ...original, calendar: { ...calendar, now: Math.max(calendar.now, clock + 1) } };

    const [progress] = await store.entries('restores', [exportId]);
    if (!progress) await checkEmpty(store, original.caller.dataset);
    const before = progress?.done ?? 0;
    if (offset > before) refuse(`offset: only ${before} records are in. Send the next ones, from that offset.`);
    const readRecord = recordReader(context.ledgers);
    const records = given
      .slice(before - offset)
      .map((value, index) => checked(readRecord(value), before + index, clock));
    const done = before + records.length;

    const each = <Kind extends keyof ExportRecord>(kind: Kind): NonNullable<ExportRecord[Kind]>[] =>
      records.flatMap((record) => record[kind] ?? []) as NonNullable<ExportRecord[Kind]>[];
    const [messages, facts, rulings] = [each('message'), each('fact'), each('ruling')];
    checkNew(
      messages.map(({ key }) => key),
      await store.messages(messages.map(({ key }) => key)),
    );
    checkNew(
      facts.map(({ id }) => id),
      await store.facts({ ids: facts.map(({ id }) => id) }),
    );
    checkNew(
      rulings.map(({ id }) => id),
      await store.rulings(rulings.map(({ id }) => id)),
    );
    if (records.length > 0 || !progress) {
      await append(context, {
        messages: messages.map((message) => ({ ...message, terms: searchTerms(message.text) })),
        facts: facts.map(withIndexTerms),
        findings: each('verdict'),
        rulings,
        ledgerWrites: [
          ...exportedLedgers(context.ledgers).flatMap((ledger) =>
            each(ledger).map((entry) => ({ ledger, entry }) as LedgerWrite),
          ),
          ...(progress ? [] : [auditEntry(context, {})]),
          { ledger: 'restores', entry: { key: exportId, at: context.calendar.now, done } },
        ],
      });
    }
    return { data: { added: records.length, done }, text: () => `Restored ${records.length} records; ${done} so far.` };
  },
});

/** Anything else could undo an erasure, or put one history's rulings over another's facts. */
async function checkEmpty(store: Reader, dataset: string): Promise<void> {
  const found = [
    ...(await store.scan('messages', 0, 1)),
    ...(await store.scan('facts', 0, 1)),
    ...(await store.listEntries('erased', { order: 'newest', limit: 1 })),
  ];
  if (found.length === 0) return;
  throw new HithertoError(
    'conflict',
    `The dataset ${dataset} is not empty. Restore into a new one (/mcp/NAME), or delete this one first.`,
  );
}

function checked(record: ExportRecord | string, index: number, clock: number): ExportRecord {
  if (typeof record === 'string') refuse(`records: record ${index + 1} of the export: ${record}.`);
  const { message, fact, verdict, ruling } = record;
  const learnedAt = message?.at ?? (fact ?? verdict ?? ruling)?.learnedAt ?? clock;
  if (learnedAt > clock) refuse(`records: record ${index + 1} of the export is dated after the export itself.`);
  return record;
}

function checkNew(keys: readonly string[], stored: readonly unknown[]): void {
  if (stored.length === 0 && new Set(keys).size === keys.length) return;
  throw new HithertoError(
    'conflict',
    'records: one of these is already in the dataset. Restore into one that nobody else writes to.',
  );
}
