import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scanLog } from '../../src/core/view/scan.ts';
import { check, flawsIn } from '../../src/features/check/check.ts';
import { openIntegrity } from '../../src/store/open-integrity.ts';
import { settingsFor } from '../support/neo4j.ts';
import { serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';

export const serveOn = (options, env = {}) =>
  serve({ data: options.data, env: { ...(options.store && settingsFor(options)), ...env } });

/**
 * Settings for a process whose id is known and whose clock can be moved. It can also send its log to `logFile`, die
 * after `dieInMigration` of SQLite's scripts, or die just before it sends the text `dieBefore` over the network.
 */
export function mishaps(wanted = {}) {
  const folder = scratch();
  const setClock = (offset) => {
    writeFileSync(join(folder, 'next'), String(offset));
    renameSync(join(folder, 'next'), join(folder, 'clock'));
  };
  setClock(0);
  return {
    env: {
      NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL('mishaps.cjs', import.meta.url)))}`,
      MISHAPS: JSON.stringify({ folder, ...wanted }),
    },
    setClock,
    pid: () => Number(readFileSync(join(folder, 'pid'), 'utf8')),
  };
}

export async function inspecting(options, work) {
  const integrity = await openIntegrity(options);
  try {
    return await work(integrity);
  } finally {
    await integrity.close();
  }
}

export const flawsOf = (options, dataset) =>
  inspecting(options, async (integrity) => flawsIn(await check(integrity, dataset)));

/** One kind of a dataset's log, in order of arrival. */
export const logged = (options, dataset, kind) =>
  inspecting(options, (integrity) =>
    integrity.read(dataset, async (reader) => {
      const records = [];
      for await (const { record } of scanLog(reader, kind)) records.push(record);
      return records;
    }),
  );
