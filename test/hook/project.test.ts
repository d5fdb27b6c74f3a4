import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventOf } from '../../src/hook/payload.ts';
import { branchAt, repositoryAt } from '../../src/hook/project.ts';
import { normaliseRemote } from '../../src/hook/remote.ts';
import { loadedRuleFiles } from '../../src/hook/rule-files.ts';
import { folder } from '../setup/machine.ts';
import { scratch } from '../support/scratch.ts';

const SETTINGS = ['user.name=Dev', 'user.email=dev@example.com', 'protocol.file.allow=always', 'commit.gpgsign=false'];
const git = (cwd, ...args) =>
  execFileSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], { cwd, stdio: 'ignore' });

function repository(remote) {
  const root = join(scratch(), 'shop');
  mkdirSync(join(root, 'src'), { recursive: true });
  git(root, 'init');
  git(root, 'commit', '--allow-empty', '-m', 'first');
  if (remote) git(root, 'remote', 'add', 'origin', remote);
  return root;
}

test.each([
  ['git@example.com:Acme/Shop.git', 'example.com/acme/shop'],
  ['https://example.com/acme/shop/', 'example.com/acme/shop'],
  ['ssh://git@example.com:2222/acme/shop.git', 'example.com/acme/shop'],
  ['https://ana:p@ss/word@example.com/acme/shop.git?token=abc', 'example.com/acme/shop'],
  ['git@ssh.dev.azure.com:v3/acme/web/shop', 'dev.azure.com/acme/web/shop'],
  ['https://acme@dev.azure.com/acme/web/_git/shop', 'dev.azure.com/acme/web/shop'],
  ['../shop', undefined],
  ['C:\\code\\shop', undefined],
])('the remote %s is %s', (url, project) => expect(normaliseRemote(url)).toBe(project));

test('subfolders, worktrees and local clones share a project, and a submodule has its own', () => {
  const root = repository('git@example.com:acme/shop.git');
  const [worktree, clone] = [join(scratch(), 'feature'), join(scratch(), 'copy')];
  git(root, 'worktree', 'add', worktree);
  git(root, 'clone', root, clone);
  git(root, 'submodule', 'add', repository(), 'vendor');
  git(join(root, 'vendor'), 'remote', 'set-url', 'origin', 'https://example.com/acme/kit');

  const shop = { project: 'example.com/acme/shop', fromRemote: true, optedOut: false };
  expect(repositoryAt(join(root, 'src'))).toEqual({ ...shop, root });
  expect(repositoryAt(worktree)).toEqual({ ...shop, root: worktree });
  expect(repositoryAt(clone)).toEqual({ ...shop, root: clone });
  expect(repositoryAt(join(root, 'vendor')).project).toBe('example.com/acme/kit');
});

test('a shorthand for the remote is spelt out', () => {
  const root = repository('ex:shop');
  git(root, 'config', 'url.https://example.com/acme/.insteadOf', 'ex:');
  expect(repositoryAt(root).project).toBe('example.com/acme/shop');
});

test('without a remote, folders of one name stay apart and worktrees do not', () => {
  const [root, worktree] = [repository(), join(scratch(), 'feature')];
  git(root, 'worktree', 'add', worktree);
  expect(repositoryAt(root)).toMatchObject({ project: expect.stringContaining('shop'), fromRemote: false });
  expect(repositoryAt(worktree).project).toBe(repositoryAt(root).project);
  expect(repositoryAt(repository()).project).not.toBe(repositoryAt(root).project);
});

test.each([
  ['{"enabled": false}', { optedOut: true }],
  ['{"enabled": fals', { optedOut: true }],
  ['{"project": "shop", "url": "http://example.com"}', { optedOut: false, project: 'shop' }],
  ['{"project": 7}', { optedOut: false, project: 'example.com/acme/shop' }],
])('.hitherto.json with %s, also from a worktree', (text, expected) => {
  const [root, worktree] = [repository('https://example.com/acme/shop'), join(scratch(), 'feature')];
  git(root, 'worktree', 'add', worktree);
  writeFileSync(join(root, '.hitherto.json'), text);
  for (const cwd of [join(root, 'src'), worktree]) expect(repositoryAt(cwd)).toMatchObject(expected);
});

test('each worktree has its own branch, a rebase keeps it, and a detached head has none', () => {
  const [root, worktree] = [repository(), join(scratch(), 'tree')];
  git(root, 'checkout', '-b', 'trunk');
  git(root, 'worktree', 'add', '-b', 'ana/cart', worktree);
  expect([branchAt(root), branchAt(worktree)]).toEqual(['trunk', 'ana/cart']);
  git(worktree, 'commit', '--allow-empty', '-m', 'second');
  git(worktree, '-c', 'sequence.editor=echo break >', 'rebase', '-i', 'trunk');
  git(root, 'checkout', '--detach');
  expect([branchAt(root), branchAt(worktree)]).toEqual([undefined, 'ana/cart']);
});

test('each client loads its own rule files, through imports and links', () => {
  const { root, path } = folder({
    'AGENTS.md': 'See @docs/style.md and @../outside.md',
    'docs/style.md': '@../AGENTS.md',
    'web/CLAUDE.md': '',
    'web/AGENTS.md': '',
    'web/AGENTS.override.md': '',
    '.claude/rules/sql.md': '---\npaths: db/**\n---\n',
    '.cursor/rules/all.mdc': '---\r\nalwaysApply: true\r\n---\r\n',
    '.cursor/rules/some.mdc': '---\nalwaysApply: false\n---\n',
  });
  symlinkSync('AGENTS.md', path('CLAUDE.md'));
  const loaded = (client, cwd, edited) => loadedRuleFiles(client, root, path(cwd), edited).sort();
  expect(loaded('claude-code', '.')).toEqual(['AGENTS.md', 'CLAUDE.md', 'docs/style.md']);
  expect(loaded('claude-code', '.', ['web/new/page.ts'])).toContain('web/CLAUDE.md');
  expect(loaded('codex', 'web')).toEqual(['AGENTS.md', 'web/AGENTS.override.md']);
  expect(loaded('cursor', '.')).toEqual(['.cursor/rules/all.mdc', 'AGENTS.md']);
  expect(loaded('gemini', '.')).toEqual([]);
});

test("Cursor's Windows paths lose their first slash, and Copilot's events are not taken for Claude Code's", () => {
  const stop = { hook_event_name: 'Stop', session_id: 's1' };
  expect(eventOf('cursor', { ...stop, workspace_roots: ['/c:/Users/ana/shop'] }).cwd).toBe('c:/Users/ana/shop');
  expect(eventOf('cursor', { ...stop, workspace_roots: ['/c/shop'] }).cwd).toBe('/c/shop');
  const dated = (transcript_path) => eventOf('claude-code', { ...stop, timestamp: '2026-01-01', transcript_path });
  expect(dated('/home/ana/.copilot/session-state/s1/events.jsonl')).toBeUndefined();
  expect(dated('/home/ana/.claude/projects/shop/s1.jsonl')).toBeDefined();
});
