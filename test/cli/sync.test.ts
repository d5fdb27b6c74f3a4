import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ignoredIn } from '../../src/sources/documents/git.ts';
import { scratch } from '../support/scratch.ts';
import { STORES } from '../support/stores.ts';
import { project, repository, useMemories, write } from '../support/repository.ts';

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
});
