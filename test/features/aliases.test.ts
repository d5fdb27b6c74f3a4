import { describe, expect, test } from 'vitest';
import { Aliases } from '../../src/core/search/aliases.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

test('an alias is a whole name in any case, and never a pattern', () => {
  const aliases = new Aliases([
    { alias: 'pay', name: 'Billing Service' },
    { alias: 'c++ (old)', name: '$& core' },
  ]);
  expect(aliases.unified('PAY is slow; so is pay. Not pay-api, pay.ts, repay or src/pay.')).toBe(
    'Billing Service is slow; so is Billing Service. Not pay-api, pay.ts, repay or src/pay.',
  );
  expect(aliases.unified('Drop C++ (old) but not ccc old')).toBe('Drop $& core but not ccc old');
  expect(aliases.spellingsOf('who owns the billing\n service?')).toEqual(['pay']);
});

describe.each(STORES)('aliases on $name', (store) => {
  const newTeam = useTeams(store);
  const withAlias = async (alias, name) => {
    const team = newTeam();
    await team.call('alias_add', { alias, name });
    return team;
  };

  test("a subject's other name is the same subject", async () => {
    const team = await withAlias('gateway', 'api');
    await team.cacheIs('Redis', '2025-01-01');
    await team.cacheIs('Valkey', '2025-03-01', { subject: 'Gateway', text: 'Gateway caches in Valkey.' });
    expect(await team.periods()).toEqual(['Redis 2025-01-01..2025-03-01', 'Valkey 2025-03-01..']);
    expect((await team.edges())[0].reason).toBe('api (cache) has only one value at a time: Redis or Valkey');
  });

  test("an object's other name is a repeat, and no change", async () => {
    const team = await withAlias('mc', 'Memcached');
    await team.cacheIs('Memcached', '2025-01-01');
    await team.cacheIs('mc', '2025-03-01', { author: 'dan' });
    expect(await team.facts()).toMatchObject([{ object: 'Memcached', authors: ['ana', 'dan'], disputed: false }]);
  });

  test('plain texts are compared under the usual names', async () => {
    const team = await withAlias('ledger', 'billing');
    await team.call('remember', { text: 'The billing timeout is 10 seconds.', learnedAt: '2025-01-01' });
    await team.call('remember', { text: 'The ledger timeout is 20 seconds.', learnedAt: '2025-02-01' });
    expect(await team.edges()).toMatchObject([{ status: 'superseded' }]);
  });

  test('reprocess applies a new alias to what is stored, once', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-01');
    await team.cacheIs('Valkey', '2025-03-01', {
      subject: 'gateway',
      text: 'Gateway caches in Valkey.',
      author: 'dan',
    });
    await team.call('alias_add', { alias: 'gateway', name: 'api' });
    expect(await team.edges()).toEqual([]);
    expect(await team.call('reprocess')).toMatchObject({ links: 1 });
    expect(await team.edges()).toMatchObject([{ status: 'open' }]);
    expect(await team.call('reprocess')).toMatchObject({ links: 0 });
  });

  test('a removed alias no longer counts', async () => {
    const team = await withAlias('gateway', 'api');
    await team.call('alias_remove', { alias: 'GATEWAY' });
    await team.cacheIs('Redis', '2025-01-01');
    await team.cacheIs('Valkey', '2025-03-01', { subject: 'gateway', text: 'Gateway caches in Valkey.' });
    expect(await team.edges()).toEqual([]);
    await expect(team.call('alias_remove', { alias: 'gateway' })).rejects.toThrow(/there is no "gateway"/);
  });

  test('aliases never chain or loop', async () => {
    const team = await withAlias('gw', 'gateway');
    expect((await team.call('alias_add', { alias: 'edge', name: 'GW' })).alias.name).toBe('gateway');
    await expect(team.call('alias_add', { alias: 'gateway', name: 'api' })).rejects.toThrow(/usual name of "gw"/);
    await expect(team.call('alias_add', { alias: 'Api', name: 'api' })).rejects.toThrow(/are the same/);
    await expect(team.call('alias_add', { alias: '--', name: 'api' })).rejects.toThrow(/not a name/);
  });

  test('they are exported, and erased with the words that they hold', async () => {
    const [team, copy] = [await withAlias('bluebird', 'checkout'), newTeam()];
    const { header, records } = await team.call('export');
    await copy.call('restore', { exportId: 'one', header, offset: 0, records });
    expect((await copy.call('alias_list')).aliases).toEqual([{ alias: 'bluebird', name: 'checkout' }]);
    await copy.call('forget', { containing: 'bluebird', confirm: true });
    expect((await copy.call('alias_list')).aliases).toEqual([]);
  });
});
