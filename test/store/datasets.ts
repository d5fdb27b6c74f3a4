import { afterAll, beforeAll } from 'vitest';
import { newDataset, openStore } from '../support/stores.ts';

/** Opens a store for the enclosing suite. Each call of the result gives a new dataset with these batches in it. */
export function useDatasets({ place }) {
  const shared = {};
  beforeAll(async () => {
    shared.options = place();
    shared.store = await openStore(shared.options);
  });
  afterAll(() => shared.store.close());
  return async (...batches) => {
    const { store, options } = shared;
    const name = newDataset();
    const commit = (batch) => store.write(name, (writer) => writer.commit(batch));
    for (const batch of batches) await commit(batch);
    // Each method of a reader, as a read of its own.
    const ask = new Proxy(
      {},
      {
        get:
          (_, method) =>
          (...args) =>
            store.read(name, (reader) => reader[method](...args)),
      },
    );
    return { name, store, options, commit, ask };
  };
}

export const ids = (records) => records.map(({ id }) => id);
export const keys = (records) => records.map(({ key }) => key);

/** A promise that the test settles, to hold a call at a chosen point. */
export function signal() {
  let send: () => void;
  const sent = new Promise((resolve) => {
    send = resolve;
  });
  return { sent, send };
}
