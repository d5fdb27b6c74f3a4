import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { check, flawsIn, rebuild } from '../../src/features/check/check.ts';
import { amendIndex, PAGE } from '../../src/features/check/pass.ts';
import { advice, reportLines } from '../../src/features/check/report.ts';
import { openIntegrity } from '../../src/store/open-integrity.ts';
import { settingsFor } from '../support/neo4j.ts';
import { cli } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';
import { INDEX_DAMAGE, inflict, LOG_DAMAGE, WHOLE_INDEX } from './damage.ts';
import { everythingIn, writeAtRandom, writeHistory } from './history.ts';
import { dice } from './seeded.ts';

describe.each(STORES)('check on $name', ({ name, place, propertyRuns }) => {
  const options = place();
  const newTeam = useTeams({ place: () => options });
  // One dataset suffers each kind of damage in turn, and must come back the same every time.
  const shared = {};
  let integrity = null;
  beforeAll(async () => {
    integrity = await openIntegrity(options);
    shared.team = await seasoned();
    shared.before = await everythingIn(shared.team);
  });
  afterAll(() => integrity?.close());
  const flawsOf = async ({ dataset }) => flawsIn(await check(integrity, dataset));
  const seasoned = async () => {
    const team = newTeam();
    await writeHistory(team);
    return team;
  };

  test('passes after any history of writes, rulings and erasures', async () => {
    const roll = dice();
    for (let run = 0; run < Number(process.env.PROPERTY_RUNS ?? (propertyRuns ? 2 : 12)); run++) {
      const team = newTeam();
      await writeAtRandom(team, roll, 25);
      expect(await flawsOf(team), `run ${run}`).toEqual([]);
    }
  });

  test.each(INDEX_DAMAGE.filter(([, , how]) => how[name]))('finds and mends that %s', async (_, said, how) => {
    const { team, before } = shared;
    await inflict(options, team.dataset, how);
    const report = await check(integrity, team.dataset);
    await rebuild(integrity, team.dataset);
    expect(reportLines(report).join('\n')).toMatch(said);
    expect(advice(report, false)).toContain('nothing is lost');
    expect(await flawsOf(team)).toEqual([]);
    expect(await everythingIn(team)).toEqual(before);
  });

  test.each(LOG_DAMAGE)('says that lost %s need a backup, and a rebuild does not hide it', async (_, said, how) => {
    const team = await seasoned();
    onTestFinished(() => team.store().drop(team.dataset));
    await inflict(options, team.dataset, how);
    expect(reportLines(await check(integrity, team.dataset)).join('\n')).toMatch(said);
    await rebuild(integrity, team.dataset);
    expect(advice(await check(integrity, team.dataset), true)).toContain('Restore a backup');
  });

  test('passes after an erasure refiles a fact that was promoted', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-10', { project: 'web', author: 'dan', validTo: '2025-02' });
    await team.call('promote', { id: (await team.cacheIs('Valkey', '2025-03-10', { project: 'web' })).id });
    await team.call('forget', { author: 'dan', confirm: true });
    expect(await flawsOf(team)).toEqual([]);
  });

  test('allows for a source message that is noted as erased', async () => {
    const team = newTeam();
    expect((await team.say('We use Jest for unit tests.', '2025-01-05')).facts).toHaveLength(1);
    await team.store().write(team.dataset, async (writer) => {
      const messages = (await writer.scan('messages', 0, 10)).map(({ record }) => record.key);
      await writer.purge({ topics: [], entities: [], messages });
      await amendIndex(writer, {
        ledgerWrites: messages.map((key) => ({ ledger: 'erased', entry: { key, at: writer.clock } })),
      });
    });
    expect(await flawsOf(team)).toEqual([]);
  });

  test('loses nothing when a rebuild of several pages is cut short again and again', async () => {
    const team = await seasoned();
    const messages = Array.from({ length: PAGE + 20 }, (_, n) => ({
      role: 'user',
      text: `Never touch box${n} on day${n}.`,
    }));
    expect((await team.call('ingest_session', { sessionId: 'many', messages })).facts.length).toBeGreaterThan(0);
    const before = await everythingIn(team);
    await inflict(options, team.dataset, WHOLE_INDEX);
    // Each attempt commits one page, and dies in the middle of the next.
    const attempt = () => {
      let writes = 0;
      const write = (dataset, work) =>
        integrity.write(dataset, async (repairer) => {
          await work(repairer);
          if (++writes > 1) throw new Error('cut short');
        });
      return rebuild(Object.assign(Object.create(integrity), { write }), team.dataset).catch(({ message }) => message);
    };
    let cuts = 0;
    while ((await attempt()) === 'cut short') cuts++;
    expect(cuts).toBeGreaterThanOrEqual(3);
    expect(await flawsOf(team)).toEqual([]);
    expect(await everythingIn(team)).toEqual(before);
  });

  test('as a command, exits with 1 and says what to do, without quoting the memory', async () => {
    const { team } = shared;
    const env = options.store ? settingsFor(options) : { HITHERTO_DATA: options.data };
    const run = (...flags) => cli(['check', '--dataset', team.dataset, ...flags], { env });
    await inflict(options, team.dataset, WHOLE_INDEX);
    const found = await run();
    expect(found).toMatchObject({ code: 1, stdout: expect.stringContaining('Run `hitherto check --rebuild`') });
    expect(found.stdout).not.toMatch(/redis|jest|total\.ts/i);
    expect(await run('--rebuild')).toMatchObject({ code: 0, stdout: expect.stringMatching(/No problems found\.\n$/) });
  });

  test('refuses a dataset that does not exist', async () => {
    await expect(check(integrity, 'nowhere')).rejects.toThrow(/no dataset "nowhere"/);
  });
});

test('check makes no store where there is none', async () => {
  const data = join(scratch(), 'typo');
  await expect(openIntegrity({ data })).rejects.toThrow(/There is no store/);
  expect(existsSync(data)).toBe(false);
});
