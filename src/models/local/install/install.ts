import { cp, mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { HithertoError, messageOf } from '../../../shared/errors.ts';
import { PARTS, type Part, versionOf } from '../catalogue.ts';
import { inspect, writeReceipt } from '../folder.ts';
import { fetchEmbedder } from './download.ts';
import { withLock } from './lock.ts';
import { fetchRuntime } from './runtime.ts';

const STAGING = '.installing-';

export interface InstallOptions {
  /** Another models folder, or a folder of the hub's files, to use instead of the hub. */
  readonly from?: string;
  readonly report?: (line: string) => void;
}

/** Installs what the folder lacks or holds damaged. */
export async function installModels(folder: string, options: InstallOptions = {}): Promise<void> {
  const { from, report = () => {} } = options;
  if (from !== undefined && !(await stat(from).catch(() => undefined))?.isDirectory()) {
    throw new HithertoError('invalid', `--from must name a folder, and ${from} is none.`);
  }
  const needed: Part[] = [];
  for (const part of PARTS) {
    if (await isIntact(folder, part)) report(`${part}: already installed`);
    else needed.push(part);
  }
  if (needed.length === 0) return;
  try {
    await mkdir(folder, { recursive: true });
    const onWait = (): void => report('Waiting for another install in this folder to end.');
    await withLock(folder, onWait, () => installParts(folder, needed, report, from));
  } catch (error) {
    if (error instanceof HithertoError) throw error;
    throw new HithertoError('invalid', `Cannot write to ${folder} (${messageOf(error)}). Name another with --models.`);
  }
}

async function installParts(
  folder: string,
  parts: readonly Part[],
  report: (line: string) => void,
  from?: string,
): Promise<void> {
  for (const name of await readdir(folder)) {
    if (name.startsWith(STAGING)) await rm(join(folder, name), { recursive: true, force: true });
  }
  for (const part of parts) {
    if (await isIntact(folder, part)) continue;
    report(`${part}: installing ${versionOf(part)}`);
    try {
      await installPart(folder, part, from);
    } catch (error) {
      if (error instanceof HithertoError) throw error;
      const fix = 'Try again, or copy a models folder from another machine and name it with --from.';
      throw new HithertoError('unavailable', `Cannot install the ${part}: ${messageOf(error)}. ${fix}`);
    }
  }
}

/** A part is put together aside and then moved into place, so it is there whole or not at all. */
async function installPart(folder: string, part: Part, from?: string): Promise<void> {
  const target = join(folder, part);
  if ((await inspect(folder, part)).state === 'not installed' && (await readdir(target).catch(() => [])).length > 0) {
    throw new HithertoError(
      'conflict',
      `${target} holds other files. Move it away, or name another folder with --models.`,
    );
  }
  const staging = await mkdtemp(join(folder, STAGING));
  const fresh = join(staging, part);
  try {
    if (from !== undefined && (await isIntact(from, part))) {
      await cp(join(from, part), fresh, { recursive: true, dereference: true });
    } else {
      await mkdir(fresh);
      await (part === 'runtime' ? fetchRuntime(fresh) : fetchEmbedder(fresh, from));
      await writeReceipt(fresh, part);
    }
    await rename(target, join(staging, 'replaced')).catch(() => {});
    await rename(fresh, target);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function isIntact(folder: string, part: Part): Promise<boolean> {
  return (await inspect(folder, part)).state === 'installed';
}
