import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { homeFolder } from '../shared/home.ts';

// What headless readers on this machine have spent today (UTC). A file for the day gets a line for each call, since
// appending is safe beside other readers.

export const DAILY_TOKENS = 1_000_000;

const QUOTA = 'quota';

function folder(): string {
  return join(homeFolder(), 'reading');
}

function todaysFile(): string {
  return `${new Date().toISOString().slice(0, 10)}.spent`;
}

export function spentToday(): { readonly tokens: number; readonly hitQuota: boolean } {
  mkdirSync(folder(), { recursive: true });
  const lines = readFileSync(join(folder(), todaysFile()), { encoding: 'utf8', flag: 'a+' }).split('\n');
  return { tokens: lines.reduce((sum, line) => sum + (Number(line) || 0), 0), hitQuota: lines.includes(QUOTA) };
}

export function spend(what: number | typeof QUOTA): void {
  appendFileSync(join(folder(), todaysFile()), `${what}\n`);
  for (const name of readdirSync(folder())) {
    if (name.endsWith('.spent') && name < todaysFile()) rmSync(join(folder(), name), { force: true });
  }
}
