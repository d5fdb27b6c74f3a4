import { chmodSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { Spool } from '../../src/hook/spool.ts';
import { serve } from '../support/processes.ts';
import { guardedServer, machine, repository } from './machine.ts';

let server = null;
beforeAll(async () => {
  server = await guardedServer();
});

async function connected(...clients) {
  const home = machine();
  await home.run(['connect', ...clients, '--url', server.url, '--token', server.admin]);
  return home;
}

async function problemsOn(home, options) {
  const { code, stdout } = await home.run(['doctor', '--json'], options);
  const problems = JSON.parse(stdout).findings.filter(({ level }) => level === 'problem');
  expect(code).toBe(problems.length > 0 ? 1 : 0);
  return problems.map(({ subject, message }) => `${subject}: ${message}`);
}

const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test('a sound set-up passes', async () => {
  const home = await connected('claude-code', 'gemini', 'zed');
  const { code, stdout } = await home.run(['doctor'], { cwd: repository().root });
  expect(stdout).toMatch(
    /Server: http.*\n.*Token: accepted\n.*Claude Code: .* hooks\n(.*\n)*.*example.com\/acme\/shop\n.*Spool/,
  );
  expect([code, stdout.match(/^(?!ok).+/gm)]).toEqual([0, null]);
});

test('a new machine is told what it lacks', async () => {
  expect(
    await problemsOn(machine({ '.hitherto/settings.json': '{"url":' }), { env: { HITHERTO_URL: server.url } }),
  ).toEqual(matching(/^Settings: .*not JSON/, /^Token: .*needs a token.*token create/, /^Clients: .*hitherto connect/));
});

test('broken hooks are found, and the fix that it names mends them', async () => {
  const home = await connected('claude-code');
  const { Stop: _, ...hooks } = home.json('.claude/settings.json').hooks;
  home.write('.claude/settings.json', JSON.stringify({ hooks }).replaceAll(process.execPath, '/gone/node'));
  chmodSync(home.path('.hitherto/settings.json'), 0o644);
  expect(await problemsOn(home)).toEqual(
    matching(/chmod 600/, /no hook for Stop. Run `hitherto connect claude-code`/, /\/gone\/node, which is no longer/),
  );
  await home.run(['connect', 'claude-code']);
  expect(await problemsOn(home)).toEqual([]);
});

test("Codex's hooks count once it has trusted them", async () => {
  const home = await connected('codex');
  expect(await problemsOn(home)).toEqual(matching(/until you trust them/));
  const trust = [
    'session_start',
    'user_prompt_submit',
    'pre_tool_use',
    'post_tool_use',
    'stop',
    'pre_compact',
    'session_end',
  ].map((event) => `[hooks.state."${home.path('.codex/hooks.json')}:${event}:0:0"]\ntrusted_hash = "sha256:0"\n`);
  home.write('.codex/config.toml', home.read('.codex/config.toml') + trust.join(''));
  expect(await problemsOn(home)).toEqual([]);
});

test("a stale token in a client, and what a repository's settings need, are found", async () => {
  const [home, repo] = [await connected('zed'), repository()];
  home.write('.config/zed/settings.json', home.read('.config/zed/settings.json').replace(server.admin, 'revoked'));
  await home.run(['connect', 'cursor', '--repo'], { cwd: repo.root });
  expect(await problemsOn(home, { cwd: repo.root })).toEqual(
    matching(/needs HITHERTO_TOKEN/, /not on the PATH/, /^Zed: .*present token. Run `hitherto connect zed`/),
  );
});

test('a token for reading, or for another dataset, is told apart', async () => {
  const [home, env] = [machine(), { HITHERTO_URL: server.url, HITHERTO_TOKEN: await server.token('reader') }];
  expect((await home.run(['connect', 'zed', '--dataset', 'hr'], { env })).stderr).toMatch(/not for the dataset hr/);
  expect((await home.run(['doctor'], { env })).stdout).toMatch(/note +Token: It can only read/);
});

test('connect goes on while the server is down, and doctor reports it with what is waiting', async () => {
  const [home, down] = [machine(), await serve()];
  await down.stop();
  const { code, stdout } = await home.run(['connect', 'zed', '--url', down.url]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Note: No answer')]);
  const spool = new Spool(home.path('.hitherto'), `${down.url}/mcp`);
  spool.add({ operation: 'ingest_session', input: { project: 'shop' } });
  spool.fail('Connection refused.');
  expect(await problemsOn(home)).toEqual(
    matching(/^Server: .*hitherto serve/, /^Spool: 1 waiting.*Connection refused/),
  );
});

test("with the plugin alone, it checks the plugin's server and that its hooks can start", async () => {
  const pluginConfigs = { 'hitherto@hitherto': { options: { url: server.mcp } } };
  const home = machine({ '.claude/settings.json': { enabledPlugins: { 'hitherto@hitherto': true }, pluginConfigs } });
  expect(await problemsOn(home)).toEqual(matching(/plugin's hooks cannot start/));
});

test('branches that wait for a sync are pointed out, until there has been one', async () => {
  const own = await serve();
  const project = 'example.com/acme/shop';
  const said = { text: 'The cache is Valkey.', project, branch: 'exp/cache', learnedAt: '2025-01-10' };
  expect(await own.post('main', 'remember', said)).toMatchObject({ status: 200 });
  const report = async () => (await machine().run(['doctor', '--url', own.url], { cwd: repository().root })).stdout;
  expect(await report()).toMatch(/Branches: The facts of 1 branch .* `hitherto sync`/);
  await own.post('main', 'settle_branches', { project, default: 'main', branches: [] });
  expect(await report()).not.toContain('Branches');
});
