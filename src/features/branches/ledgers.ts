import { z } from 'zod';
import { type LedgerRules, stored } from '../../core/call/ledger.ts';

// core/write/branches.ts keeps these ledgers. A branch's name is the only text in them.

const { entry, key, name, time } = stored;
const since = time.optional();

const branches = z.strictObject({
  ...entry,
  id: key,
  name: name.optional(),
  said: z.array(z.strictObject({ fact: key, at: time, portable: z.boolean(), imported: z.boolean() })),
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
        const said = branch.said.filter(({ fact }) => !facts.has(fact));
        const name = said.length === 0 || isIn([branch.name]) ? undefined : branch.name;
        if (said.length + branch.ends.length === 0 && !branch.open) return undefined;
        return said.length === branch.said.length && name === branch.name ? branch : { ...branch, said, name };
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
