import { json } from 'node:stream/consumers';
import { messageOf } from '../shared/errors.ts';
import { deliver, prune } from './deliver.ts';
import { takeTurns } from './lock.ts';
import { readWhenQuiet } from './reader.ts';
import type { Settings } from './settings.ts';
import { Spool } from './spool.ts';
import { spoolTranscripts } from './transcripts.ts';

// The detached half of a hook: it reads the transcripts that are due, and sends all that waits in the spool.

export interface WorkerOrders {
  readonly settings: Settings;
  /** Whether to remove old files too. */
  readonly prunes: boolean;
  /** The session may now go quiet. */
  readonly turnEnded: boolean;
}

const { settings, prunes, turnEnded } = (await json(process.stdin)) as WorkerOrders;
const spool = new Spool(settings.home, settings.url);

try {
  await takeTurns(spool.folder, async () => {
    if (prunes) prune(settings.home);
    const problem = await spoolTranscripts(spool);
    await deliver(spool, settings);
    if (problem) spool.fail(problem);
  });
  if (turnEnded && !spool.failing) await readWhenQuiet(settings);
} catch (error) {
  spool.fail(`A capture failed: ${messageOf(error)}`);
}
