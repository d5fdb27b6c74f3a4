import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importAll } from '../../src/importer/files.ts';
import { startRun } from '../../src/importer/run.ts';
import { ignoredIn } from '../../src/sources/documents/git.ts';
import { project, repository, useMemories, write } from '../support/repository.ts';
import { scratch } from '../support/scratch.ts';
import { STORES } from '../support/stores.ts';

const record = (title, status, date, decision) =>
  `# ${title}\n\nDate: 2025-${date}\n\n## Status\n\n${status}\n\n## Context\n\nWe must choose.\n\n## Decision\n\n${decision}\n`;

function rulesHistory() {
  const repo = repository();
  const rules = (heading, ...lines) => `## ${heading}\n\n${lines.map((line) => `- ${line}\n`).join('')}`;
  const [tabs, cents] = ['Indent with tabs.', 'Store prices in cents.'];
  repo.commit('01-05', 'Add rules', { 'CLAUDE.md': rules('Style', tabs, 'Keep files under 400 lines.') });
  repo.commit('02-05', 'Rename a heading', { 'CLAUDE.md': rules('Code style', tabs, 'Keep files under 400 lines.') });
  repo.git('03-01', 'checkout', '-b', 'limits');
  repo.commit(
    '03-01',
    'Raise the limit',
    { 'CLAUDE.md': rules('Code style', tabs, 'Keep files under 500 lines.', cents) },
    'Omar',
  );
  repo.git('03-05', 'checkout', 'main');
  repo.git('03-05', 'merge', '--no-ff', 'limits');
  repo.git('04-05', 'mv', 'CLAUDE.md', 'AGENTS.md');
  repo.commit('04-05', 'Share the rules', {});
  repo.commit('05-05', 'Drop a rule', { 'AGENTS.md': rules('Code style', tabs, 'Keep files under 500 lines.') });
  return repo;
}

const RULE_PERIODS = [
  '01-05.. Code style: Indent with tabs. (Ines)',
  '01-05..03-05 Code style: Keep files under 400 lines. (Ines)',
  '03-05.. Code style: Keep files under 500 lines. (Omar)',
  '03-05..05-05 Code style: Store prices in cents. (Omar)',
];

describe.each(STORES)('sync on $name', (store) => {
  const newMemory = useMemories(store);

  test('rules keep their dates and authors through headings, merges and renames, and a repeat writes nothing', async () => {
    const [memory, repo] = [newMemory(), rulesHistory()];
    await memory.sync(repo);
    expect(await memory.periods()).toEqual(RULE_PERIODS);
    memory.calls = [];
    await memory.sync(repo);
    expect(memory.calls).toEqual(['sync_state', 'branches', 'code_names']);
    expect(await memory.sync(repo, { full: true })).toMatchObject({ commits: 6, messages: 0, facts: 0, ended: 0 });
    expect(await memory.periods()).toEqual(RULE_PERIODS);
  });

  test('a sync that is cut off ends the same when it is run again', async () => {
    const repo = rulesHistory();
    for (const failsAt of [7, 9]) {
      const memory = Object.assign(newMemory(), { failsAt });
      await expect(memory.sync(repo)).rejects.toThrow(/502/);
      await memory.sync(repo);
      expect(await memory.periods()).toEqual(RULE_PERIODS);
    }
  });

  test('records are superseded, renamed and deleted, and included files are rules while they are included', async () => {
    const [memory, repo] = [newMemory(), repository()];
    const mail = (status) => record('1. Mail', status, '01-05', 'We will send mail with Postmark.');
    repo.commit('01-05', 'Start', {
      'adr/0001-mail.md': mail('Accepted'),
      'docs/style.md': '- Name buoys by number.\n',
    });
    await memory.sync(repo);
    repo.commit('02-05', 'Include', { 'CLAUDE.md': '@docs/style.md\n' });
    const next = record('2. Mail again', 'Accepted', '03-05', 'We will send mail with Mailgun.');
    repo.commit(
      '03-05',
      'Switch',
      { 'adr/0001-mail.md': mail('Superseded by [2](0002-mail.md)'), 'adr/0002-mail.md': next },
      'Omar',
    );
    await memory.sync(repo);
    repo.commit('04-05', 'Rename', { 'adr/0002-mail.md': null, 'adr/0002-mailgun.md': next }, 'Omar');
    repo.commit('05-05', 'Delete', { 'adr/0002-mailgun.md': null, 'CLAUDE.md': '' });
    await memory.sync(repo);
    expect(await memory.periods()).toEqual([
      expect.stringMatching(/^01-05\.\.03-05 .*Postmark.*\(Ines\)$/),
      '02-05..05-05 Name buoys by number. (Ines)',
      expect.stringMatching(/^03-05\.\.05-05 .*Mailgun.*\(Omar\)$/),
    ]);
  });

  test('commits and changelogs become dated messages, under the usual name of their author', async () => {
    const [memory, repo] = [newMemory(), repository()];
    await memory.call('alias_add', { alias: 'omar-k', name: 'Omar' });
    const said = 'Run tests in parallel\n\nThey took forty minutes.';
    const id = repo.commit('02-05', `${said}\n\nSigned-off-by: O <o@example.com>`, { 'ci.yml': 'x' }, 'omar-k');
    const log =
      '# Changelog\n\n## [1.1.0] - 2025-03-01\n\n### Fixed\n\n- Totals are\n  rounded once.\n- Tax is shown.\n';
    repo.commit('03-05', 'Release', { 'CHANGELOG.md': log }, 'renovate[bot]');
    await memory.sync(repo);
    const at = Date.parse('2025-03-01');
    expect(await memory.messages()).toMatchObject([
      {
        text: `${id.slice(0, 7)} ${said}`,
        author: 'Omar',
        role: 'user',
        files: ['ci.yml'],
        url: `https://${project}/commit/${id}`,
      },
      { role: 'tool', sessionId: `git:${project}:2025-03-05` },
      { text: '1.1.0 - 2025-03-01 > Fixed: Totals are rounded once.', at },
      { text: '1.1.0 - 2025-03-01 > Fixed: Tax is shown.', at },
    ]);
  });
});

describe('sync and git', () => {
  const newMemory = useMemories(STORES[0]);

  test('it stops for a shallow, outdated or broken clone, and for a folder that is none', async () => {
    const [memory, repo, folder] = [newMemory(), rulesHistory(), scratch()];
    repo.git('06-01', 'clone', '--depth=1', `file://${repo.folder}`, join(folder, 'shallow'));
    await expect(memory.sync({ folder: join(folder, 'shallow') })).rejects.toThrow(/shallow.*fetch-depth: 0/);
    await expect(memory.sync({ folder })).rejects.toThrow(/not in a git clone/);
    await expect(memory.sync(repo, { defaultBranch: 'nope' })).rejects.toThrow(/has no branch "nope"/);
    expect(await memory.messages()).toEqual([]);
    await memory.sync(repo);
    repo.git('06-01', 'reset', '--hard', 'HEAD~2');
    await expect(memory.sync(repo)).rejects.toThrow(/newer than.*git fetch/);
    write(repo.folder, { '.git/config': '[broken' });
    await expect(memory.sync(repo)).rejects.toThrow(/git failed.*bad config/);
    await expect(ignoredIn(repo.folder)).rejects.toThrow(/git failed/);
    expect(await ignoredIn(folder)).toEqual([]);
  });

  test('rules that a forced push took back end', async () => {
    const [memory, repo] = [newMemory(), repository()];
    repo.commit('01-05', 'Start', { 'AGENTS.md': '- Indent with tabs.\n' });
    repo.commit('02-05', 'More', {
      'AGENTS.md': '- Indent with tabs.\n- Store prices in cents.\n',
      '.cursorrules': '- Name buoys by number.\n',
    });
    await memory.sync(repo);
    repo.git('03-05', 'reset', '--hard', 'HEAD~1');
    repo.commit('03-05', 'Other', { 'a.txt': 'a' });
    await memory.sync(repo);
    expect((await memory.facts()).map(({ text }) => text)).toEqual(['Indent with tabs.']);
  });

  test('each branch gets its fate, with another default branch, a worktree and a detached head', async () => {
    const [memory, repo] = [newMemory(), repository('develop')];
    const { git, commit } = repo;
    const lines = (name, count) => Array.from({ length: count }, (_, line) => `${name} ${line}\n`).join('');
    const work = async (name, day = '02-01') => {
      git(day, 'checkout', '-B', name, 'develop');
      commit(day, `Start ${name}`, { [name]: lines(name, 2) });
      commit(day, `Finish ${name} on ${day}`, { [name]: lines(name, 4) + day });
      git(day, 'checkout', 'develop');
      await memory.note(`The ${name} module of ${day.replace('-', 'x')} is in place.`, `2025-${day}T11:00:00Z`, {
        branch: name,
      });
    };
    commit('01-05', 'Start', { readme: 'x' });
    for (const name of ['forward', 'merge', 'squash', 'rebase', 'reused', 'deleted', 'idle', 'partly', 'tree'])
      await work(name);
    git('03-01', 'merge', '--ff-only', 'forward');
    git('03-02', 'merge', '--no-ff', 'merge');
    git('03-03', 'merge', '--squash', 'squash');
    commit('03-03', 'One commit (#3)', {});
    git('03-04', 'cherry-pick', 'rebase~1', 'rebase');
    git('03-05', 'merge', '--no-ff', 'reused');
    commit('03-06', 'Half of it', { partly: lines('partly', 2) });
    git('03-07', 'branch', '-D', 'forward', 'merge', 'squash', 'deleted');
    git('03-07', 'worktree', 'add', join(scratch(), 'tree'), 'tree');
    await work('reused', '08-01');
    commit('08-05', 'Go on', { readme: 'y' });
    git('08-05', 'checkout', '--detach', 'idle');
    await memory.sync(repo);
    const listed = await memory.call('branches', { project });
    expect(listed.default).toBe('develop');
    expect(
      listed.branches
        .map(({ name, state, endedAt }) => `${name} ${state} ${endedAt?.slice(5, 10) ?? ''}`.trim())
        .sort(),
    ).toEqual([
      'deleted abandoned 02-01',
      'forward merged 03-01',
      'idle abandoned 05-02',
      'merge merged 03-02',
      expect.stringMatching(/^partly unknown/),
      'rebase merged 03-04',
      'reused open',
      'squash merged 03-03',
      'tree open',
    ]);
    const reused = (await memory.facts({ project })).filter(({ text }) => text.includes('reused'));
    expect(reused.map(({ mergedFrom }) => mergedFrom).sort()).toEqual(['reused', undefined]);
  });

  /** A clone, with a fact for each piece of work. `fates` says what became of each fact. */
  function workshop() {
    const [memory, repo] = [newMemory(), repository()];
    repo.commit('01-05', 'Start', { readme: 'x' });
    return {
      ...repo,
      memory,
      say: (branch, day, word) => memory.note(`${word} is in place.`, `2025-${day}T11:00:00Z`, { branch }),
      async work(branch, day, word) {
        repo.git(day, 'checkout', '-b', branch, 'main');
        await this.say(branch, day, word);
        repo.commit(day, `Add ${word}`, { [word]: `${word} one\n${word} two\n` });
        repo.git(day, 'checkout', 'main');
      },
      async fates(clone = repo) {
        await memory.sync(clone);
        const latest = (await memory.facts({ after: '1990' })).filter(({ branchEnd }) => branchEnd !== 'merged');
        const fateOf = ({ branch, branchEnd, validFrom }) =>
          branchEnd ?? (branch ? 'open' : `main from ${validFrom.slice(5, 10)}`);
        return Object.fromEntries(latest.map((fact) => [fact.text.split(' ')[0], fateOf(fact)]));
      },
    };
  }

  test.each([true, false])(
    'a name that is deleted and used again has two fates (synced between: %s)',
    async (between) => {
      const shop = workshop();
      await shop.work('fix', '02-01', 'Anchor');
      shop.git('02-02', 'branch', '-D', 'fix');
      if (between) expect(await shop.fates()).toEqual({ Anchor: 'dropped' });
      await shop.work('fix', '02-04', 'Buoy');
      expect(await shop.fates()).toEqual({ Anchor: 'dropped', Buoy: 'open' });
      shop.git('02-06', 'merge', '--squash', 'fix');
      shop.commit('02-06', 'Add a buoy', {});
      shop.git('02-06', 'branch', '-D', 'fix');
      await shop.work('fix', '02-08', 'Crane');
      shop.git('02-10', 'merge', '--no-ff', 'fix');
      expect(await shop.fates()).toEqual({ Anchor: 'dropped', Buoy: 'main from 02-06', Crane: 'main from 02-10' });
    },
  );

  test('a renamed branch takes its facts along, and talk can come weeks before the first commit', async () => {
    const shop = workshop();
    await shop.say('slow', '01-10', 'Anchor');
    await shop.work('slow', '03-01', 'Buoy');
    await shop.work('draft', '03-02', 'Crane');
    shop.git('03-03', 'checkout', 'draft');
    shop.git('03-03', 'branch', '-m', 'final');
    shop.git('03-03', 'checkout', 'main');
    expect(await shop.fates()).toEqual({ Anchor: 'open', Buoy: 'open', Crane: 'open' });
    shop.git('03-05', 'merge', '--no-ff', 'slow');
    shop.git('03-06', 'merge', '--no-ff', 'final');
    const merged = { Anchor: 'main from 03-05', Buoy: 'main from 03-05', Crane: 'main from 03-06' };
    expect(await shop.fates()).toEqual(merged);
    const commits = (await shop.memory.messages()).map(({ text, branch }) => `${text.slice(8)} on ${branch}`);
    expect(commits).toEqual(['Start on undefined', 'Add Buoy on slow', 'Add Crane on final']);
  });

  test("a checkout as GitHub Actions makes it settles squashes and rebases, and keeps to pull requests' word", async () => {
    const [shop, folder] = [workshop(), scratch()];
    const branches = { squashed: 'Anchor', rebased: 'Buoy', closed: 'Crane', redone: 'Dock', erased: 'Engine' };
    for (const [branch, word] of Object.entries(branches)) await shop.work(branch, '02-01', word);
    await shop.say('pull/7', '02-01', 'Ferry');
    await shop.say('pull/8', '02-01', 'Gull');
    shop.git('02-03', 'merge', '--squash', 'squashed');
    shop.commit('02-03', 'Add an anchor (#3)', {});
    shop.git('02-04', 'rebase', 'main', 'rebased');
    shop.git('02-04', 'checkout', 'main');
    shop.git('02-04', 'merge', '--ff-only', 'rebased');
    shop.git('02-05', 'merge', '--no-ff', 'redone');
    shop.commit('02-06', 'Add a gull (#8)', { gull: 'x' });
    shop.git('02-06', 'branch', '-D', 'erased');
    const ci = (...args) => shop.git('02-07', '-C', folder, ...args);
    ci('init');
    ci('remote', 'add', 'origin', `https://${project}`);
    ci('fetch', shop.folder, '+refs/heads/*:refs/remotes/origin/*');
    ci('checkout', '-B', 'main', 'refs/remotes/origin/main');
    await shop.fates({ folder });
    const closed = ['closed', 'redone'].map((name) => ({ name, state: 'abandoned', at: '2025-02-02' }));
    await shop.memory.call('settle_branches', { project, branches: [...closed, { name: 'pull/7', state: 'open' }] });
    ci('branch', 'another');
    expect(await shop.fates({ folder })).toEqual({
      Anchor: 'main from 02-03',
      Buoy: 'main from 02-04',
      Crane: 'dropped',
      Dock: 'main from 02-05',
      Engine: 'main from 02-01',
      Ferry: 'open',
      Gull: 'main from 02-06',
    });
  });

  test.each([
    ['its clone', true, ['Express 01-10..02-12', 'Fastify 02-12..02-14', 'Hono 02-15.. on open', 'Koa 02-14..']],
    ['no clone', false, ['Express 01-10..02-10', 'Fastify 02-10..02-14', 'Hono 02-15..', 'Koa 02-14..02-15']],
  ])('an import of old sessions with %s here leaves no heap of open branches', async (_, isHere, expected) => {
    const [shop, folder] = [workshop(), scratch()];
    for (const branch of ['merged', 'open']) {
      shop.git('02-10', 'checkout', '-b', branch, 'main');
      shop.commit('02-10', 'Port', { [branch]: branch });
    }
    shop.git('02-12', 'checkout', 'main');
    shop.git('02-12', 'merge', '--no-ff', 'merged');
    for (const [gitBranch, day, said] of [
      ['main', '01-10', 'decided to use Express'],
      ['merged', '02-10', 'switched from Express to Fastify'],
      ['gone', '02-14', 'switched from Fastify to Koa'],
      ['open', '02-15', 'switched from Koa to Hono'],
    ]) {
      const message = { role: 'user', content: `We ${said} for the HTTP server.` };
      const place = { gitBranch, cwd: isHere ? shop.folder : join(folder, 'elsewhere') };
      const turn = { type: 'user', sessionId: day, uuid: day, timestamp: `2025-${day}T10:00:00Z`, message, ...place };
      write(folder, { [`${day}.jsonl`]: `${JSON.stringify(turn)}\n` });
    }
    await importAll([folder], startRun({ url: shop.memory.url, project }));
    const periods = (await shop.memory.facts({ after: '1990' }))
      .filter(({ branchEnd }) => !branchEnd)
      .map(({ text, validFrom, validTo = '', branch }) => {
        const period = `${validFrom.slice(5, 10)}..${validTo.slice(5, 10)}`;
        return `${/(\w+) for the/.exec(text)[1]} ${period}${branch ? ` on ${branch}` : ''}`;
      });
    expect(periods.sort()).toEqual(expected);
    await shop.memory.sync(shop);
    expect(await shop.memory.facts({ query: 'Hono' })).toMatchObject([{ branch: 'open' }]);
    expect(await shop.memory.facts({ at: '2025-02-11', query: 'Express' })).toHaveLength(2);
  });

  test("a clone that lacks an old file's contents is read, and it is said what that cost", async () => {
    const [memory, repo] = [newMemory(), rulesHistory()];
    repo.commit('06-01', 'Add data', { 'big.csv': 'one,two\n'.repeat(50) });
    const blob = repo.git('06-01', 'rev-parse', 'HEAD:big.csv');
    const moved = repo.commit('06-02', 'Move data', { 'big.csv': null, 'data.csv': 'one,two\n'.repeat(51) });
    write(repo.folder, { [`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`]: null });
    await memory.sync(repo);
    expect(await memory.periods()).toEqual(RULE_PERIODS);
    expect(memory.said()).toContain(`lacks a file of ${moved.slice(0, 7)}`);
  });
});
