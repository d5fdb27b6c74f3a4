import { iso, latestOf, sampleOf } from '../support/corpus.mjs';
import { repeated, report, reportAtMost, spread } from '../support/report.mjs';
import { embeddedStore, withEmbedded } from '../support/stores.mjs';
import { recallOf, twoClockRecallOf, warmUp } from '../support/tasks.mjs';
import { p50, timed, timedByTurns } from '../support/timing.mjs';

const SIZE = 100_000;
const CALLS = 200;

export const prepare = () => embeddedStore(SIZE);

export function measure() {
  return withEmbedded(SIZE, async (server, facts) => {
    const superseded = (seed) => sampleOf(facts, CALLS, ({ next }) => next, seed);
    await warmUp(server, facts);
    await timed(superseded(1).map((fact) => twoClockRecallOf(server, fact)));
    // Other facts for each, since the second question about one would find its pages in memory.
    const pairs = await repeated(async (run) => {
      const both = superseded(2 * run).map((fact) => twoClockRecallOf(server, fact));
      const plain = superseded(2 * run + 1).map((fact) => recallOf(server, latestOf(fact)));
      return (await timedByTurns([both, plain])).map(p50);
    });
    reportAtMost('A two-clock recall against a plain one, p50', pairs, 1.5);

    const months = Array.from({ length: 100 }, (_, index) => iso(facts[index * 250].at).slice(0, 7));
    const early = months.map((month) => ({
      about: `timeouts in ${month}`,
      run: () => server.call('recall', { query: 'timeout', at: month, match: 'started' }),
      isRight: (reply) => reply.match(new RegExp(`^- .* timeout .*\\((from )?${month}`, 'gm'))?.length === 10,
    }));
    report(
      'The commonest word in an early month, p50',
      spread(await repeated(async () => p50(await timed(early))), 'ms'),
    );
  });
}
