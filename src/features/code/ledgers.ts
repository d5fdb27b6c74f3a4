import { z } from 'zod';
import { type LedgerRules, stored } from '../../core/call/ledger.ts';
import { foldName } from '../../language/names.ts';
import { keyOf } from '../../shared/ids.ts';
import type { LedgerEntry } from '../../store/records.ts';

/** One file of a project's code. */
export interface FileEntry extends LedgerEntry {
  readonly path: string;
  /** The ids of the facts that are anchored in it. */
  readonly facts: readonly string[];
  readonly imports: readonly string[];
  readonly formerPaths: readonly string[];
}

/** How far `sync` has come with one repository. */
export const checkpoint = z.strictObject({
  defaultBranch: stored.name.optional(),
  history: z
    .strictObject({ commit: stored.key, committedAt: stored.time })
    .optional()
    .describe('The last commit whose documents and messages are stored'),
  branches: stored.key.optional().describe('A hash of the branches as they were last settled'),
  discussions: z.iso.datetime({ offset: true }).optional().describe('The last change on GitHub that was imported'),
  code: z
    .strictObject({ commit: stored.key, seen: z.int().min(0), retryAfter: z.int().min(0) })
    .optional()
    .describe('The commit that anchors were checked against, and two places in the log of facts'),
});

export type Checkpoint = z.output<typeof checkpoint>;

export interface SyncEntry extends LedgerEntry {
  readonly project: string;
  readonly checkpoint: Checkpoint;
}

declare module '../../store/records.ts' {
  interface Ledgers {
    readonly files: FileEntry;
    readonly syncs: SyncEntry;
  }
}

export function repositoryKey(project: string, repository: string): string {
  return keyOf([project.toLowerCase(), repository.toLowerCase()]);
}

/** Folded as the files of messages are, so that those lead here. */
export function fileKey(project: string, path: string): string {
  return keyOf([project.toLowerCase(), foldName(path)]);
}

const { entry, key, time } = stored;

export const PATH_LENGTH = 1000;
export const path = z.string().min(1).max(PATH_LENGTH);

export const anchor = z.strictObject({
  file: path,
  symbol: stored.name.optional(),
  gone: z.strictObject({ commit: key, at: time }).optional(),
});

export const ledgers: LedgerRules<'anchors' | 'files' | 'syncs'> = {
  anchors: {
    exported: z.strictObject({ ...entry, repository: key, anchors: z.array(anchor) }),
    erase: {
      rewrite: (one, { facts, isIn }) =>
        facts.has(one.key) || isIn(one.anchors.flatMap(({ file, symbol }) => [file, symbol])) ? undefined : one,
    },
  },
  files: {
    exported: z.strictObject({
      ...entry,
      path,
      facts: z.array(key),
      imports: z.array(path),
      formerPaths: z.array(path),
    }),
    erase: {
      rewrite(file, erased) {
        if (erased.isIn([file.path])) return undefined;
        const facts = file.facts.filter((id) => !erased.facts.has(id));
        const imports = file.imports.filter((other) => !erased.isIn([other]));
        const formerPaths = file.formerPaths.filter((other) => !erased.isIn([other]));
        const kept = facts.length + imports.length + formerPaths.length;
        const isWhole = kept === file.facts.length + file.imports.length + file.formerPaths.length;
        return isWhole ? file : { ...file, facts, imports, formerPaths };
      },
    },
  },
  syncs: {
    exported: z.strictObject({ ...entry, project: stored.name, checkpoint: checkpoint.transform(fromFirstFact) }),
    erase: {
      rewrite(sync, { facts, isIn }) {
        if (isIn([sync.project, sync.checkpoint.defaultBranch])) return undefined;
        const kept = facts.size === 0 ? sync.checkpoint : fromFirstFact(sync.checkpoint);
        return kept === sync.checkpoint ? sync : { ...sync, checkpoint: kept };
      },
    },
  },
};

/** A restore or an erasure gives facts other places in the log, so the next sync looks at all of them again. */
function fromFirstFact(before: Checkpoint): Checkpoint {
  return before.code ? { ...before, code: { ...before.code, seen: 0, retryAfter: 0 } } : before;
}
