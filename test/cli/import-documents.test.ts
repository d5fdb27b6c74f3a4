import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { newDataset } from '../support/stores.ts';

let server = null;
beforeAll(async () => {
  server = await serve();
});

function memory(search = '') {
  const dataset = newDataset();
  const recall = async (input) => (await server.post(dataset, 'recall', { after: '1990', limit: 200, ...input })).body;
  return {
    recall,
    run: (...args) => cli(['import', ...args], { env: { HITHERTO_URL: `${server.url}/mcp/${dataset}${search}` } }),
    async periods(input) {
      const { facts } = await recall({ include: 'facts', ...input });
      return facts
        .map(({ text, validFrom, validTo = '' }) => `${validFrom.slice(0, 10)}..${validTo.slice(0, 10)} ${text}`)
        .sort();
    },
  };
}

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function repository() {
  const root = scratch();
  const env = { PATH: process.env.PATH, HOME: scratch() };
  const git = (...args) =>
    execFileSync('git', ['-C', root, '-c', 'user.email=a@example.com', ...args], { env, stdio: 'pipe' });
  git('init');
  git('remote', 'add', 'origin', 'git@example.com:acme/tides.git');
  const commit = (day, author, files) => {
    write(root, files);
    git('add', '-A');
    git('-c', `user.name=${author}`, 'commit', '-m', 'Edit', '--date', `${day}T12:00:00Z`);
  };
  return { root, git, commit };
}

const record = (title, date, status) =>
  `# ${title}\n\nDate: ${date}\n\n## Status\n\n${status}\n\n## Decision\n\nYes.\n`;

test('decision records hold from their dates until they are superseded or deprecated', async () => {
  const [{ root, commit }, { run, periods, recall }] = [repository(), memory()];
  commit('2024-08-01', 'ana', {
    'adr/1-ftp.md': record('1. FTP', '03/04/2023', 'Accepted'),
    'adr/2-fax.md': record('2. Fax', '25/04/2023', 'Superseded by ADR 77'),
    'adr/3-xml.md': record('3. XML', '2023-05-01', 'Deprecated on 2 February 2024'),
    'adr/4-pigeons.md': record('4. Pigeons', '2023-06-01', 'Proposed\n\nSupersedes ADR 1'),
  });
  await run(root);
  commit('2024-09-05', 'bo', { 'adr/5-https.md': record('5. HTTPS', '2024-09-01', 'Accepted. Supersedes ADR 1') });
  expect((await run(join(root, 'adr/5-https.md'))).stdout).toMatch(/in project example.com\/acme\/tides.*Ended/);
  expect((await run(root)).stdout).toMatch(/0 new messages, 0 facts, 0 contradictions\. Already/);
  expect(await periods()).toEqual([
    '2023-04-03..2024-09-01 FTP: Yes.',
    '2023-04-25..2024-08-01 Fax: Yes.',
    '2023-05-01..2024-02-02 XML: Yes.',
    '2024-09-01.. HTTPS: Yes.',
  ]);
  expect(await periods({ knownAt: '2024-08', query: 'FTP' })).toEqual(['2023-04-03.. FTP: Yes.']);
  expect((await recall({ query: 'pigeons' })).messages).toHaveLength(1);
});

test('a date that cannot be settled is asked about, and the other records go on', async () => {
  const { run, periods } = memory();
  const folder = write(scratch(), {
    '1.md': record('FTP', '03/04/2023', 'Accepted'),
    '2.md': record('Fax', '2023-02-30', 'Accepted'),
  });
  const { code, stderr } = await run(folder);
  expect(stderr).toMatch(/1\.md: .*"03\/04\/2023".*--date-order.*\n.*2\.md: .*"2023-02-30" is not a day/);
  expect(code).toBe(1);
  await run(folder, '--date-order', 'mdy');
  expect(await periods()).toEqual(['2023-03-04.. FTP: Yes.']);
});

test("a rule file's commits become a timeline, through a rename and a merge, and clones agree", async () => {
  const [{ root, git, commit }, { run, periods, recall }] = [repository(), memory()];
  const kept = '- Keep every harbour name in its own language\n';
  commit('2025-01-01', 'ana', { '.cursorrules': `${kept}- Install with npm\n` });
  rmSync(join(root, '.cursorrules'));
  commit('2025-02-01', 'bo', { 'AGENTS.md': `${kept}- Install with npm\n` });
  git('checkout', '-b', 'side');
  commit('2025-02-20', 'cy', { 'AGENTS.md': `${kept}- Install with pnpm\n` });
  git('checkout', '-');
  git('-c', 'user.name=merger', 'merge', '--no-ff', '--no-commit', 'side');
  commit('2025-03-01', 'merger', {});
  symlinkSync('AGENTS.md', join(root, 'CLAUDE.md'));
  expect((await run(root, '--git-history')).stdout).toMatch(/Imported 1 file/);
  expect(await periods()).toEqual([
    '2025-01-01.. Keep every harbour name in its own language',
    '2025-01-01..2025-03-01 Install with npm',
    '2025-03-01.. Install with pnpm',
  ]);
  expect((await recall({ query: 'pnpm' })).facts[0].authors).toEqual(['cy']);

  const clone = scratch();
  git('clone', root, clone);
  expect((await run(clone, '--git-history')).stdout).toMatch(/0 new messages, 0 facts/);
  await run(write(clone, { 'AGENTS.md': kept }));
  expect(await periods({ after: undefined })).toEqual(['2025-01-01.. Keep every harbour name in its own language']);
});

test('a walk takes what agents wrote, follows imports inside the repository, and leaves the rest', async () => {
  const [{ root }, { run, recall }] = [repository(), memory('?project=harbour')];
  const outside = write(scratch(), { 'private.md': '- Outside' });
  const key = `-----BEGIN RSA PRIVATE KEY-----\n${'MIIEowIBAAKCAQEA7x\n\n'.repeat(3)}-----END RSA PRIVATE KEY-----`;
  write(root, {
    'CLAUDE.md': `@docs/style.md\n\n@${outside}/private.md\n\n@link.md\n`,
    'docs/style.md': '- Use tabs\n\n@../CLAUDE.md\n',
    'docs/guide.txt': `Deploy notes\n\n${key}\n`,
    '.cursor/rules/a.mdc': 'Use metres',
    'memory.json': '{"type":"entity","name":"api","entityType":"service","observations":["Is small"]}',
    '.gitignore': '.cursor\ngenerated\nlink.md\n',
    ...{ 'generated/a.md': 'No', 'node_modules/a/CLAUDE.md': 'No', 'CLAUDE.local.md': 'No' },
    ...{ 'package.json': '{"name":"a"}', 'logo.txt': '\x89PNG\0\0\0\x01', 'empty.md': '' },
  });
  symlinkSync(join(outside, 'private.md'), join(root, 'link.md'));

  expect((await run(root, '--dry-run')).stdout).toMatch(
    /^Would import 5 files in project harbour: 5 messages, and 3 facts/,
  );
  expect(await recall()).toMatchObject({ facts: [], messages: [] });
  const { code, stderr, stdout } = await run(root);
  expect([code, stderr.match(/is outside/g).length]).toEqual([0, 2]);
  expect(stdout).toMatch(/Masked/);
  const found = await recall({ project: 'harbour' });
  expect(found.facts.map(({ text }) => text).sort()).toEqual(['Use metres', 'Use tabs', 'api (service): Is small']);
  expect(JSON.stringify(found)).not.toMatch(/MIIE|Outside/);
  expect((await run(join(root, 'package.json'), join(root, 'logo.txt'))).stderr).toMatch(
    /is data.*\n.*not a text file/,
  );
});

test("sessions and auto memory go to their repository's project, unless it opts out", async () => {
  const [open, closed, { run, recall }] = [repository().root, repository().root, memory()];
  write(closed, { '.hitherto.json': '{"enabled":false}', 'CLAUDE.md': '- Hidden' });
  const session = (cwd, content) =>
    JSON.stringify({
      type: 'user',
      uuid: crypto.randomUUID(),
      sessionId: cwd,
      cwd,
      message: { role: 'user', content },
    });
  const home = write(scratch(), {
    'projects/a/1.jsonl': session(open, 'hello'),
    'projects/a/memory/MEMORY.md': '- Tides are in metres',
    'projects/b/1.jsonl': session(closed, 'hidden'),
    'projects/b/memory/MEMORY.md': '- Hidden',
  });
  const { code, stdout } = await run(home, closed);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/2 files in project example.com\/acme\/tides:.*Left out: 3/),
  ]);
  expect((await recall()).facts).toMatchObject([{ project: 'example.com/acme/tides', basis: 'inferred' }]);
});

test('a document too large for one call goes through whole', async () => {
  const { run, recall } = memory();
  const text = Array.from({ length: 1100 }, (_, index) => `# Buoy ${index}\n\nIt floats.`).join('\n');
  expect((await run(write(scratch(), { 'buoys.md': text }))).stdout).toMatch(/1100 new messages/);
  expect((await recall({ query: '1099' })).messages).toHaveLength(1);
});

test('each entry of a log holds from its own date, and ends when it is superseded or removed', async () => {
  const { run, periods } = memory();
  const entries = [
    '## ADR-1: Floats\nDate: 2024-01-10\nStatus: superseded by ADR-2\nDecision: Fit floats.\n',
    '## ADR-2: Radar\nDate: 2024-03-10\nDecision: Fit radar.\n',
    '## ADR-3: Masts\nDate: 2024-04-10\nDecision: Use steel.\n',
  ];
  const folder = write(scratch(), { 'DECISIONS.md': entries.join('\n'), 'settings.json': '{"a":1}' });
  const { stderr } = await run(folder);
  expect(stderr).toMatch(/log of 3 decisions: 1 superseded, 2 accepted/);
  expect(stderr).toMatch(/passed over 1 file .*settings\.json/);
  write(folder, { 'DECISIONS.md': entries.slice(0, 2).join('\n') });
  await run(folder);
  expect(await periods()).toEqual([
    '2024-01-10..2024-03-10 Floats: Fit floats.',
    '2024-03-10.. Radar: Fit radar.',
    expect.stringMatching(/^2024-04-10\.\.2\S+ Masts: Use steel\.$/),
  ]);
});

test("the sessions on a checkpoint branch are imported with their authors, into the repository's project", async () => {
  const [{ root, git, commit }, { run, recall }] = [repository(), memory()];
  const prompt = (sessionId, content) =>
    JSON.stringify({
      type: 'user',
      uuid: crypto.randomUUID(),
      sessionId,
      cwd: '/elsewhere',
      timestamp: '2025-01-05T10:00:00Z',
      message: { content },
    });
  const checkpoint = (folder, id, ...lines) => ({
    [`${folder}/metadata.json`]: JSON.stringify({ session_id: id }),
    [`${folder}/full.jsonl`]: lines.join('\n'),
  });
  const first = prompt('a', 'Look at the radar.');
  git('checkout', '--orphan', 'entire/checkpoints/v1');
  commit('2025-01-05', 'ana', checkpoint('aa/1/0', 'a', first));
  commit('2025-01-06', 'ana', checkpoint('aa/2/0', 'a', first, prompt('a', 'Test the radar.')));
  commit('2025-01-07', 'ben', {
    ...checkpoint('bb/1', 'b', prompt('b', 'Move the radar.')),
    'bb/1/full.jsonl.001': prompt('b', 'Paint the radar.'),
  });
  git('switch', '--orphan', 'trunk');

  const { code, stdout } = await run(root);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Imported 2 files in project example.com\/acme\/tides: 4 new messages.*\nUnread: 2 sessions.*hitherto read/,
  );
  expect(stdout).not.toMatch(/Already stored/);
  const { messages } = await recall({ query: 'radar', include: 'messages' });
  expect(messages.map(({ author, text }) => `${author}: ${text}`).sort()).toEqual([
    'ana: Look at the radar.',
    'ana: Test the radar.',
    'ben: Move the radar.',
    'ben: Paint the radar.',
  ]);
});
