import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { backfill } from '../../dist/features/jobs/embedding.js';
import { openLocalModels } from '../../dist/models/local/open.js';
import { Service } from '../../dist/service/service.js';
import { installGraphiti, withGraphiti } from '../peers/graphiti.mjs';
import { corpusOf, questionOn, sampleOf } from '../support/corpus.mjs';
import { CACHE } from '../support/folders.mjs';
import { repeated, report, reportFaster, spread } from '../support/report.mjs';
import { withServer } from '../support/server.mjs';
import { cached, copyOf, fillNeo4j, openNeo4j, withNeo4j } from '../support/stores.mjs';
import { recallOf, recalls } from '../support/tasks.mjs';
import { p50, timed, timedByTurns } from '../support/timing.mjs';

const SIZE = 10_000;
const [CALLS, BATCH] = [40, 250];
const MODELS = join(CACHE, '..', 'models');

/** Only for filling the two graphs, which embed the same texts. */
function embeddingOnce(local) {
  const vectors = new Map();
  async function embed(texts) {
    const fresh = [...new Set(texts)].filter((text) => !vectors.has(text));
    for (const [index, vector] of (await local.embed(fresh)).entries()) vectors.set(fresh[index], vector);
    return texts.map((text) => vectors.get(text));
  }
  return { ...local, embed };
}

async function fillBoth(settings) {
  await fillNeo4j(settings, SIZE);
  const local = embeddingOnce(openLocalModels(MODELS));
  const service = new Service(await openNeo4j(settings), { models: { local } });
  try {
    while (await backfill(service.runtimeIn('main'), local)) await service.runJobs();
    const edges = corpusOf(SIZE).map(({ service: { name }, setting, value, text, at, next }) => {
      return { subject: name, predicate: setting[0], object: value, text, from: at, to: next?.at };
    });
    await withGraphiti(settings, local.embed, async (send) => {
      for (let first = 0; first < SIZE; first += BATCH) await send({ add: edges.slice(first, first + BATCH) });
    });
  } finally {
    await service.close();
  }
}

export function prepare() {
  installGraphiti();
  return cached(`neo4j-${SIZE}-graphiti`, (folder) => withNeo4j(folder, fillBoth));
}

async function compare(server, send, facts) {
  while ((await server.health()).pendingJobs > 0) await sleep(500);
  const sought = (seed) => sampleOf(facts, CALLS, ({ next }) => !next, seed);
  // Its time is taken inside Python, around the library call alone.
  const theirs = [];
  const search = (fact) => ({
    about: fact.claim,
    run: () => send({ search: questionOn(fact) }),
    isRight(answer) {
      theirs.push(answer.ms);
      return answer.facts.includes(fact.text);
    },
  });
  await timed([...recalls(server, facts, 500, 100), ...[101, 102].flatMap(sought).map(search)]);
  const pairs = await repeated(async (run) => {
    const [ours] = await timedByTurns([sought(run).map((fact) => recallOf(server, fact)), sought(run).map(search)]);
    return [p50(ours), p50(theirs.slice(-CALLS))];
  });
  reportFaster('Search p50 on Neo4j at 10,000 facts, against Graphiti', pairs, 6);
}

export async function measure() {
  const [facts, local] = [corpusOf(SIZE), openLocalModels(MODELS)];
  await withNeo4j(copyOf(await prepare()), async (settings) => {
    await withServer({ ...settings, HITHERTO_MODELS: MODELS }, (server) =>
      withGraphiti(settings, local.embed, (send) => compare(server, send, facts)),
    );
    await withServer(settings, async (server) => {
      await timed(recalls(server, facts, 200, 100));
      const times = await repeated(async (run) => p50(await timed(recalls(server, facts, CALLS, run))));
      report("Hitherto's search with no models, p50", spread(times, 'ms'));
    });
  }).finally(() => local.close());
}
