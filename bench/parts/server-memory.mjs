import { installServerMemory, withServerMemory } from '../peers/server-memory.mjs';
import { sampleOf } from '../support/corpus.mjs';
import { repeated, reportFaster } from '../support/report.mjs';
import { embeddedStore, withEmbedded } from '../support/stores.mjs';
import { changesTo, recallOf, warmUp, writeOf } from '../support/tasks.mjs';
import { p50, timed, timedByTurns } from '../support/timing.mjs';

const SIZE = 100_000;
const [OUR_CALLS, THEIR_CALLS] = [200, 20];

export async function prepare() {
  installServerMemory();
  await embeddedStore(SIZE);
}

export function measure() {
  return withEmbedded(SIZE, (server, facts) =>
    withServerMemory(facts, async (call) => {
      // It matches a substring, so it is given the words exactly as they stand in the fact.
      const search = ({ service, setting, claim }) => ({
        about: claim,
        run: () => call('search_nodes', { query: `${service.name} ${setting[0]}` }),
        isRight: (reply) => reply.includes(claim),
      });
      const write = ({ service, text }) => ({
        about: text,
        run: () => call('add_observations', { observations: [{ entityName: service.name, contents: [text] }] }),
        isRight: (reply) => reply.includes(service.name),
      });
      await timed(facts.slice(0, 10).flatMap((fact) => [search(fact), write(fact)]));
      await warmUp(server, facts);

      const medians = async (items, ours, theirs) =>
        (await timedByTurns([items.map((item) => ours(server, item)), items.slice(0, THEIR_CALLS).map(theirs)])).map(
          p50,
        );
      const searches = await repeated((run) =>
        medians(
          sampleOf(facts, OUR_CALLS, ({ next }) => !next, run),
          recallOf,
          search,
        ),
      );
      const writes = await repeated((run) => medians(changesTo(facts, OUR_CALLS, 10 + run), writeOf, write));
      reportFaster('Search p50 at 100,000 facts, against server-memory', searches, 15);
      reportFaster('Write p50 at 100,000 facts, against server-memory', writes, 30);
    }),
  );
}
