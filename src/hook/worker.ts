import { json } from 'node:stream/consumers';
import { messageOf } from '../shared/errors.ts';
import { capture } from './capture.ts';
import type { Errand } from './context.ts';
import { deliver, prune } from './deliver.ts';
import { takeTurns } from './lock.ts';
import { Spool } from './spool.ts';
import { spoolTranscripts } from './transcripts.ts';

// The detached half of a hook: it puts captures in the spool, and sends on all that waits there.

const errand = (await json(process.stdin)) as Errand;
const { settings } = errand;
const spool = new Spool(settings.home, settings.url);

try {
  capture(errand, spool);
  await takeTurns(spool.folder, async () => {
    if (errand.event.moment === 'start') prune(settings.home);
    const problem = await spoolTranscripts(spool);
    await deliver(spool, settings);
    if (problem) spool.fail(problem);
  });
} catch (error) {
  spool.fail(`A capture failed: ${messageOf(error)}`);
}
