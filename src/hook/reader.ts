import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { textOf } from './files.ts';
import { takeTurns } from './lock.ts';
import { type Settings, savedSettings } from './settings.ts';

// For a user who has opted in with `connect --read-with`.

export const QUIET_SECONDS = 600;

const PROGRAM = fileURLToPath(new URL('../cli/main.js', import.meta.url));

function logFile(home: string): string {
  return join(home, 'reader', 'log');
}

/** Runs `hitherto read` until the user's sessions have gone quiet and been read. One runs at a time on a machine. */
export async function readWhenQuiet({ home, url, token }: Settings): Promise<void> {
  const { readWith, url: chosen = '' } = savedSettings();
  // A repository's hooks can name any server, and only the user's own may spend their account.
  if (!readWith || !URL.canParse(chosen) || new URL(chosen).origin !== new URL(url).origin) return;
  await takeTurns(join(home, 'reader'), async () => {
    const log = openSync(logFile(home), 'w', 0o600);
    const env = { ...process.env, HITHERTO_HOME: home, HITHERTO_URL: url, HITHERTO_TOKEN: token };
    const args = [PROGRAM, 'read', '--with', readWith, '--when-quiet', String(QUIET_SECONDS)];
    const reader = spawn(process.execPath, args, {
      cwd: homedir(),
      env,
      stdio: ['ignore', log, log],
      windowsHide: true,
    });
    closeSync(log);
    await once(reader, 'exit');
  });
}

/** The last thing that it said. */
export function readerLastSaid(home: string): string | undefined {
  return textOf(logFile(home))?.trim().split('\n').at(-1) || undefined;
}
