import { z } from 'zod';
import { ERASED_NAME, type LedgerRules, stored } from '../../core/call/ledger.ts';

const { key, name, time } = stored;

const audit = z.strictObject({
  key,
  at: time,
  by: name,
  token: name.optional(),
  action: name,
  detail: z.string().optional(),
  ids: z.array(key).optional(),
  sessionId: name.optional(),
});

const aliases = z.strictObject({ key: name, at: time, alias: name, name });

export const ledgers: LedgerRules<'tokens' | 'audit' | 'aliases'> = {
  tokens: { exported: false, erase: false },
  audit: {
    exported: audit,
    erase: {
      rewrite(entry, { sessions, isName, isIn }) {
        const { sessionId, ...rest } = entry;
        if (isName(entry.by)) return { ...rest, by: ERASED_NAME };
        return isIn([sessionId]) || sessions.has(sessionId ?? '') ? rest : entry;
      },
    },
  },
  aliases: {
    exported: aliases,
    erase: {
      rewrite: (entry, { isIn, isName }) => (isIn([entry.alias, entry.name]) || isName(entry.name) ? undefined : entry),
    },
  },
};
