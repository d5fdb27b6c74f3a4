import { afterAll, beforeAll } from 'vitest';
import { append } from '../../src/core/write/append.ts';
import { compose } from '../../src/core/write/compose.ts';
import { Service } from '../../src/service/service.ts';
import { settingsFor } from '../support/neo4j.ts';
import { serve } from '../support/processes.ts';
import { newDataset, openStore } from '../support/stores.ts';

/** Starts one server on a store for the enclosing suite. Each call of the result gives an empty dataset on it. */
export function useServer(open, { place }) {
  const shared = {};
  beforeAll(async () => {
    const options = place();
    shared.server = await serve(options.store ? { env: settingsFor(options) } : options);
    shared.store = await openStore(options);
  });
  afterAll(() => Promise.all([shared.server?.stop(), shared.store?.close()]));
  return () => teamOn(open, shared.server, newDataset(), shared.store);
}

export function teamOn(open, server, dataset, store) {
  const call = async (tool, input) => {
    const { status, body } = await server.post(dataset, tool, input, { 'x-hitherto-browsing': '1' });
    if (status !== 200) throw new Error(`${tool}: ${body.error.message}`);
    return body;
  };
  const say = async (predicate, object, author, learnedAt, more = {}) => {
    const statement = { text: `The api ${predicate} is ${object}.`, subject: 'api', predicate, exclusive: true };
    return (await call('remember', { ...statement, object, author, learnedAt, ...more })).fact;
  };
  /** Writes beside the server, what only an extractor or consolidation would. */
  const write = (additions) =>
    new Service(store).runtimeIn(dataset).write((context) => append(context, additions(context)));
  return {
    dataset,
    call,
    say,
    page: (path, options) => open(`${server.url}/#/${dataset}/${path}`, options),
    holding: async (input) =>
      (await call('recall', { ...input })).facts.map(({ object, text }) => object ?? text).sort(),
    async dispute(predicate, [first, second], month = '03') {
      return [
        await say(predicate, first, 'ana', '2025-01-01'),
        await say(predicate, second, 'dan', `2025-${month}-01`),
      ];
    },
    /** Stores a fact that an extractor was unsure of. */
    doubt: (text, more = {}) =>
      write((context) => {
        const draft = { text, kind: 'rule', author: 'mei', basis: 'stated', confidence: 0.6, validity: { rest: text } };
        return { facts: [compose({ ...draft, learnedAt: context.calendar.now, ...more }, context)] };
      }),
    async propose(type, facts) {
      const key = `p_${facts[0].id.slice(2)}`;
      const entry = { key, type, facts: facts.map(({ id }) => id) };
      await write(({ calendar }) => ({
        ledgerWrites: [{ ledger: 'proposals', entry: { ...entry, at: calendar.now } }],
      }));
      return key;
    },
  };
}

export const text = (page, selector) => () => page.locator(selector).first().innerText();
export const texts = (page, selector) => () => page.locator(selector).allInnerTexts();
export const afterVerdict = (page) => text(page, '[aria-label="After your verdict"]');
export const listed = (page) => texts(page, '.item-title .fact-link');
export const press = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' }).click();
export const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };

/** Holds back the page's next call of an operation, until the result is called. */
export async function holdNext(page, operation) {
  const held = [];
  await page.route(`**/${operation}`, (route) => held.push(route), { times: 1 });
  return async () => {
    while (held.length === 0) await page.evaluate(() => new Promise(requestAnimationFrame));
    await Promise.all([page.waitForResponse(`**/${operation}`), held[0].continue()]);
  };
}
