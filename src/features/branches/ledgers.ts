import { z } from 'zod';
import { type LedgerRules, stored } from '../../core/call/ledger.ts';

// core/write/branches.ts keeps these ledgers. A branch's name is the only text in them.

const { entry, key, name, time } = stored;
const since = time.optional();

const branches = z.strictObject({
  ...entry,
  id: key,
  name: name.optional(),
  said: z.array(
    z.strictObject({
      fact: key,
      at: time,
      portable: z.boolean(),
      imported: z.boolean(),
      erased: z.boolean().optional(),
    }),
  ),
  ends: z.array(z.strictObject({ how: z.enum(['merged', 'abandoned', 'unknown']), at: time, since })),
  open: z.strictObject({ at: time, since }).optional(),
});

const repositories = z.strictObject({
  ...entry,
  default: name.optional(),
  listedAt: time.optional(),
  activeAt: time.optional(),
  branches: z.array(key),
  open: z.array(key),
});

const placements = z.strictObject({
  ...entry,
  line: name,
  portable: z.boolean(),
  end: z.strictObject({ how: z.enum(['merged', 'abandoned']), at: time }).optional(),
});

export const ledgers: LedgerRules<'branches' | 'repositories' | 'placements'> = {
  branches: {
    exported: branches,
    erase: {
      rewrite(branch, { facts, isIn }) {
        if (!branch.said.some(({ fact }) => facts.has(fact)) && !isIn([branch.name])) return branch;
        const said = branch.said.map((one) => (facts.has(one.fact) ? { ...one, erased: true } : one));
        if (said.every(({ erased }) => erased) && branch.ends.length === 0) return undefined;
        const keepsName = said.some(({ erased }) => !erased) && !isIn([branch.name]);
        return { ...branch, said, name: keepsName ? branch.name : undefined };
      },
    },
  },
  repositories: {
    exported: repositories,
    erase: { rewrite: (project, { isIn }) => (isIn([project.default]) ? { ...project, default: undefined } : project) },
  },
  // An erased fact still ends what it had replaced. Without its placement it would do so on the default branch.
  placements: { exported: placements, erase: false },
};
