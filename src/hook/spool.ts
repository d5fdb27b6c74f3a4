import { fs, path } from '../shared/builtins.ts';
import { fingerprint, namesIn, objectIn, textOf, writePrivately } from './files.ts';

export const SPOOL_LIMITS = { entries: 5000, bytes: 50 * 1024 * 1024 } as const;

/** An entry's name holds its time and size, so that a listing is enough to measure the spool. */
const ENTRY = /^(\d{13})-\d+-\d+-(\d+)\.json$/;
const ERROR_FILE = 'last-error';
/** One file a day, with a line for each late hook. */
const LATE_FILE = /^late-(\d{4}-\d\d-\d\d)$/;
export const LATE_DAYS = 7;

/** `context`: the server did not answer in time. `slow`: the hook did all its work, but the agent had to wait. */
export type Lateness = 'context' | 'slow';

/** A call that waits to be made. Its texts are masked, and it holds no token. */
export interface Call {
  readonly operation: 'ingest_session' | 'record_told';
  readonly input: { readonly project: string; readonly [argument: string]: unknown };
}

export interface Entry {
  readonly file: string;
  readonly at: number;
  readonly bytes: number;
}

let written = 0;

/** What waits for one endpoint. Each has its own folder, so that nothing reaches a server that it was not meant for. */
export class Spool {
  readonly folder: string;

  constructor(home: string, url: string) {
    this.folder = path.join(home, 'spool', fingerprint(url.replace(/\/?(?:\?.*)?$/, '')));
  }

  /** Oldest first. */
  entries(): Entry[] {
    return entriesIn(this.folder);
  }

  /** False if there is no room. */
  add(call: Call): boolean {
    const [text, entries] = [JSON.stringify(call), this.entries()];
    const bytes = Buffer.byteLength(text);
    if (entries.length >= SPOOL_LIMITS.entries || sizeOf(entries) + bytes > SPOOL_LIMITS.bytes) {
      this.fail('The spool is full, so new actions are dropped and transcripts wait. Bring the server back.');
      return false;
    }
    const name = `${Date.now()}-${String(written++).padStart(6, '0')}-${process.pid}-${bytes}.json`;
    writePrivately(path.join(this.folder, name), text);
    return true;
  }

  get failing(): boolean {
    return fs.existsSync(path.join(this.folder, ERROR_FILE));
  }

  /** A hook may not speak up, so it leaves word for `doctor`. */
  fail(message: string): void {
    writePrivately(path.join(this.folder, ERROR_FILE), JSON.stringify({ at: Date.now(), message }));
  }

  /** Appended, so that hooks which run at once do not lose each other's lines. */
  noteLate(lateness: Lateness): void {
    const file = path.join(this.folder, `late-${new Date().toISOString().slice(0, 10)}`);
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    fs.appendFileSync(file, `${lateness}\n`, { mode: 0o600 });
  }

  recover(): void {
    fs.rmSync(path.join(this.folder, ERROR_FILE), { force: true });
  }
}

function entriesIn(folder: string): Entry[] {
  return namesIn(folder).flatMap((name) => {
    const [, at, bytes] = ENTRY.exec(name) ?? [];
    return at ? { file: path.join(folder, name), at: Number(at), bytes: Number(bytes) } : [];
  });
}

function sizeOf(entries: readonly Entry[]): number {
  return entries.reduce((sum, { bytes }) => sum + bytes, 0);
}

function foldersIn(home: string): string[] {
  return namesIn(path.join(home, 'spool')).map((name) => path.join(home, 'spool', name));
}

/** How many hooks were late in the last days, over all endpoints. */
export function lateHooks(home: string): Record<Lateness, number> {
  const since = Date.now() - LATE_DAYS * 86_400_000;
  const lines = foldersIn(home).flatMap((folder) =>
    namesIn(folder)
      .filter((name) => Date.parse(LATE_FILE.exec(name)?.[1] ?? '') > since)
      .flatMap((name) => textOf(path.join(folder, name))?.split('\n') ?? []),
  );
  const count = (lateness: Lateness): number => lines.filter((line) => line === lateness).length;
  return { context: count('context'), slow: count('slow') };
}

/** Over all endpoints. */
export function spoolStatus(home: string): { entries: number; bytes: number; oldestAt?: number; lastError?: string } {
  const folders = foldersIn(home);
  const entries = folders.flatMap(entriesIn).sort((a, b) => a.at - b.at);
  const [error] = folders
    .flatMap((folder) => objectIn<{ at: number; message: string }>(textOf(path.join(folder, ERROR_FILE))) ?? [])
    .sort((a, b) => b.at - a.at);
  return { entries: entries.length, bytes: sizeOf(entries), oldestAt: entries[0]?.at, lastError: error?.message };
}
