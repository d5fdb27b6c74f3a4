import { afterAll, beforeAll } from 'vitest';
import { LOCAL_USER } from '../../src/core/call/caller.ts';
import { Service } from '../../src/service/service.ts';
import { newDataset, openStore } from './stores.ts';

/** Opens a store for the enclosing suite. Each call of the result gives an empty dataset with its own clock. */
export function useTeams({ place }) {
  const shared = {};
  beforeAll(async () => {
    shared.options = place();
    shared.store = await openStore(shared.options);
  });
  afterAll(() => shared.store?.close());
  return (options = {}) => team(shared, options);
}

function team(shared, { timezone }) {
  const dataset = newDataset();
  const clock = { now: Date.parse('2026-01-01T00:00:00Z') };
  const run = (name, input, caller) =>
    new Service(shared.store, { timezone, now: () => clock.now }).run(name, input, {
      ...LOCAL_USER,
      dataset,
      ...caller,
    });
  const call = async (name, input = {}, caller = {}) => (await run(name, input, caller)).data;
  const facts = async (input = {}, caller = {}) =>
    (await call('recall', { include: 'facts', limit: 200, ...input }, caller)).facts;
  return {
    dataset,
    clock,
    call,
    facts,
    store: () => shared.store,
    text: async (name, input = {}, caller = {}) => (await run(name, input, caller)).text(),
    async reopen() {
      await shared.store.close();
      shared.store = await openStore(shared.options);
    },
    /** Says, on a day, that the api's one cache is `object`. */
    async cacheIs(object, day, more = {}) {
      const statement = { text: `The api cache is ${object}.`, subject: 'api', predicate: 'cache', exclusive: true };
      return (await call('remember', { ...statement, object, author: 'ana', learnedAt: day, ...more })).fact;
    },
    say: (text, day, { author = 'ana', role = 'user', project } = {}) =>
      call('ingest_session', { sessionId: `${author}-${day}`, project, messages: [{ role, text, author, at: day }] }),
    /** Every row as "object from..to", oldest first. */
    async periods(input = {}, caller = {}) {
      const rows = await facts({ after: '1990', ...input }, caller);
      const day = (time) => time?.slice(0, 10) ?? '';
      return rows
        .sort((a, b) => a.validFrom.localeCompare(b.validFrom) || a.text.localeCompare(b.text))
        .map((row) => `${row.object ?? row.text} ${day(row.validFrom)}..${day(row.validTo)}`);
    },
    edges: async (status = 'all', more = {}) =>
      (await call('contradictions', { status, limit: 200, ...more })).contradictions,
  };
}
