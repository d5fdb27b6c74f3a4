import { chmodSync, lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { HOOK_EVENTS } from '../../src/hook/events.ts';
import { JSONC } from '../../src/setup/config/jsonc.ts';
import { TOML } from '../../src/setup/config/toml.ts';
import { shellCommand, wordsOf } from '../../src/setup/launch.ts';
import { BIN, guardedServer, machine, repository } from './machine.ts';

const ALL = 'claude-code codex gemini cursor vscode windsurf devin cline roo continue zed'.split(' ');
const CODE = process.platform === 'darwin' ? 'Library/Application Support/Code/User' : '.config/Code/User';
const THEIRS = { hooks: [{ type: 'command', command: 'say done' }] };

let server = null;
let env = null;
beforeAll(async () => {
  server = await guardedServer();
  env = { HITHERTO_URL: server.url, HITHERTO_TOKEN: server.admin };
});

test('each client gets its own spelling; a repeat changes nothing; the undo gives back every byte', async () => {
  const before = {
    '.claude.json': '{\n  "numStartups": 3\n}',
    '.claude/settings.json': JSON.stringify({ hooks: { Stop: [THEIRS] } }, null, 4),
    '.codex/config.toml': '# mine\r\nmodel = "m"\r\n',
    '.config/zed/settings.json': '// Zed settings\n{\n  "vim_mode": true, // always\n}\n',
  };
  const home = machine(before);
  expect((await home.run(['connect', ...ALL], { env })).code).toBe(0);

  const [url, headers] = [server.mcp, { Authorization: `Bearer ${server.admin}` }];
  const entry = (name, key = 'mcpServers') => JSONC.parse(home.read(name))[key].hitherto;
  for (const name of ['.claude.json', '.gemini/settings.json', '.continue/mcpServers/hitherto.json']) {
    expect(entry(name)).toEqual({ type: 'http', url, headers });
  }
  expect(TOML.parse(home.read('.codex/config.toml')).mcp_servers.hitherto).toEqual({ url, http_headers: headers });
  expect(entry('.cursor/mcp.json')).toEqual({ url, headers });
  expect(entry(`${CODE}/mcp.json`, 'servers')).toEqual({ type: 'http', url, headers });
  expect(entry('.codeium/windsurf/mcp_config.json')).toEqual({ serverUrl: url, headers });
  expect(entry('.config/devin/mcp_config.json')).toEqual({ transport: 'http', url, headers });
  expect(entry('.cline/data/settings/cline_mcp_settings.json').type).toBe('streamableHttp');
  expect(entry(`${CODE}/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json`).type).toBe(
    'streamable-http',
  );
  expect(entry('.config/zed/settings.json', 'context_servers')).toEqual({ url, headers });

  const { hooks } = home.json('.claude/settings.json');
  expect(Object.keys(hooks).sort()).toEqual(HOOK_EVENTS['claude-code'].map(({ event }) => event).sort());
  expect(hooks.Stop[0]).toEqual(THEIRS);
  expect(wordsOf(hooks.Stop[1].hooks[0].command)).toEqual([
    process.execPath,
    BIN,
    'hook',
    '--client',
    'claude-code',
    '--url',
    url,
  ]);
  expect(home.json('.gemini/settings.json').hooks.BeforeAgent[0].hooks[0].timeout).toBe(10_000);
  expect(home.json('.cursor/hooks.json')).toMatchObject({ version: 1, hooks: { stop: [{ timeout: 10 }] } });

  const connected = home.contents();
  expect(home.json('.hitherto/settings.json')).toEqual({ url, token: server.admin });
  for (const [name, text] of Object.entries(connected))
    if (text.includes(server.admin)) expect(home.mode(name)).toBe(0o600);
  expect((await home.run(['connect'])).stdout.match(/already connected/g)).toHaveLength(ALL.length);
  expect(home.contents()).toEqual(connected);

  expect((await home.run(['connect', '--undo'])).code).toBe(0);
  expect(home.contents()).toEqual({ ...before, '.hitherto/settings.json': connected['.hitherto/settings.json'] });
});

test('a dry run shows the change, and writes nothing and no secret', async () => {
  const home = machine({ '.claude.json': { mcpServers: { hitherto: { headers: { 'X-Proxy': 's3cret' } } } } });
  const before = home.contents();
  const { stdout } = await home.run(['connect', '--dry-run'], { env });
  expect(stdout).toContain(`+ mcpServers.hitherto = {"type":"http","url":"${server.mcp}"`);
  expect(stdout).not.toMatch(new RegExp(`${server.admin}|s3cret|Codex`));
  expect(home.contents()).toEqual(before);
});

test('a damaged or read-only file stops its client alone', async () => {
  const home = machine({ '.claude/settings.json': '{\n"a": }', '.codex/hooks.json': '{}', '.cursor/rules': '' });
  chmodSync(home.path('.codex/hooks.json'), 0o444);
  const { code, stdout, stderr } = await home.run(['connect'], { env });
  expect(code).toBe(1);
  expect(stderr).toMatch(/~\/\.claude\/settings\.json: line 2: value expected.*\n.*hooks\.json is read-only/);
  expect(stdout).toContain('Cursor: connected');
  expect(Object.keys(home.contents()).filter((name) => /claude|codex/.test(name))).toHaveLength(2);
});

test('a file that others can read, or that git could commit, gets the bridge and no token', async () => {
  const [home, dotfiles] = [machine(), repository()];
  home.write('.cursor/mcp.json', '{}', 0o644);
  dotfiles.write('zed.json', '{}');
  mkdirSync(home.path('.config/zed'), { recursive: true });
  symlinkSync(dotfiles.path('zed.json'), home.path('.config/zed/settings.json'));
  await home.run(['connect'], { env });
  const bridge = { command: process.execPath, args: [BIN, 'stdio', '--url', server.mcp] };
  expect(home.json('.cursor/mcp.json').mcpServers.hitherto).toEqual(bridge);
  expect(dotfiles.json('zed.json').context_servers.hitherto).toEqual(bridge);
  expect(home.mode('.cursor/mcp.json')).toBe(0o644);
  expect(lstatSync(home.path('.config/zed/settings.json')).isSymbolicLink()).toBe(true);
});

test("a repository's settings name its project, and hold no token and no path", async () => {
  const [home, repo] = [machine(), repository()];
  repo.write('src/a.ts', '');
  const names = ALL.filter((name) => !['windsurf', 'devin', 'cline'].includes(name));
  expect((await home.run(['connect', '--repo', ...names], { env, cwd: repo.path('src') })).code).toBe(0);
  const url = `${server.mcp}?project=example.com%2Facme%2Fshop`;
  expect(repo.json('.mcp.json').mcpServers.hitherto).toMatchObject({
    url,
    headers: { Authorization: `Bearer \${HITHERTO_TOKEN}` },
  });
  expect(repo.read('.vscode/mcp.json')).toContain('{env:HITHERTO_TOKEN}');
  expect(repo.read('.codex/config.toml')).toContain('bearer_token_env_var = "HITHERTO_TOKEN"');
  expect(repo.json('.roo/mcp.json').mcpServers.hitherto).toEqual({
    command: 'hitherto',
    args: ['stdio', '--url', url],
  });
  expect(repo.json('.codex/hooks.json').hooks.Stop[0].hooks[0].command).toBe(
    `hitherto hook --client codex --url "${url}"`,
  );
  for (const secret of [server.admin, BIN, process.execPath, home.root, repo.root]) {
    expect(JSON.stringify(repo.contents())).not.toContain(secret);
  }
  await home.run(['connect', '--repo', '--undo'], { cwd: repo.root });
  expect(repo.contents()).toEqual({ 'src/a.ts': '' });
});

test('a client keeps a dataset of its own, for tools and hooks, until it is given another', async () => {
  const home = machine();
  await home.run(['connect', 'gemini', '--dataset', 'research'], { env });
  await home.run(['connect', 'gemini', 'cursor'], { env });
  const { mcpServers, hooks } = home.json('.gemini/settings.json');
  expect(mcpServers.hitherto.url).toBe(`${server.mcp}/research`);
  expect(hooks.AfterAgent[0].hooks[0].command).toContain(`--url ${server.mcp}/research`);
  expect(home.json('.cursor/mcp.json').mcpServers.hitherto.url).toBe(server.mcp);
  await home.run(['connect', 'gemini', '--dataset', 'main', '--no-hooks']);
  expect(home.read('.gemini/settings.json')).not.toMatch(/research|hooks/);
});

test("an older set-up is updated where it stands, keeping the user's additions", async () => {
  const old = { type: 'command', command: '/old/node /old/dist/cli/main.js hook --client claude-code', timeout: 9 };
  const home = machine({
    '.claude.json': { mcpServers: { hitherto: { command: 'hitherto', args: ['stdio'], timeout: 5 } } },
    '.claude/settings.json': {
      enabledPlugins: { 'hitherto@hitherto': true },
      hooks: { Stop: [{ hooks: [old, ...THEIRS.hooks] }], Notification: [{ hooks: [old] }] },
    },
  });
  const { stdout } = await home.run(['connect', 'claude'], { env });
  expect(stdout).toContain('The plugin and these hooks would both run');
  expect(Object.keys(home.json('.claude.json').mcpServers.hitherto)).toEqual(['type', 'url', 'headers', 'timeout']);
  expect(home.json('.claude/settings.json').hooks.Stop).toMatchObject([{ hooks: [{ timeout: 9 }, ...THEIRS.hooks] }]);
  expect(home.read('.claude/settings.json')).not.toMatch(/\/old\/|Notification/);
  await home.run(['connect', 'claude', '--undo']);
  expect(home.json('.claude/settings.json').hooks).toEqual({ Stop: [THEIRS] });
});

test.each([
  [['emacs'], /no client "emacs". Use one of: claude-code/],
  [[], /No client was found/],
  [['zed', '--token', 'wrong'], /does not accept this token/],
  [['zed', '--dataset', '../x'], /dataset name/],
  [['zed', '--url', 'localhost:7411'], /must look like/],
  [['zed', '--url', 'http://ana:pw@127.0.0.1:1/mcp'], /A token goes in --token/],
  [['zed', '--repo'], /no git remote/],
])('connect %j is refused, and writes nothing', async (args, cause) => {
  const [home, repo] = [machine(), repository(null)];
  const { code, stderr } = await home.run(['connect', ...args], { env, cwd: repo.root });
  expect([code > 0, stderr]).toEqual([true, expect.stringMatching(cause)]);
  expect([home.contents(), repo.contents()]).toEqual([{}, {}]);
});

test('any path stays one word in a shell', async () => {
  const words = ['a b', "it's", '$HOME `id` $(id)', 'a"b\\c!', '*;&|~#', 'é\n'];
  const command = shellCommand({ words: ['printf', '<%s>'], home: "/a'b $c" }, words);
  expect((await machine().shell(command)).stdout).toBe(words.map((word) => `<${word}>`).join(''));
  expect(wordsOf(command).slice(2)).toEqual(words);
});

test("Windsurf's new name and Cline's own variable say where their settings are", async () => {
  const home = machine({ '.config/devin/config.json': '{}' });
  const env = { CLINE_MCP_SETTINGS_PATH: home.path('cline.json') };
  await home.run(['connect', 'windsurf', 'cline', '--url', server.mcp, '--token', server.admin], { env });
  for (const file of ['cline.json', '.config/devin/mcp_config.json']) expect(home.read(file)).toContain(server.mcp);
});

test('a token for `shop` is reported in example.com/acme/shop, and the fix that is named works', async () => {
  const [home, repo] = [machine(), repository()];
  const token = await server.token('writer', '--project', 'shop');
  const run = async (...args) => (await home.run(args, { cwd: repo.root })).stdout;
  const fix = /put (\{"project":"shop"\}) in its .hitherto.json/;
  expect(await run('connect', 'claude-code', '--url', server.mcp, '--token', token)).toMatch(fix);
  const stdin = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 's', cwd: repo.root });
  expect(JSON.parse((await home.run(['hook', '--client', 'claude-code'], { stdin })).stdout).systemMessage).toMatch(
    fix,
  );
  const report = await run('doctor');
  expect(report).toMatch(/problem Project/);
  repo.write('.hitherto.json', fix.exec(report)[1]);
  expect(await run('doctor')).toMatch(/ok +Project: shop/);
});
