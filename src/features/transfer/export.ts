import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import * as fields from '../../core/call/fields.ts';
import { defineOperation } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { listed, Pager, type Source } from '../../core/view/paging.ts';
import { scanLog, walkLedger } from '../../core/view/scan.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { Ledgers, LogRecords } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { exportedLedgers, FORMAT, FORMAT_VERSION, header } from './format.ts';

const PAGE_RECORDS = 500;
const PAGE_CHARACTERS = 2_000_000;

export const exportDataset = defineOperation({
  title: 'Export a dataset',
  description:
    'Read the whole log a page at a time, as it stood at the first page. `hitherto export` writes it as a file.',
  role: 'admin',
  effect: 'reads',
  auditedRead: true,
  input: z.strictObject({ cursor: fields.paging.cursor }),
  output: z.object({ header, records: z.array(z.looseObject({})), cursor: shapes.cursor }),

  async execute(input, { read, write, caller }) {
    if (input.cursor === undefined) {
      // A dataset that does not exist is not made by asking for it.
      await write(
        async (context) => context.store.clock > 0 && append(context, { ledgerWrites: [auditEntry(context, {})] }),
      );
    }
    return read(async ({ store, ledgers }) => {
      const pager = new Pager(input, store.clock);
      const clock = pager.now;
      await checkUndisturbed(store, clock, input.cursor !== undefined);
      const page = await pager.read(sources(store, exportedLedgers(ledgers), clock), PAGE_RECORDS);
      let room = PAGE_CHARACTERS;
      const records = page.items.filter((item) => {
        const fits = room > 0;
        room -= JSON.stringify(item).length;
        return fits;
      });
      const data = {
        header: { format: FORMAT, version: FORMAT_VERSION, dataset: caller.dataset, clock } as const,
        records,
        cursor: page.cursorAfter(records.length),
      };
      return { data, text: () => JSON.stringify(data) };
    });
  },
});

/** The log only grows, so its state at `clock` can be read over many calls, unless something is erased meanwhile. */
async function checkUndisturbed(store: Reader, clock: number, resumed: boolean): Promise<void> {
  if (!resumed) return;
  const [erased] = await store.listEntries('erased', { order: 'newest', limit: 1 });
  const [oldest] = await store.listEntries('audit', { order: 'oldest', limit: 1 });
  if (!oldest || oldest.at > clock || (erased && erased.at > clock)) {
    throw new HithertoError('conflict', 'Something was erased while the export ran. Discard it and export again.');
  }
}

type Line = Record<string, object>;

function sources(store: Reader, ledgers: readonly (keyof Ledgers)[], clock: number): Source<Line>[] {
  const log = <Kind extends keyof LogRecords>(kind: Kind, lineOf: (record: LogRecords[Kind]) => Line): Source<Line> =>
    listed<LogRecords[Kind], Line>(
      async function* (start) {
        for await (const { seq, record } of scanLog(store, kind, start && start.at - 1)) {
          yield { record, position: { at: seq, key: '' } };
        }
      },
      (record) => ((record.recordedAt ?? 0) <= clock ? [lineOf(record)] : []),
    );
  const ledger = (name: keyof Ledgers): Source<Line> =>
    listed<{ at: number }, Line>(
      (start) => walkLedger(store, name, { order: 'oldest', start, limit: PAGE_RECORDS }),
      (entry) => (entry.at <= clock ? [{ [name]: entry }] : []),
    );
  return [
    log('messages', ({ terms: _, ...message }) => ({ message })),
    log('facts', ({ mentions: _, ...fact }) => ({ fact })),
    log('findings', (finding) => ({ verdict: finding })),
    log('rulings', (ruling) => ({ ruling })),
    ...ledgers.map(ledger),
  ];
}
