import { describe, expect, test } from 'vitest';
import { check, flawsIn, rebuild } from '../../src/features/check/check.ts';
import { amendIndex } from '../../src/features/check/pass.ts';
import { openIntegrity } from '../../src/store/open-integrity.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const project = 'shop';
const day = (time) => time?.slice(5, 10) ?? '';

describe.each(STORES)('branches on $name', ({ place }) => {
  const options = place();
  const newTeam = useTeams({ place: () => options });

  function shop() {
    const team = newTeam();
    const settle = (branches, more) => team.call('settle_branches', { project, branches, ...more });
    return {
      ...team,
      settle,
      on: (branch, object, date, more) => team.cacheIs(object, `2025-${date}`, { project, branch, ...more }),
      end: (name, state, date, more) => settle([{ name, state, at: `2025-${date}`, ...more }]),
      /** Every row as "object@branch from..to", oldest first. */
      async rows(input) {
        const rows = await team.facts({ project, after: '1990', ...input });
        const where = ({ branch, branchEnd }) => (branch ? `@${branch}${branchEnd ? `:${branchEnd}` : ''}` : '');
        return rows
          .sort((a, b) => a.validFrom.localeCompare(b.validFrom) || a.text.localeCompare(b.text))
          .map((row) => `${row.object ?? row.text}${where(row)} ${day(row.validFrom)}..${day(row.validTo)}`);
      },
      async flaws() {
        const integrity = await openIntegrity(options);
        return flawsIn(await check(integrity, team.dataset).finally(() => integrity.close()));
      },
    };
  }

  async function trial() {
    const team = shop();
    await team.on('main', 'Redis', '01-10');
    const valkey = await team.on('try', 'Valkey', '03-10', { author: 'dan', reason: 'The licence changed.' });
    return { ...team, valkey };
  }

  const MERGED = ['Redis 01-10..04-01', 'Valkey@try:merged 03-10..04-01', 'Valkey 04-01..'];

  test('a fact overrides on its branch, and elsewhere is marked and changes nothing', async () => {
    const team = await trial();
    expect(await team.rows()).toEqual(['Redis 01-10..', 'Valkey@try 03-10..']);
    expect(await team.rows({ branch: 'other' })).toEqual(['Redis 01-10..', 'Valkey@try 03-10..']);
    expect(await team.rows({ branch: 'refs/heads/try' })).toEqual(['Redis 01-10..03-10', 'Valkey@try 03-10..']);
    expect(await team.edges()).toEqual([]);
  });

  test('a merge ends the fact that a branch replaced, though the branch has since replaced that one too', async () => {
    const team = shop();
    const say = async (text, learnedAt, more) =>
      (await team.call('remember', { text, learnedAt, project, ...more })).fact;
    let last = await say('Reports are mailed.', '2025-01-10');
    for (const [index, text] of ['People fetch their own numbers.', 'A bot posts a chart.'].entries())
      last = await say(text, `2025-03-1${index}`, { branch: 'try', replaces: [last.id] });
    await team.end('try', 'merged', '04-01');
    expect((await team.facts({ project })).map(({ text }) => text)).toEqual(['A bot posts a chart.']);
    expect(await team.flaws()).toEqual([]);
  });

  test('a search lists a merged fact once, unless the window ends before the merge', async () => {
    const team = await trial();
    await team.end('try', 'merged', '04-01');
    expect(await team.rows({ query: 'Valkey' })).toEqual(['Valkey 04-01..']);
    expect(await team.rows({ query: 'Valkey', before: '2025-03-20' })).toEqual(['Valkey@try:merged 03-10..04-01']);
  });

  test('remember says what a fact overrides on its branch', async () => {
    const team = await trial();
    const given = { text: 'The api cache is Dragonfly.', subject: 'api', predicate: 'cache', object: 'Dragonfly' };
    const { overrides } = await team.call('remember', { ...given, project, branch: 'third' });
    expect(overrides.map(({ object }) => object)).toEqual(['Redis']);
  });

  test("a branch of one project has no bearing on another's of the same name", async () => {
    const team = await trial();
    await team.on('main', 'Memcached', '01-11', { project: 'blog' });
    await team.call('settle_branches', {
      project: 'blog',
      branches: [{ name: 'try', state: 'merged', at: '2025-04' }],
    });
    expect(await team.rows({ project: 'blog', branch: 'try' })).toEqual(['Memcached 01-11..']);
    expect(await team.rows()).toEqual(['Redis 01-10..', 'Valkey@try 03-10..']);
  });

  test('a merge is an announced change, with its author and reason, and leaves the past as it was', async () => {
    const team = await trial();
    const known = await team.facts({ project, knownAt: '2025-03-20' });
    expect(await team.end('try', 'merged', '04-01')).toMatchObject({ merged: 1 });
    expect(await team.rows()).toEqual(MERGED);
    expect(await team.facts({ project, knownAt: '2025-03-20' })).toEqual(known);
    expect(await team.rows({ branch: 'try', after: undefined, at: '2025-03-20' })).toHaveLength(1);
    const { id, reason } = team.valkey;
    expect(await team.facts({ project })).toMatchObject([{ id, reason, authors: ['dan'], mergedFrom: 'try' }]);
    expect(await team.edges()).toMatchObject([{ status: 'superseded', rule: 'announced', winner: id }]);
    for (const clock of ['valid', 'learned']) {
      const { changes } = await team.call('changes', { project, clock, after: '2025-03' });
      expect(changes.map(({ type, previous }) => [type, previous?.object])).toEqual([['replaced', 'Redis']]);
    }
    expect(await team.end('try', 'merged', '04-01')).toMatchObject({ merged: 0 });
    expect(await team.flaws()).toEqual([]);
  });

  test('facts that arrive after their branch was merged end the same', async () => {
    const team = shop();
    await team.end('try', 'merged', '04-01');
    await team.on('try', 'Valkey', '03-10', { author: 'dan' });
    await team.on('main', 'Redis', '01-10');
    expect(await team.rows()).toEqual(MERGED);
  });

  test('only what still holds on the branch is merged, even if that is ruled later', async () => {
    const team = await trial();
    const { id } = await team.on('try', 'Dragonfly', '03-12', { author: 'dan' });
    await team.end('try', 'merged', '04-01');
    expect((await team.facts({ project })).map(({ object }) => object)).toEqual(['Dragonfly']);
    await team.call('retire', { id, how: 'wrong' });
    expect(await team.rows()).toEqual(MERGED);
    await team.call('retire', { id: team.valkey.id, how: 'ended', at: '2025-06-01' });
    expect(await team.rows()).toEqual([...MERGED.slice(0, 2), 'Valkey 04-01..06-01']);
    expect(await team.flaws()).toEqual([]);
  });

  test('two merged branches that disagree make a dispute, which a reviewer can settle', async () => {
    const team = await trial();
    const { id: keep } = await team.on('other', 'Dragonfly', '03-15', { author: 'dan' });
    await team.end('other', 'merged', '04-05');
    await team.end('try', 'merged', '04-01');
    const [dispute, ...more] = await team.edges('open');
    expect([dispute.first.object, dispute.second.object, more]).toEqual(['Valkey', 'Dragonfly', []]);
    await team.call('resolve', { id: dispute.id, verdict: 'changed', keep });
    expect((await team.rows()).slice(-2)).toEqual(['Valkey 04-01..04-05', 'Dragonfly 04-05..']);
  });

  test('a branch that only repeats the default branch adds no row, and undoes no later change', async () => {
    const team = shop();
    await team.on('main', 'Redis', '01-10');
    await team.on('typo', 'Redis', '02-01', { author: 'dan' });
    expect(await team.rows()).toEqual(['Redis 01-10..']);
    await team.on('main', 'Valkey', '02-05');
    await team.end('typo', 'merged', '02-09');
    expect(await team.facts({ project })).toMatchObject([{ object: 'Valkey', disputed: false }]);
  });

  test('an abandoned branch drops what was about its code, and keeps the rules that clash with nothing', async () => {
    const team = await trial();
    const rule = { project, branch: 'try', kind: 'rule', learnedAt: '2025-03-11' };
    await team.call('remember', { ...rule, text: 'Flush before a benchmark.' });
    await team.on('try', 'Valkey', '03-12', { kind: 'rule' });
    await team.end('try', 'abandoned', '05-01');
    expect(await team.rows()).toEqual([
      'Redis 01-10..',
      'Valkey@try:dropped 03-10..05-01',
      'Flush before a benchmark.@try 03-11..05-01',
      'Flush before a benchmark. 05-01..',
    ]);
    expect(await team.settle([{ name: 'try', state: 'open' }])).toMatchObject({ open: 3 });
    expect(await team.rows()).toContain('Valkey@try 03-10..');
  });

  test("a reviewer's correction stays on the branch", async () => {
    const team = await trial();
    await team.call('correct', { id: team.valkey.id, text: 'The api cache is Valkey 8.' });
    expect(await team.rows()).toEqual(['Redis 01-10..', 'Valkey@try 03-10..']);
  });

  test('a name that is used again is another branch', async () => {
    const team = await trial();
    await team.end('try', 'merged', '04-01');
    await team.on('try', 'Dragonfly', '06-01', { author: 'dan' });
    expect(await team.rows()).toEqual([...MERGED, 'Dragonfly@try 06-01..']);
    expect((await team.call('branches', { project })).branches).toMatchObject([
      { name: 'try', state: 'open', facts: 2 },
    ]);
  });

  test('the default branch need not be main, and a detached head is on no branch', async () => {
    const team = shop();
    await team.on('stable', 'Redis', '01-10');
    await team.settle([], { default: 'stable' });
    await team.on('HEAD', 'Valkey', '01-12');
    await team.on('main', 'Dragonfly', '01-13');
    expect(await team.rows()).toEqual(['Redis 01-10..01-12', 'Valkey 01-12..', 'Dragonfly@main 01-13..']);
  });

  test.each([
    ['oldest', (list) => list],
    ['newest', (list) => list.toReversed()],
  ])('in a history that is imported %s first and never synced, later facts follow earlier ones', async (_, order) => {
    const team = shop();
    const history = [
      ['fix', 'We decided to use Express for the HTTP server.', '01-10'],
      ['speed', 'We switched from Express to Fastify for the HTTP server.', '02-10'],
      ['fix', 'We switched from Fastify to Koa for the HTTP server.', '03-10'],
    ];
    for (const [branch, text, date] of order(history)) {
      const messages = [{ role: 'user', text, at: `2025-${date}` }];
      await team.call('ingest_session', { sessionId: date, project, branch, messages });
    }
    const rows = async () => (await team.rows()).map((row) => row.replace(/.*?(\w+) for the HTTP server\./, '$1'));
    expect(await rows()).toEqual(['Express 01-10..02-10', 'Fastify 02-10..', 'Koa@fix 03-10..']);
    await team.settle([], { complete: true });
    expect(await rows()).toEqual(['Express 01-10..02-10', 'Fastify 02-10..03-10', 'Koa 03-10..']);
    expect(await team.flaws()).toEqual([]);
  });

  test('a branch that was captured live waits for a sync, and so does one that a sync has lately seen', async () => {
    const team = shop();
    const live = (date, ...said) => {
      team.clock.now = Date.parse(`2025-${date}T12:00:00Z`);
      return said.length > 0 && team.on(...said, date);
    };
    await live('01-10', 'main', 'Redis');
    await live('01-11', 'try', 'Valkey');
    await live('03-01', 'main', 'Redis');
    await team.settle([{ name: 'try', state: 'open' }], { complete: true });
    live('03-05');
    await team.settle([], { complete: true });
    expect(await team.rows()).toEqual(['Redis 01-10..', 'Valkey@try 01-11..']);
  });

  test("an erased fact of a branch does not end the default branch's, and takes the name with it", async () => {
    const team = await trial();
    await team.call('forget', { id: team.valkey.id, confirm: true });
    expect(await team.rows()).toEqual(['Redis 01-10..']);
    expect(JSON.stringify((await team.call('export')).records)).not.toContain('"try"');
    expect(await team.flaws()).toEqual([]);
  });

  test('check finds a fact that has lost its place on a branch, and a rebuild puts it back', async () => {
    const team = await trial();
    const removals = [{ ledger: 'placements', key: team.valkey.id }];
    await team.store().write(team.dataset, (writer) => amendIndex(writer, { removals }));
    expect(await team.flaws()).toContainEqual(
      expect.objectContaining({ what: expect.stringMatching(/branch's record/) }),
    );
    const integrity = await openIntegrity(options);
    await rebuild(integrity, team.dataset).finally(() => integrity.close());
    expect([await team.flaws(), await team.rows()]).toEqual([[], ['Redis 01-10..', 'Valkey@try 03-10..']]);
  });

  test('an export restores the branches, also one record at a time', async () => {
    const [team, copy] = [await trial(), shop()];
    await team.on('other', 'Dragonfly', '03-15');
    await team.end('try', 'merged', '04-01');
    const { header, records } = await team.call('export');
    for (const [offset, record] of JSON.parse(JSON.stringify(records)).entries()) {
      await copy.call('restore', { exportId: 'one', header, offset, records: [record] });
    }
    expect(await copy.rows()).toEqual(await team.rows());
    expect(await copy.end('other', 'abandoned', '05-01')).toMatchObject({ abandoned: 1 });
    expect(await copy.flaws()).toEqual([]);
  });

  test("a token for another project can neither list nor settle a project's branches", async () => {
    const team = await trial();
    const outsider = { role: 'writer', projects: ['blog'] };
    for (const operation of ['branches', 'settle_branches']) {
      await expect(team.call(operation, { project }, outsider)).rejects.toMatchObject({ code: 'forbidden' });
    }
    expect(await team.facts({ branch: 'try' }, outsider)).toEqual([]);
  });

  test('an end needs a time that has come', async () => {
    const team = shop();
    await expect(team.settle([{ name: 'try', state: 'merged' }])).rejects.toThrow(/branches.0.at is required/);
    await expect(team.settle([{ name: 'try', state: 'merged', at: '2031' }])).rejects.toThrow(/in the future/);
  });
});
