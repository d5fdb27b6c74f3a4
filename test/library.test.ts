import { HithertoError, openMemory } from 'hitherto';
import { expect, test } from 'vitest';
import { scratch } from './support/scratch.ts';

test('the package entry opens a memory in-process, and keeps it across restarts', async () => {
  const data = scratch();
  const first = await openMemory({ data, user: 'ana', project: 'shop' });
  await first.ingestSession({ sessionId: 's', messages: [{ role: 'user', text: 'We use pnpm for installs.' }] });
  await expect(first.recall({ at: 'someday' })).rejects.toThrow(HithertoError);
  await first.close();
  await expect(first.recall()).rejects.toThrow(/closed/);

  const second = await openMemory({ data });
  expect((await second.recall()).facts).toMatchObject([{ authors: ['ana'], project: 'shop' }]);
  expect(await second.text('recall', { query: 'pnpm' })).toContain('We use pnpm for installs.');
  await second.close();
});
