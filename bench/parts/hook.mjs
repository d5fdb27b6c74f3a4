import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sampleOf } from '../support/corpus.mjs';
import { scratchFolder } from '../support/folders.mjs';
import { RUNS, report, reportAtMost, spread } from '../support/report.mjs';
import { BIN } from '../support/server.mjs';
import { embeddedStore, withEmbedded } from '../support/stores.mjs';
import { warmUp } from '../support/tasks.mjs';
import { p50, timed } from '../support/timing.mjs';

const SIZE = 100_000;
const CALLS = 30;
const PROJECT = 'repo1';
/** Lets the hook's detached worker finish. */
const PAUSE_MS = 200;

export const prepare = () => embeddedStore(SIZE);

export function measure() {
  return withEmbedded(SIZE, async (server, facts) => {
    await warmUp(server, facts, 200);
    const home = scratchFolder();
    writeFileSync(join(home, 'empty.js'), '');
    writeFileSync(join(home, '.hitherto.json'), JSON.stringify({ project: PROJECT }));
    const env = { HOME: home, HITHERTO_URL: server.url };
    const task = (args, payload, isRight) => ({
      about: JSON.stringify(payload),
      run: () => spawnSync(process.execPath, args, { env, input: JSON.stringify(payload), encoding: 'utf8' }),
      isRight: ({ status, stdout }) => status === 0 && isRight(stdout),
    });

    const times = { bare: [], prompt: [], start: [], action: [] };
    const sought = sampleOf(facts, CALLS, ({ next, service }) => !next && service.project === PROJECT);
    for (const [index, { service, setting, claim }] of sought.entries()) {
      const hook = (event, more, isRight) => {
        const session = { session_id: `${event}${index}`, cwd: home, transcript_path: join(home, 'none.jsonl') };
        return task([BIN, 'hook', '--client', 'claude-code'], { ...session, hook_event_name: event, ...more }, isRight);
      };
      const prompt = `Have a look at the ${service.name} ${setting[0]} before the release.`;
      const tasks = {
        bare: task([join(home, 'empty.js')], {}, (output) => output === ''),
        prompt: hook('UserPromptSubmit', { prompt }, (output) => output.includes(claim)),
        start: hook('SessionStart', { source: 'startup' }, (output) => output.includes(`This project is ${PROJECT}`)),
        action: hook('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'npm test' } }, (output) => !output),
      };
      for (const [name, one] of Object.entries(tasks)) {
        times[name].push(...(await timed([one])));
        await sleep(PAUSE_MS);
      }
    }
    const [bare, prompt, start, action] = Object.values(times).map((all) =>
      Array.from({ length: RUNS }, (_, run) => p50(all.slice((run * CALLS) / RUNS, ((run + 1) * CALLS) / RUNS))),
    );
    const pairs = prompt.map((time, run) => [time, bare[run]]);
    reportAtMost('Prompt hook at 100,000 facts, against a bare node start, p50', pairs, 3);
    report('The other hooks, p50', `a session's start ${spread(start, 'ms')}, an action ${spread(action, 'ms')}`);
  });
}
