import { z } from 'zod';
import type { AuditEntry } from '../../store/records.ts';
import { checkRequirement, SERVER_DATASET } from '../access/caller.ts';
import * as fields from '../input/fields.ts';
import { askedBy } from '../input/times.ts';
import { defineOperation } from '../operation.ts';
import { listed, Pager } from '../read/paging.ts';
import { iso } from '../read/present.ts';
import { walkLedger } from '../read/scan.ts';
import * as shapes from '../shapes.ts';
import { moreAt, withinBudget } from '../text/budget.ts';
import { inline } from '../text/lines.ts';

const entry = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  by: z.string(),
  token: z.string().optional(),
  action: z.string(),
  detail: z.string().optional(),
  ids: z.array(z.string()).optional(),
  sessionId: z.string().optional(),
});

export const audit = defineOperation({
  title: 'Show the audit log',
  description: 'List who wrote, ruled, erased, exported and restored in a dataset, newest first.',
  role: 'admin',
  effect: 'reads',
  input: z.strictObject({
    server: z.boolean().optional().describe('The log of tokens and datasets instead'),
    ...fields.range,
    ...fields.paging,
  }),
  output: z.object({ entries: z.array(entry), cursor: shapes.cursor }),

  execute(input, { read, caller }) {
    const { server, limit = fields.DEFAULT_LIMIT } = input;
    if (server) checkRequirement(caller, "The server's audit log", { role: 'admin', serverWide: true });
    return read(
      async ({ store, calendar }) => {
        const pager = new Pager(input, calendar.now);
        const { window } = askedBy(input, { ...calendar, now: pager.now });
        const newest = listed<AuditEntry, AuditEntry>(
          async function* (start = window && { at: window.to, key: '' }) {
            for await (const found of walkLedger(store, 'audit', { order: 'newest', start, limit: limit + 1 })) {
              if (window && found.record.at < window.from) return;
              yield found;
            }
          },
          (found) => [found],
        );
        const page = await pager.read([newest], limit);
        const entries = page.items.map(({ key, at, ids, ...rest }) => ({
          id: key,
          at: iso(at),
          ...rest,
          ids: ids && [...ids],
        }));
        const heading = entries.length > 0 ? 'Audit log:' : 'The audit log has no such entries.';
        return {
          data: { entries, cursor: page.cursorAfter(entries.length) },
          text: () => withinBudget(heading, entries.map(line), (shown) => moreAt(page.cursorAfter(shown))),
        };
      },
      server ? SERVER_DATASET : undefined,
    );
  },
});

function line({ at, by, token, action, detail, ids = [], sessionId }: z.output<typeof entry>): string {
  const about = [detail, sessionId && `session ${sessionId}`, ids.slice(0, 5).join(' ')].filter(Boolean).join('; ');
  return inline(`${at} ${by}${token ? ` (${token})` : ''} ${action} ${about}`);
}
