import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { cli } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';

export const PROJECT = 'example.com/acme/shop';

export const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 });

export function checkout() {
  const root = scratch();
  for (const folder of ['.git', 'web']) mkdirSync(join(root, folder));
  writeFileSync(join(root, '.git/HEAD'), 'ref: refs/heads/main\n');
  writeFileSync(join(root, '.git/config'), `[remote "origin"]\n\turl = https://${PROJECT}.git\n`);
  return root;
}

/** One session of an agent, as its hooks see it. The transcript is Claude Code's. */
export function agent(url, { client = 'claude-code', cwd = checkout(), home = scratch(), env = {} } = {}) {
  const sessionId = randomUUID();
  const transcript = join(scratch(), `${sessionId}.jsonl`);
  async function fire(event, more = {}) {
    const payload = { session_id: sessionId, transcript_path: transcript, cwd, hook_event_name: event, ...more };
    const { code, stdout, stderr } = await cli(['hook', '--client', client], {
      env: { HITHERTO_URL: url, HITHERTO_HOME: home, ...env },
      stdin: JSON.stringify(payload),
    });
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout ? JSON.parse(stdout) : undefined;
  }
  return {
    ...{ sessionId, transcript, home, cwd, fire },
    context: async (event, more) => (await fire(event, more))?.hookSpecificOutput.additionalContext ?? '',
    write(type, content, more = {}) {
      const record = { type, uuid: randomUUID(), sessionId, cwd, timestamp: new Date().toISOString(), ...more };
      appendFileSync(transcript, `${JSON.stringify({ ...record, message: { role: type, content } })}\n`);
    },
  };
}
