import { against, repeated, report, spread } from '../support/report.mjs';
import { memoryOf } from '../support/server.mjs';
import { embeddedStore, withEmbedded } from '../support/stores.mjs';
import { warmUp } from '../support/tasks.mjs';
import { p50 } from '../support/timing.mjs';

const SIZE = 100_000;
const TARGET_MB = 245;

export const prepare = () => embeddedStore(SIZE);

export async function measure() {
  const atStart = [];
  const peaks = await repeated(() =>
    withEmbedded(SIZE, async (server, facts) => {
      atStart.push(memoryOf(server.child, 'VmRSS'));
      await warmUp(server, facts, 2500);
      return memoryOf(server.child, 'VmHWM');
    }),
  );
  const figures = `${spread(atStart, 'MB')} at start, ${spread(peaks, 'MB')} at its peak over 5,000 calls`;
  report('Server memory at 100,000 facts, no models', figures, against(`${TARGET_MB} MB`, p50(peaks) <= TARGET_MB));
}
