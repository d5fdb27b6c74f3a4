// Requests that could hold up everybody else. While each runs, another client goes on with its ordinary calls.
import { setTimeout as sleep } from 'node:timers/promises';
import { openStore } from '../../dist/store/open.js';
import { corpusOf, iso } from '../support/corpus.mjs';
import { mb, repeated, report, reportAtMost, spread } from '../support/report.mjs';
import { seed } from '../support/seed.mjs';
import { memoryOf, withServer } from '../support/server.mjs';
import { cached, copyOf, embeddedStore } from '../support/stores.mjs';
import { recalls, warmUp, writes } from '../support/tasks.mjs';
import { check, p50, p95, slowest, timed, timedDuring } from '../support/timing.mjs';

const SIZE = 100_000;
const [REPEATS, DISPUTANTS, CHANGES] = [1000, 200, 150];
const IDLE_MS = 1500;
/** A person who clicks through topics as fast as they can. */
const [CLICKS, CLICK_MS] = [10, 150];

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const hour = (index) => Date.UTC(2023, 0, 1) + index * 3_600_000;

function opinion(index, value) {
  const service = { name: 'ledger-api', project: 'repo1', author: `dev${index % DISPUTANTS}` };
  return { service, setting: ['build'], structured: true, value, at: hour(index), text: `The build is ${value}.` };
}

const TOPICS = {
  said: { name: 'a fact said 1,000 times', facts: times(REPEATS, (index) => opinion(index, 'b1x')) },
  disputed: { name: '200 authors in dispute', facts: times(DISPUTANTS, (index) => opinion(index, `b${index}x`)) },
};

export function prepare() {
  return cached('stalls', async (data) => {
    const store = await openStore({ data: copyOf(await embeddedStore(SIZE), data) });
    for (const [dataset, { facts }] of Object.entries(TOPICS)) await seed(store, dataset, facts);
    await store.close();
  });
}

const idle = (tasks) => timedDuring(sleep(IDLE_MS), tasks);

/** The times of `tasks`, and of the `others` that ran beside them. */
async function beside(tasks, others) {
  const running = timed(tasks);
  return { others: await timedDuring(running, others), own: await running };
}

async function topics(server, facts) {
  for (const [dataset, { name }] of Object.entries(TOPICS)) {
    const [{ id }] = (await server.post('recall', { subject: 'ledger-api' }, dataset)).facts;
    const open = {
      about: name,
      run: () => server.post('topic', { id }, dataset),
      isRight: (reply) => reply.beliefs[0],
    };
    const own = [];
    const pairs = await repeated(async (run) => {
      const clicking = async () => {
        const taken = [];
        for (; taken.length < CLICKS; await sleep(CLICK_MS)) taken.push(...(await timed([open])));
        own.push(p50(taken));
      };
      const asked = recalls(server, facts, 200, run + dataset.length * 100);
      return [p95(await timedDuring(clicking(), asked.slice(0, 100))), p95(await idle(asked.slice(100)))];
    });
    report(`topic on ${name}`, spread(own, 'ms'));
    reportAtMost("Others' recall p95 meanwhile, against idle", pairs, 3);
  }
}

async function floods(server) {
  const keys = Object.fromEntries(times(600_000, (index) => [`k${index.toString(36)}`, 0]));
  const bodies = {
    '400,000 items in messages': { sessionId: 's', messages: times(400_000, () => ({ role: 'user' })) },
    '600,000 unknown keys': { sessionId: 's', messages: [], ...keys },
  };
  for (const [name, input] of Object.entries(bodies)) {
    const body = JSON.stringify(input);
    const isRight = (reply) => /too many (items|keys)/.test(reply.error?.message);
    const send = { about: name, run: () => server.post('ingest_session', body), isRight };
    const parse = { about: name, run: () => JSON.parse(body), isRight: ({ sessionId }) => sessionId === 's' };
    reportAtMost(`Refusing ${name}, against parsing them`, await repeated(() => timed([send, parse])), 1.5);
  }
}

async function batches(server, facts) {
  const ingest = (dataset, texts) => {
    const messages = texts.map((text, index) => ({ role: 'user', text, at: iso(hour(index)) }));
    const run = () => server.post('ingest_session', { sessionId: 's', messages }, dataset);
    return { about: dataset, run, isRight: (reply) => reply.facts?.length > 0.9 * texts.length };
  };
  const changes = times(CHANGES, (index) => `The ledger-api timeout is ${index + 2} seconds.`);
  const waits = [];
  const pairs = await repeated(async (run) => {
    const ordinary = corpusOf(CHANGES, run + 10).map(({ text }) => text);
    const [changing] = await timed([ingest(`changes${run}`, changes)]);
    const [usual] = await timed([ingest(`ordinary${run}`, ordinary)]);
    const { own, others } = await beside([ingest(`again${run}`, changes)], writes(server, facts, 100, run + 20));
    waits.push([slowest(others), own[0]]);
    return [changing / CHANGES, usual / CHANGES];
  });
  reportAtMost('150 changes of one value in one batch, against other facts, for each fact', pairs, 1.5);
  reportAtMost("Another dataset's slowest write meanwhile, against the whole batch", waits, 0.5);
}

async function erasure(server, facts) {
  const [took, longest] = [[], []];
  const pairs = await repeated(async (run) => {
    const forget = () => server.post('forget', { containing: facts[run].claim });
    const preview = { about: 'forget', run: forget, isRight: ({ erased }) => erased.facts > 0 };
    const tasks = writes(server, facts, 600, run + 40);
    const { own, others } = await beside([preview], tasks.slice(100));
    check(others.length <= 500, 'forget', 'More writes ran than were prepared.');
    took.push(own[0]);
    longest.push(slowest(others));
    return [p95(others), p95(await idle(tasks.slice(0, 100)))];
  });
  report("forget's scan of 100,000 facts", spread(took, 'ms'), `the slowest write meanwhile ${spread(longest, 'ms')}`);
  reportAtMost("Others' write p95 meanwhile, against idle", pairs, 3);

  const erasing = await repeated(async (run) => {
    const { id } = (await server.post('remember', { text: `The vault code is v${run}x.` })).fact;
    const forget = () => server.post('forget', { id, confirm: true });
    const erase = { about: id, run: forget, isRight: ({ scrubbed }) => scrubbed };
    return slowest((await beside([erase], writes(server, facts, 500, run + 60))).others);
  });
  report('The slowest write while a confirmed forget rewrites the file', spread(erasing, 'ms'));
}

export async function measure() {
  const facts = corpusOf(SIZE);
  await withServer({ HITHERTO_DATA: copyOf(await prepare()) }, async (server) => {
    await warmUp(server, facts, 300);
    for (const shape of [topics, floods, batches, erasure]) await shape(server, facts);
    report('Peak server memory over all of that', mb(memoryOf(server.child, 'VmHWM')));
  });
}
