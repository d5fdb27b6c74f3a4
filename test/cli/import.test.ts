import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { newDataset } from '../support/stores.ts';

const TRANSCRIPT = readFileSync(new URL('../fixtures/claude-code-session.jsonl', import.meta.url), 'utf8');

let server = null;
beforeAll(async () => {
  server = await serve();
});

function importer() {
  const dataset = newDataset();
  return {
    async run(args, stdin) {
      const result = await cli(['import', ...args, '--json'], {
        env: { HITHERTO_URL: `${server.url}/mcp/${dataset}` },
        stdin,
      });
      return { ...result, summary: JSON.parse(result.stdout) };
    },
    recall: async (input) => (await server.post(dataset, 'recall', input)).body,
  };
}

const prompt = (content, more) =>
  JSON.stringify({
    type: 'user',
    uuid: crypto.randomUUID(),
    sessionId: 's',
    timestamp: '2025-05-05T10:00:00Z',
    message: { role: 'user', content },
    ...more,
  });

test('a folder of transcripts becomes a timeline, once', async () => {
  const [folder, { run, recall }] = [scratch(), importer()];
  mkdirSync(join(folder, 'tides'));
  writeFileSync(join(folder, 'tides', 'one.JSONL'), `\uFEFF${TRANSCRIPT.replaceAll('\n', '\r\n\r\n')}`);
  writeFileSync(join(folder, 'other.json'), '{"not": "a transcript"}');
  const first = await run([folder, '--project', 'tides', '--author', 'ana']);
  expect(first).toMatchObject({
    code: 0,
    summary: { files: 1, messages: 11, facts: 5, contradictions: 1, damagedLines: 0 },
  });
  expect((await recall({ query: 'unit tests in February 2025', limit: 1 })).facts).toMatchObject([
    { text: 'We use Jest for unit tests.', project: 'tides', authors: ['ana'] },
  ]);
  expect((await run(['-'], TRANSCRIPT)).summary).toMatchObject({ messages: 0, alreadyStored: 11, facts: 0 });
});

test('damaged lines are named by number, and the rest is kept', async () => {
  const lines = [
    prompt('one'),
    '{"type":"user","mess',
    prompt('two', { timestamp: '2099-01-01T00:00:00Z' }),
    prompt('three'),
  ];
  const { stderr, summary } = await importer().run(['-'], lines.join('\n'));
  expect(stderr).toMatch(/line 2 was skipped.*\n.*line 3 was skipped: at: .* future/);
  expect(summary).toMatchObject({ messages: 2, damagedLines: 2 });
});

test('a file that cannot be read is named, and the others go on', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'a.jsonl'), '# Notes\n\nNot JSON at all.\n');
  writeFileSync(join(folder, 'b.jsonl'), TRANSCRIPT);
  const { code, stderr, summary } = await importer().run([
    join(folder, 'missing'),
    scratch(),
    folder,
    join(folder, 'a.jsonl'),
  ]);
  for (const problem of [/missing: there is no such file/, /has no sessions or documents/, /a\.jsonl: .*not a session/])
    expect(stderr).toMatch(problem);
  expect({ code, ...summary }).toMatchObject({ code: 1, files: 1, failedFiles: 3, messages: 11 });
});

test('a long session with a huge message goes through whole', async () => {
  const { run, recall } = importer();
  const lines = [
    ...Array.from({ length: 1200 }, (_, index) => prompt(`step ${index}`)),
    prompt(`${'filler '.repeat(40_000)}pelican`),
  ];
  expect((await run(['-'], lines.join('\n'))).summary).toMatchObject({ messages: 1203, damagedLines: 0 });
  expect((await recall({ query: 'pelican' })).messages).toHaveLength(1);
});

test('an empty file, as a failed export leaves, is called empty', async () => {
  const file = join(scratch(), 'memory.jsonl');
  writeFileSync(file, '');
  expect(await importer().run([file])).toMatchObject({ code: 1, stderr: expect.stringContaining('it is empty') });
});

test('the aim of a plan that the person approved is remembered', async () => {
  const { run, recall } = importer();
  const plan = '# Plan: Uploads\n\n## Summary\nStore uploads in S3 instead of on disk.\n\n## Steps\n- Edit';
  await run(
    ['-'],
    prompt(`Implement the following plan:\n\n${plan}\nIf you need specific details from before exiting plan mode`),
  );
  expect((await recall({})).facts).toMatchObject([{ text: 'We decided to store uploads in S3 instead of on disk.' }]);
});
