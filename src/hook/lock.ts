import { fs, path } from '../shared/builtins.ts';
import { textOf, writePrivately } from './files.ts';

const { existsSync, rmSync, statSync, utimesSync, writeFileSync } = fs;
const { join } = path;

const HEARTBEAT_MS = 5000;
const STALE_MS = 60_000;

/**
 * Makes sure that `work` is run after this call began, by this process or by the one that is at it now, so that
 * workers never pile up. Two can overlap when both find a dead one's lock, and the server ignores what comes twice.
 */
export async function takeTurns(folder: string, work: () => Promise<void>): Promise<void> {
  const [lock, wanted] = [join(folder, 'lock'), join(folder, 'wanted')];
  writePrivately(wanted, '');
  while (existsSync(wanted) && acquire(lock)) {
    const heartbeat = setInterval(() => existsSync(lock) && utimesSync(lock, new Date(), new Date()), HEARTBEAT_MS);
    try {
      rmSync(wanted, { force: true });
      await work();
    } finally {
      clearInterval(heartbeat);
      rmSync(lock, { force: true });
    }
  }
}

/** True if a worker is running, and will now take another turn before it ends. */
export function askRunningWorker(folder: string): boolean {
  const lock = join(folder, 'lock');
  writePrivately(join(folder, 'wanted'), '');
  return !isAbandoned(lock) && existsSync(lock);
}

function acquire(lock: string): boolean {
  if (isAbandoned(lock)) rmSync(lock, { force: true });
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

function isAbandoned(lock: string): boolean {
  const touchedAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  if (touchedAt === undefined) return false;
  // Process ids are reused, so a live one proves nothing by itself.
  if (Math.abs(Date.now() - touchedAt) > STALE_MS) return true;
  try {
    const holder = Number(textOf(lock));
    // Signal 0 only asks whether the process is there.
    if (holder > 0) process.kill(holder, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
