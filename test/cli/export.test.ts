import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { NEO4J, settingsFor } from '../support/neo4j.ts';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { newDataset } from '../support/stores.ts';

const own = {};

function datasetOn(server) {
  const name = newDataset();
  const run = (args, stdin) => cli(args, { env: { HITHERTO_URL: `${server.url}/mcp/${name}` }, stdin });
  return {
    run,
    post: (tool, input) => server.post(name, tool, input),
    // Otherwise asking would count as use, and change what is compared.
    call: async (tool, input) => (await server.post(name, tool, input, { 'x-hitherto-browsing': '1' })).body,
  };
}

async function fill({ call }) {
  const cacheIs = async (object, learnedAt, more) =>
    (
      await call('remember', {
        text: `The api cache is ${object}.`,
        subject: 'api',
        predicate: 'cache',
        object,
        exclusive: true,
        learnedAt,
        ...more,
      })
    ).fact;
  const redis = await cacheIs('Redis', '2025-01-10');
  await call('forget', { id: (await cacheIs('Quokka', '2025-02-01')).id, confirm: true });
  await cacheIs('Valkey', '2025-06-09', { validFrom: '2025-03-01', replaces: [redis.id] });
  const { id: keep } = await cacheIs('Dragonfly', '2025-08-01', { author: 'dan' });
  await cacheIs('KeyDB', '2025-09-01', { project: 'web' });
  await call('resolve', {
    id: (await call('contradictions')).contradictions[0].id,
    verdict: 'changed',
    keep,
    at: '2025-08-15',
    note: 'asked',
  });
  const said = [
    'We use Jest for unit tests.',
    'We switched from Jest to Vitest for unit tests.',
    'the 网关 broke on 3 February \u2028\u0000',
  ];
  const messages = [...said, ...Array.from({ length: 700 }, (_, index) => `note ${index}`)];
  await call('ingest_session', {
    sessionId: 's',
    messages: messages.map((text, index) => ({ role: 'user', text, at: `2025-0${Math.min(index + 1, 4)}-05` })),
  });
  await call('retire', { id: redis.id, how: 'ended', at: '2025-01-20' });
}

async function answers({ call }) {
  const found = [];
  for (const knownAt of ['2025-02', '2025-07', '2025-12', undefined]) {
    for (const project of [undefined, 'web'])
      found.push((await call('recall', { after: '1990', include: 'facts', limit: 200, knownAt, project })).facts);
    found.push((await call('contradictions', { status: 'all', knownAt })).contradictions);
  }
  const explained = await Promise.all(found[9].map(({ id }) => call('explain', { id })));
  const changes = await call('changes', { clock: 'learned', limit: 200 });
  return { found, explained, changes, messages: await call('recall', { query: '网关', at: '2025-02' }) };
}

beforeAll(async () => {
  own.embedded = await serve();
  own.source = datasetOn(own.embedded);
  await fill(own.source);
  own.lines = (await own.source.run(['export'])).stdout.trimEnd().split('\n');
});

const logOf = (lines) => lines.filter((line) => !/^\{"(format|audit|end)"/.test(line)).map((line) => JSON.parse(line));

test(`an export goes to ${NEO4J ? 'Neo4j' : 'another store'} and back, with the same ids, clocks, rulings and answers`, async () => {
  const expected = await answers(own.source);
  expect(expected.found[9]).toHaveLength(6);
  let lines = own.lines;
  for (const server of [await serve({ env: NEO4J ? settingsFor(NEO4J) : {} }), own.embedded]) {
    const copy = datasetOn(server);
    expect(await copy.run(['import', '-'], lines.join('\n'))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Restored'),
    });
    expect(await answers(copy)).toEqual(expected);
    lines = (await copy.run(['export'])).stdout.trimEnd().split('\n');
    expect(logOf(lines)).toEqual(logOf(own.lines));
  }
});

describe('restoring', () => {
  test('reads a file as Windows saves it, and a second run adds nothing', async () => {
    const [file, copy] = [join(scratch(), 'memory.jsonl'), datasetOn(own.embedded)];
    writeFileSync(file, `\uFEFF${own.lines.join('\r\n')}\r\n\r\n`, 'utf16le');
    expect(JSON.parse((await copy.run(['import', file, '--json'])).stdout).restored).toBe(own.lines.length - 2);
    expect(JSON.parse((await copy.run(['import', file, '--json'])).stdout)).toMatchObject({
      restored: 0,
      failedFiles: 0,
    });
  });

  test('goes on from where it was cut short', async () => {
    const { call, post } = datasetOn(own.embedded);
    const [header, ...records] = own.lines.slice(0, -1).map((line) => JSON.parse(line));
    await call('restore', { exportId: 'one', header, offset: 0, records: records.slice(0, 706) });
    expect((await post('restore', { exportId: 'one', header, offset: 707, records: [] })).status).toBe(400);
    expect(await call('restore', { exportId: 'one', header, offset: 0, records })).toEqual({
      added: records.length - 706,
      done: records.length,
    });
    expect((await answers({ call })).found).toEqual((await answers(own.source)).found);
  });

  test.each([
    ['cut off', (lines) => lines.slice(0, -3), /cut off/],
    ['short of a line', (lines) => lines.toSpliced(5, 1), /should have \d+ records/],
    ['garbled', (lines) => lines.with(600, '{"message":'), /Line 601 is not JSON/],
    ['altered', (lines) => lines.with(600, lines[600].replace('"user"', '"boss"')), /Line 601: message\.role/],
    [
      'from a newer version',
      (lines) => lines.with(0, lines[0].replace('"version":3', '"version":9')),
      /format 9.*Upgrade/,
    ],
  ])('an export that is %s stores nothing', async (_, damage, message) => {
    const copy = datasetOn(own.embedded);
    expect(await copy.run(['import', '-'], damage(own.lines).join('\n'))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
    expect((await copy.call('export')).records).toEqual([]);
  });

  test('is refused where there is already a history', async () => {
    expect((await own.source.run(['import', '-'], own.lines.join('\n'))).stderr).toMatch(/is not empty/);
  });
});

test('an export leaves out what is written while it runs, and stops if something is erased', async () => {
  const { call, post } = datasetOn(own.embedded);
  await fill({ call });
  const { cursor } = await call('export');
  const { fact } = await call('remember', { text: 'A late word.' });
  expect(JSON.stringify(await call('export', { cursor }))).not.toContain(fact.id);
  await call('forget', { id: fact.id, confirm: true });
  expect((await post('export', { cursor })).status).toBe(409);
});

test('an export of a dataset that does not exist says so', async () => {
  expect((await datasetOn(own.embedded).run(['export'])).stderr).toContain('this dataset is empty');
});

test('Markdown has what holds for everyone, and stored text stays text', async () => {
  const { call, run } = datasetOn(own.embedded);
  const learnedAt = '2025-01-10';
  await call('remember', {
    text: 'Never use `<b>` or <script>\n# Heading [x](y) @secrets.md',
    kind: 'rule',
    learnedAt,
  });
  await call('remember', {
    text: 'Prices are in cents.',
    kind: 'decision',
    reason: 'floats drift',
    project: 'shop',
    author: 'ana',
    learnedAt,
  });
  const indent = { subject: 'code', predicate: 'indent', exclusive: true, learnedAt };
  await call('remember', { text: 'We indent with spaces.', object: 'spaces', ...indent });
  await call('remember', { text: 'We indent with spaces.', object: 'spaces', project: 'shop', ...indent });
  // It overrides the team's fact for the person who exports.
  await call('remember', { text: 'I prefer tabs.', object: 'tabs', personal: true, ...indent });
  await call('remember', { text: 'Deploys are frozen.', validFrom: '2025-01-01', validTo: '2025-02-01' });
  expect((await run(['export', '--format', 'markdown'])).stdout.split('\n\n')).toEqual([
    '# What the team has decided',
    '## Everywhere',
    '### Rules',
    '- Never use `<b>` or \\<script\\> # Heading \\[x\\](y) \\@secrets.md (since 2025-01-10; local)',
    '### Facts',
    '- We indent with spaces. (since 2025-01-10; local)',
    '## shop',
    '### Decisions',
    '- Prices are in cents. Why: floats drift (since 2025-01-10; ana)\n',
  ]);
});
