// The awkward shapes. While each runs, another client keeps asking ordinary questions, to show whether it is stalled.
import { openStore } from '../../dist/store/open.js';
import { argumentsOf, corpusOf, iso, questionOn, sampleOf } from '../support/corpus.mjs';
import { ms, report } from '../support/report.mjs';
import { seed } from '../support/seed.mjs';
import { withServer } from '../support/server.mjs';
import { cached, copyOf, embeddedStore } from '../support/stores.mjs';
import { recallOf, recalls, warmUp } from '../support/tasks.mjs';
import { p50, slowest, timed, timedDuring } from '../support/timing.mjs';
import { filled, randomFrom } from '../support/words.mjs';

const SIZE = 100_000;
const [CHANGES, MENTIONS, DATASETS, DISPUTANTS] = [5000, 50_000, 1000, 200];
const CALLS = 20;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const hour = (index) => Date.UTC(2023, 0, 1) + index * 3_600_000;
const ledger = { name: 'ledger-api', project: 'repo1', author: 'dev1' };

function stated(service, setting, value, at) {
  const claim = `The ${service.name} ${setting} is ${value}`;
  return { service, setting: [setting], structured: true, value, at, claim, text: `${claim}.` };
}

const build = (index, author = 'dev1') => stated({ ...ledger, author }, 'build', `b${index}x`, hour(index));
const opinion = (index) => build(index, `dev${index}`);
const flag = (index) => stated(ledger, `flag f${index}x`, index % 2 ? 'enabled' : 'disabled', hour(index / 10));
const smallCorpus = (index) => corpusOf(20, index + 1);

export function prepare() {
  return cached('shapes', async (data) => {
    const store = await openStore({ data: copyOf(await embeddedStore(SIZE), data) });
    await seed(store, 'long', times(CHANGES, build));
    await seed(store, 'hub', times(MENTIONS, flag));
    await seed(store, 'dispute', times(DISPUTANTS, opinion));
    for (let index = 0; index < DATASETS; index++) await seed(store, `team${index}`, smallCorpus(index));
    await store.close();
  });
}

function shapesOn(server, facts) {
  const task = (dataset, name, input, ...expected) => ({
    about: `${name} ${JSON.stringify(input).slice(0, 200)}`,
    run: () => server.call(name, input, dataset),
    isRight: (reply) => expected.every((text) => reply.includes(text)),
  });
  const write = (dataset, fact, expected, more) =>
    task(dataset, 'remember', { ...argumentsOf(fact), ...more }, fact.claim, expected);
  const backDated = (index) => {
    const place = CHANGES / 2 + 2 * index;
    return write('long', build(place + 0.5), build(place).claim, { learnedAt: iso(hour(place + 0.5)) });
  };
  const query = 'ledger-api build';
  const asOf = ({ at, claim }) => task('long', 'recall', { query, at: iso(at), knownAt: iso(at) }, claim);
  const flags = times(CALLS, (index) => flag(index * 2000));
  const random = randomFrom(4);
  const longQuery = (fact) => `${questionOn(fact)} ${filled('_ '.repeat(1995), random)}`;
  const latest = build(CHANGES + CALLS - 1);
  return {
    'One topic with 5,000 changes: one more': times(CALLS, (index) =>
      write('long', build(CHANGES + index), build(CHANGES + index - 1).claim),
    ),
    'The same: one learned halfway through': times(3, backDated),
    'The same: recall': times(CALLS, () => task('long', 'recall', { query }, latest.claim)),
    'The same: recall on both clocks': times(CALLS, (index) => asOf(build(index * 200))),
    '200 authors in dispute on one topic: one more': times(CALLS, (index) =>
      write('dispute', opinion(DISPUTANTS + index), 'DISPUTED'),
    ),
    'One entity in 50,000 facts: recall': flags.map(({ setting, claim }) =>
      task('hub', 'recall', { subject: ledger.name, query: setting[0] }, claim),
    ),
    'The same: explain': times(CALLS, () => task('hub', 'explain', { id: ledger.name }, flag(MENTIONS - 1).claim)),
    'The same: a change': flags.map(({ setting, claim }) => write('hub', stated(ledger, setting[0], 'retired'), claim)),
    // Random words have no one right answer, so this checks only that the page is full.
    'A 2,000-word query at 100,000 facts': sampleOf(facts, CALLS, ({ next }) => !next).map((fact) =>
      task('main', 'recall', { query: longQuery(fact) }, '- [f_', 'More:'),
    ),
    '1,000 datasets: a recall in each': times(DATASETS, (index) =>
      recallOf(server, smallCorpus(index).at(-1), {}, `team${index}`),
    ),
  };
}

export async function measure() {
  const facts = corpusOf(SIZE);
  await withServer({ HITHERTO_DATA: copyOf(await prepare()) }, async (server) => {
    await warmUp(server, facts);
    const ordinary = recalls(server, facts, 500, 5);
    for (const [name, tasks] of Object.entries(shapesOn(server, facts))) {
      const running = timed(tasks);
      const [others, own] = [await timedDuring(running, ordinary), await running];
      report(name, `p50 ${ms(p50(own))}, slowest ${ms(slowest(own))}`, `others' slowest ${ms(slowest(others))}`);
    }
  });
}
