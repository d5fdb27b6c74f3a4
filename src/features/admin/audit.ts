import { z } from 'zod';
import { checkRequirement, SERVER_DATASET } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineOperation } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { askedBy } from '../../core/call/times.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { inline } from '../../core/view/lines.ts';
import { listed, Pager } from '../../core/view/paging.ts';
import { iso } from '../../core/view/present.ts';
import { walkLedger } from '../../core/view/scan.ts';
import type { AuditEntry } from '../../store/records.ts';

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
