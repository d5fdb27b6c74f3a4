import { HithertoError } from '../../src/shared/errors.ts';

const SAID = [
  'We use Jest for unit tests.',
  'We switched from Jest to Vitest for unit tests.',
  'We use Mocha for unit tests.',
  'Never deploy on Fridays.',
  'We deploy on Fridays.',
];

/** A small dataset with one of everything that a store keeps. */
export async function writeHistory(team) {
  await team.cacheIs('Redis', '2025-01-10');
  await team.cacheIs('Valkey', '2025-03-10');
  await team.cacheIs('Redis', '2025-02-10');
  await team.cacheIs('Dragonfly', '2025-05-10', { author: 'dan' });
  await team.cacheIs('Memcached', '2025-06-10', { project: 'web' });
  const first = await team.call('remember', { text: SAID[0], learnedAt: '2025-01-05' });
  await team.call('remember', { text: 'Always write prices in cents.', kind: 'rule', learnedAt: '2025-01-06' });
  await team.call('remember', { text: 'Logs are kept for a week.', personal: true, learnedAt: '2025-01-07' });
  await team.say(SAID[1], '2025-04-01');
  await team.say('The outage of 3 March 2025 came from a full queue.', '2025-04-02');
  await team.say('Edit src/cart/total.ts', '2025-04-03', { role: 'tool' });
  const { fact } = await team.call('remember', { text: 'The staging host is called heron.', learnedAt: '2025-02-01' });
  await team.call('remember', { text: 'Staging is on kestrel.', replaces: [fact.id], learnedAt: '2025-02-02' });
  await team.call('retire', { id: first.fact.id, how: 'ended', at: '2025-03-01' });
}

/** Random writes of every kind. One that makes no sense is refused, which is part of the test. */
export async function writeAtRandom(team, roll, steps) {
  const pick = (list) => list[roll(list.length)];
  const day = () => `2025-0${1 + roll(9)}-1${roll(9)}`;
  const who = () => ({ author: pick(['ana', 'ana', 'dan']), project: pick([undefined, undefined, 'web']) });
  const ids = [];
  const cache = (more) => team.cacheIs(pick(['Redis', 'Valkey', 'KeyDB']), day(), { ...who(), ...more });
  const moves = [
    async () => ids.push((await cache({ exclusive: roll(4) > 0, negated: roll(8) === 0 })).id),
    async () => ids.push((await cache({ validFrom: day(), basis: pick(['stated', 'inferred']) })).id),
    async () => ids.push((await team.call('remember', { text: pick(SAID), learnedAt: day(), ...who() })).fact.id),
    () => team.call('remember', { text: pick(SAID), replaces: [pick(ids)], ...who() }),
    () => team.say(pick(SAID), day(), who()),
    () => team.call('promote', { id: pick(ids) }),
    () => team.call('demote', { id: pick(ids), project: 'web' }),
    async () => {
      await team.call('retention', { days: 200 });
      await team.call('consolidate');
    },
    () => team.call('retire', { id: pick(ids), how: pick(['ended', 'wrong', 'restore']) }),
    async () => {
      const edge = pick(await team.edges());
      const verdict = pick(['changed', 'wrong', 'both', 'reopen']);
      const keep = ['changed', 'wrong'].includes(verdict) ? edge?.first.id : undefined;
      await team.call('resolve', { id: edge?.id, verdict, keep });
    },
    () =>
      team.call('forget', { ...pick([{ id: pick(ids) }, { author: 'dan' }, { containing: 'Jest' }]), confirm: true }),
  ];
  for (let step = 0; step < steps; step++) {
    await pick([...moves, ...moves.slice(0, 5)])().catch((error) => {
      if (!(error instanceof HithertoError) || error.status >= 500) throw error;
    });
  }
}

/** What a dataset answers, and its log with the order of arrival and the clock. */
export async function everythingIn(team) {
  const questions = [
    ['recall', { after: '1990', limit: 200 }],
    ['recall', { query: 'cache', at: '2025-04', knownAt: '2025-03-20' }],
    ['recall', { query: 'unit tests outage', after: '1990' }],
    ['recall', { at: '2025-03-03', include: 'messages' }],
    ['recall', { subject: 'api', project: 'web' }],
    ['changes', { clock: 'learned' }],
    ['contradictions', { status: 'all' }],
    ['explain', { id: 'Valkey' }],
    ['explain', { id: 'src/cart/total.ts' }],
    ['brief', { project: 'web' }],
  ];
  const answers = [];
  for (const [name, input] of questions) answers.push(await team.call(name, input).catch(({ message }) => message));
  const log = await team.store().read(team.dataset, async (reader) => {
    const kinds = ['messages', 'facts', 'findings', 'rulings'];
    return { clock: reader.clock, records: await Promise.all(kinds.map((kind) => reader.scan(kind, 0, 10_000))) };
  });
  return { answers, log };
}
