import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { backfill } from '../../dist/features/jobs/embedding.js';
import { openLocalModels } from '../../dist/models/local/open.js';
import { Service } from '../../dist/service/service.js';
import { installGraphiti, withGraphiti } from '../peers/graphiti.mjs';
import { corpusOf, questionOn, sampleOf } from '../support/corpus.mjs';
import { CACHE, scratchFolder } from '../support/folders.mjs';
import { ms, report, reportFaster } from '../support/report.mjs';
import { withServer } from '../support/server.mjs';
import { cached, copyOf, neo4jStore, openNeo4j, withNeo4j } from '../support/stores.mjs';
import { recallOf, recalls } from '../support/tasks.mjs';
import { p50, timed, timedByTurns } from '../support/timing.mjs';

const SIZE = 10_000;
const [CALLS, BATCH] = [100, 250];
const MODELS = join(CACHE, '..', 'models');

/** Graphiti's `search` does not rerank, so the like of it is a folder with only the embedder. */
function embedderOnly() {
  const folder = scratchFolder();
  for (const part of ['runtime', 'embedder']) symlinkSync(join(MODELS, part), join(folder, part));
  return folder;
}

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

async function addVectorsAndPeer(settings) {
  const local = embeddingOnce(openLocalModels(embedderOnly()));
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

export async function prepare() {
  installGraphiti();
  const plain = await neo4jStore(SIZE);
  return cached(`neo4j-${SIZE}-graphiti`, (folder) => withNeo4j(copyOf(plain, folder), addVectorsAndPeer));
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
  await timed([...recalls(server, facts, 5 * CALLS, 1), ...sought(1).map(search)]);
  const [ours] = await timedByTurns([sought(2).map((fact) => recallOf(server, fact)), sought(2).map(search)]);
  reportFaster('Search p50 on Neo4j at 10,000 facts, against Graphiti', p50(ours), p50(theirs.slice(CALLS)), 3);
}

export async function measure() {
  const [facts, local] = [corpusOf(SIZE), openLocalModels(embedderOnly())];
  await withNeo4j(copyOf(await prepare()), async (settings) => {
    await withServer({ ...settings, HITHERTO_MODELS: embedderOnly() }, (server) =>
      withGraphiti(settings, local.embed, (send) => compare(server, send, facts)),
    );
    for (const [name, models] of Object.entries({ 'with the reranker too': MODELS, 'with no models': 'off' })) {
      await withServer({ ...settings, HITHERTO_MODELS: models }, async (server) => {
        await timed(recalls(server, facts, CALLS / 2, 1));
        report(`Hitherto's search ${name}, p50`, ms(p50(await timed(recalls(server, facts, CALLS / 2, 2)))));
      });
    }
  }).finally(() => local.close());
}
