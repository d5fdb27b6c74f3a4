// Large stores are built once and kept. Every part works on a copy, so that each run starts from the same state.
import { closeSync, cpSync, existsSync, fsyncSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { retrying } from '../../dist/store/neo4j/failures.js';
import { openStore, openStoreWhenReady } from '../../dist/store/open.js';
import { startNeo4j } from '../../scripts/neo4j-server.mjs';
import { corpusOf } from './corpus.mjs';
import { CACHE, scratchFolder } from './folders.mjs';
import { seed } from './seed.mjs';
import { withServer } from './server.mjs';

/** The path of something in the cache. If it is not there, `build` makes it at the path that it is given. */
export async function cached(name, build) {
  const [path, partial] = [join(CACHE, 'stores', name), join(CACHE, 'stores', `${name}.partial`)];
  if (existsSync(path)) return path;
  console.error(`Building ${name}; later runs reuse it.`);
  rmSync(partial, { recursive: true, force: true });
  await build(partial);
  renameSync(partial, path);
  return path;
}

/** Flushed, so that the disk is not still writing the copy while durable writes are timed. */
export function copyOf(folder, copy = scratchFolder()) {
  cpSync(folder, copy, { recursive: true });
  for (const name of readdirSync(copy, { recursive: true })) {
    const file = openSync(join(copy, name));
    fsyncSync(file);
    closeSync(file);
  }
  return copy;
}

/** Small enough to end within the time that a transaction is allowed, on a busy machine too. */
const NEO4J_BATCH = 100;

const fill = (store, size, batch) => seed(store, 'main', corpusOf(size), batch).finally(() => store.close());

export const embeddedStore = (size) => cached(`sqlite-${size}`, async (data) => fill(await openStore({ data }), size));

/** Runs `work` with a server on that many facts, and the facts. */
export async function withEmbedded(size, work) {
  const data = copyOf(await embeddedStore(size));
  try {
    return await withServer({ HITHERTO_DATA: data }, (server) => work(server, corpusOf(size)));
  } finally {
    rmSync(data, { recursive: true });
  }
}

/** Runs `work` with the `HITHERTO_*` settings of a Neo4j of our own, which keeps its data in `folder`. */
export async function withNeo4j(folder, work) {
  const { settings, stop } = await startNeo4j({ port: 0, folder });
  try {
    return await work(settings);
  } finally {
    await stop();
  }
}

/** For filling a graph, which goes on through the silences of a busy machine. */
export async function openNeo4j({ HITHERTO_STORE, HITHERTO_NEO4J_USER, HITHERTO_NEO4J_PASSWORD }) {
  const options = { store: HITHERTO_STORE, neo4jUser: HITHERTO_NEO4J_USER, neo4jPassword: HITHERTO_NEO4J_PASSWORD };
  const store = await openStoreWhenReady(options, 600_000, console.error);
  const storedNothing = ({ message }) => /has not answered|took too long/.test(message);
  for (const name of ['read', 'write', 'backlogs']) {
    const once = store[name].bind(store);
    store[name] = (...given) => retrying(() => once(...given), storedNothing, Array(20).fill(2000));
  }
  return store;
}

export const fillNeo4j = async (settings, size) => fill(await openNeo4j(settings), size, NEO4J_BATCH);

export function neo4jStore(size) {
  return cached(`neo4j-${size}`, (folder) => withNeo4j(folder, (settings) => fillNeo4j(settings, size)));
}
