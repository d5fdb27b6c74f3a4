import { z } from 'zod';
import { type LedgerRules, stored } from '../../core/call/ledger.ts';

const { entry, key, time } = stored;

const anchor = z.strictObject({
  file: z.string().max(1000),
  symbol: stored.name.optional(),
  gone: z.strictObject({ commit: key, at: time }).optional(),
});

export const ledgers: LedgerRules<'anchors'> = {
  anchors: {
    exported: z.strictObject({ ...entry, repository: key, anchors: z.array(anchor) }),
    erase: {
      rewrite: (one, { facts, isIn }) =>
        facts.has(one.key) || isIn(one.anchors.flatMap(({ file, symbol }) => [file, symbol])) ? undefined : one,
    },
  },
};
