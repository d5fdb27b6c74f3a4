// Times whole hook runs against an empty script, interleaved. Run `npm run build` first.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const RUNS = 31;
const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const EVENTS = {
  Ignored: {},
  Stop: {},
  PostToolUse: { tool_name: 'Bash', tool_input: { command: 'npm test' } },
  UserPromptSubmit: { prompt: 'round the prices' },
  SessionStart: { source: 'startup' },
};

const home = mkdtempSync(join(tmpdir(), 'hitherto-timing-'));
const server = spawn(process.execPath, [BIN, 'serve', '--port', '0', '--data', home], { env: { HOME: home } });
const url = await new Promise((resolve) =>
  server.stdout.on('data', (text) => /MCP: /.test(text) && resolve(/MCP: (\S+)/.exec(text)[1])),
);
const env = { HOME: home, HITHERTO_URL: url };
spawnSync(process.execPath, [BIN, 'remember', 'We store prices in cents.'], { env });
writeFileSync(join(home, 'empty.js'), '');

const times = new Map(['node', ...Object.keys(EVENTS)].map((name) => [name, []]));
for (let run = 0; run < RUNS; run++) {
  for (const [name, list] of times) {
    const args = name === 'node' ? [join(home, 'empty.js')] : [BIN, 'hook', '--client', 'claude-code'];
    const session = { session_id: `${name}${run}`, cwd: home, transcript_path: join(home, 'none.jsonl') };
    const start = performance.now();
    spawnSync(process.execPath, args, {
      env,
      input: JSON.stringify({ ...session, hook_event_name: name, ...EVENTS[name] }),
    });
    list.push(performance.now() - start);
    // Lets the detached worker finish.
    await sleep(200);
  }
}
const median = (name) => times.get(name).toSorted((a, b) => a - b)[RUNS >> 1];
for (const name of times.keys()) {
  console.log(`| ${name} | ${median(name).toFixed(0)} ms | ${(median(name) / median('node')).toFixed(1)} |`);
}
server.kill();
await once(server, 'close');
rmSync(home, { recursive: true, force: true });
