import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import * as shapes from '../../core/call/shapes.ts';
import { DOCUMENT_PREFIX, keyOf } from '../../shared/ids.ts';
import { LIMITS } from '../../shared/limits.ts';

export const FACTS_PER_VERSION = 2000;

const DIGEST_LENGTH = 12;

const path = z.string().trim().min(1).max(LIMITS.factText);

const fact = z.strictObject({
  text: fields.prose,
  section: z.int().min(0).describe('The index of the section that says it'),
  kind: shapes.kind.optional(),
  reason: fields.prose.optional(),
  subject: fields.name.optional(),
  droppedLater: z.boolean().optional().describe('A later commit takes it out, so it is not compared with other facts'),
  context: fields.prose.optional().describe('The headings and globs that its text starts with, before a colon'),
});

/** A document as it stood at one time. */
export const version = z.strictObject({
  path: path.describe('Its path in the repository'),
  repository: fields.name.optional().describe('Tells apart the files of one name in one project'),
  project: fields.name.optional(),
  author: fields.name.optional(),
  basis: shapes.basis.optional(),
  at: fields.time.optional().describe('When this version was written; default now'),
  savedAt: fields.time.optional().describe('When this copy was last current; default at. An outdated copy is ignored'),
  historic: z.boolean().optional().describe('It is a past commit: compare it with what stood at the time'),
  date: fields.time.optional().describe("The document's own date, from which its first facts hold"),
  sections: z.array(z.string().min(1).max(LIMITS.messageText)).max(LIMITS.messagesPerCall),
  facts: z
    .array(fact)
    .min(0)
    .max(FACTS_PER_VERSION)
    .optional()
    .describe('All that it states. Facts that are left out end'),
  partial: z.boolean().optional().describe('Some facts could not be read, so none ends for being left out'),
  dropped: z
    .array(fields.prose)
    .min(0)
    .optional()
    .describe('The facts that a past commit took out. With it, facts lists only those that the commit put in'),
  parts: z
    .array(path)
    .min(0)
    .optional()
    .describe('What follows the # in each document path#… that is part of this one. Other such parts end'),
  renamedFrom: path.optional().describe('Its path before this version'),
  replaces: z.array(path).max(LIMITS.replaces).optional().describe('Paths of the documents that it supersedes'),
  end: z
    .strictObject({
      at: fields.time.optional(),
      reason: fields.prose.optional(),
      bySuccessor: z.boolean().optional().describe('A later call ends it, through replaces'),
    })
    .optional()
    .describe('The document is superseded or deprecated'),
});

export type Version = z.output<typeof version>;

/** The session that holds a document's sections. Clones agree on it; projects and repositories do not share it. */
export function sessionOf(file: string, repository: string | undefined, project: string | undefined): string {
  const owners = new Set([project, repository].flatMap((name) => name?.toLowerCase() ?? []));
  const name = [...owners, file].join(':');
  const room = LIMITS.name - DOCUMENT_PREFIX.length;
  if (name.length <= room) return DOCUMENT_PREFIX + name;
  return `${DOCUMENT_PREFIX}${keyOf([name], DIGEST_LENGTH)}:${name.slice(DIGEST_LENGTH + 1 - room).toWellFormed()}`;
}

export { isDocument } from '../../shared/ids.ts';
