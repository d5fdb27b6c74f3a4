import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, serve } from '../support/processes.ts';
import { LAZY, PROPOSAL, replyTo, talk } from '../support/reader.ts';
import { scratch } from '../support/scratch.ts';
import { newDataset } from '../support/stores.ts';

const server = await serve();

async function setUp() {
  const [dataset, folder] = [newDataset(), scratch()];
  const team = { call: async (name, input) => (await server.post(dataset, name, input)).body };
  await talk(team, 's', '2025-03-10', PROPOSAL);
  const env = {
    HITHERTO_URL: `${server.url}/mcp/${dataset}`,
    HITHERTO_HOME: folder,
    PATH: folder + delimiter + process.env.PATH,
  };
  return {
    team,
    read: (args, more) => cli(['read', ...args], { ...more, env: { ...env, ...more?.env } }),
    /** Puts a `claude` on the path, and gives what it saw on each call. */
    client(printed) {
      const log = join(folder, 'calls');
      const script = `#!${process.execPath}
        const fs = require('fs');
        const call = { args: process.argv.slice(2), env: process.env, files: fs.readdirSync('.'), stdin: fs.readFileSync(0, 'utf8') };
        fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(call) + '\\n');
        console.log(${JSON.stringify(JSON.stringify(printed))});`;
      writeFileSync(join(folder, 'claude'), script, { mode: 0o755 });
      return () =>
        readFileSync(log, { encoding: 'utf8', flag: 'a+' })
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line));
    },
  };
}

test('an agent takes a task with --next and answers it with --submit', async () => {
  const { team, read } = await setUp();
  const { stdout } = await read(['--next']);
  const stdin = JSON.stringify(replyTo(stdout, LAZY));
  expect(await read(['--submit', /--submit (\w+)/.exec(stdout)[1]], { stdin })).toMatchObject({ code: 0 });
  expect((await team.call('recall', {})).facts).toMatchObject([{ text: LAZY.text }]);
});

test('a client runs in an empty folder with no tools, hooks or token of ours, and the payer is named', async () => {
  const { team, read, client } = await setUp();
  const calls = client({ result: JSON.stringify(replyTo((await team.call('reading_next', {})).task.prompt, LAZY)) });
  const { code, stdout } = await read(['--with', 'claude'], {
    env: { ANTHROPIC_API_KEY: 'not-a-key', HITHERTO_TOKEN: 'ours' },
  });
  expect(code).toBe(0);
  expect(stdout).toMatch(/about 1 task and [\d,]+ input tokens[\s\S]*ANTHROPIC_API_KEY[\s\S]*1 fact/);
  const [call] = calls();
  expect(call).toMatchObject({
    files: [],
    env: { HITHERTO_READER: '1' },
    stdin: expect.stringContaining('the second'),
  });
  expect(call.args.join('|')).toContain('--safe-mode|--tools||');
  expect(call.env.HITHERTO_TOKEN).toBeUndefined();
});

test('the daily cap and a quota error stop it, and an unattended run stays stopped', async () => {
  const { team, read, client } = await setUp();
  const calls = client({ is_error: true, result: 'Usage limit reached. It resets at five.' });
  expect((await read(['--with', 'claude', '--daily-tokens', '100'])).stderr).toMatch(/today's cap/);
  expect(calls()).toHaveLength(0);
  expect((await read(['--with', 'claude'])).stderr).toMatch(/reached a limit of its account/);
  expect((await read(['--with', 'claude', '--when-quiet', '0'])).stdout).toMatch(/until tomorrow/);
  expect(calls()).toHaveLength(1);
  expect(await team.call('reading_status', {})).toMatchObject({ sessions: 1, underWay: 0 });
});

test('a command that talks nonsense is asked twice, and stores nothing', async () => {
  const { team, read, client } = await setUp();
  const calls = client('sorry');
  expect((await read(['--with', 'claude --anything'])).stderr).toMatch(/not one whole JSON object/);
  expect(calls().map(({ stdin }) => stdin.includes('was refused'))).toEqual([false, true]);
  expect(await team.call('reading_status', {})).toMatchObject({ sessions: 1 });
});
