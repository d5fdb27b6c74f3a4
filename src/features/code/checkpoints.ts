import { z } from 'zod';
import { projectToWrite } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineRead, defineWrite } from '../../core/call/operation.ts';
import { append } from '../../core/write/append.ts';
import { checkpoint, repositoryKey } from './ledgers.ts';

// The server keeps the checkpoint, so that a fresh clone in CI goes on where any other left off.

export const repository = {
  project: fields.name,
  repository: fields.name.describe('Tells apart the repositories of one project'),
};

/** The repository's key, if the caller may write in its project. */
export function ownRepository({ caller }: Context, named: { project: string; repository: string }): string {
  projectToWrite(caller, named.project);
  return repositoryKey(named.project, named.repository);
}

export const syncState = defineRead({
  title: "Read sync's checkpoint",
  description: 'How far `hitherto sync` has come with a repository.',
  role: 'writer',
  input: z.strictObject(repository),
  output: z.object(checkpoint.shape),

  async run(input, context) {
    const [entry] = await context.store.entries('syncs', [ownRepository(context, input)]);
    const data = entry?.checkpoint ?? {};
    return { data, text: () => (data.history ? `Synced up to ${data.history.commit}.` : 'Never synced.') };
  },
});

export const syncMark = defineWrite({
  title: "Move sync's checkpoint",
  description: 'Note how far `hitherto sync` has come with a repository. What is left out stays as it was.',
  role: 'writer',
  input: z.strictObject({ ...repository, ...checkpoint.shape }),
  output: z.object({}),

  async run({ project, repository: name, ...moved }, context) {
    const key = ownRepository(context, { project, repository: name });
    const [before] = await context.store.entries('syncs', [key]);
    const entry = { key, at: context.calendar.now, project, checkpoint: { ...before?.checkpoint, ...moved } };
    await append(context, { ledgerWrites: [{ ledger: 'syncs', entry }] });
    return { data: {}, text: () => 'Noted.' };
  },
});
