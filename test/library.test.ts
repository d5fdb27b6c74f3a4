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

test('a program can be the reader', async () => {
  const memory = await openMemory({ data: scratch() });
  const messages = [
    { role: 'assistant', text: 'Shall I render thumbnails on first view?' },
    { role: 'user', text: 'yes please' },
  ];
  await memory.ingestSession({ sessionId: 's', messages });
  const { task } = await memory.readingNext();
  const cited = { proposed: { turn: 1, quote: 'render thumbnails' }, decided: { turn: 2, quote: 'yes' } };
  const fact = { text: 'Thumbnails are rendered on first view.', kind: 'decision', certain: true, ...cited };
  const reply = JSON.stringify({ facts: [fact], sessions: [{ session: 1, title: 'Thumbnails', done: 'Agreed.' }] });
  await memory.readingSubmit({ id: task.id, reply });
  expect((await memory.recall({ query: 'thumbnails' })).facts).toMatchObject([{ text: fact.text }]);
  await memory.close();
});
