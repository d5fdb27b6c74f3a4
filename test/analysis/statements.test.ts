import { describe, expect, test } from 'vitest';
import { NO_ALIASES } from '../../src/core/search/aliases.ts';
import { compose } from '../../src/core/write/compose.ts';
import { judge } from '../../src/core/write/detect.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

describe.each(STORES)('statements as people write them, on $name', (store) => {
  const newTeam = useTeams(store);

  async function told(first: string, second: string, author = 'ana') {
    const team = newTeam();
    await team.call('remember', { text: first, author: 'ana', learnedAt: '2025-01-10' });
    const reply = await team.text('remember', { text: second, author, learnedAt: '2025-03-10' });
    const texts = async (input = {}) => (await team.facts(input)).map(({ text }) => text).sort();
    return { team, reply, texts };
  }

  test('a remark about the past is history, and the writer is told', async () => {
    const { team, reply, texts } = await told('The queue is Kafka.', 'The queue used to be RabbitMQ.');
    expect(await texts()).toEqual(['The queue is Kafka.']);
    expect(await texts({ after: '2020' })).toHaveLength(2);
    expect(await team.edges()).toEqual([]);
    expect(reply).toMatch(/Read as history/);
  });

  test('an old change told late disputes only a fact that still has what it left', async () => {
    const change = 'In 2021 we switched from Yarn to npm.';
    expect(await (await told('We use pnpm.', change)).team.edges()).toEqual([]);
    expect(await (await told('We use Yarn.', change)).team.edges('open')).toHaveLength(1);
  });

  test("a removal ends somebody else's addition", async () => {
    const { texts } = await told('We added the flag dark_mode.', 'We deleted the flag dark_mode.', 'dan');
    expect(await texts()).toEqual(['We deleted the flag dark_mode.']);
  });

  test('"was always" rewrites the past, but not what was known then', async () => {
    const [wrong, right] = ['The metrics port is 9100.', 'Sorry, the metrics port was always 9200.'];
    const { texts } = await told(wrong, right, 'dan');
    expect(await texts({ at: '2025-02' })).toEqual([right]);
    expect(await texts({ at: '2025-02', knownAt: '2025-02' })).toEqual([wrong]);
  });

  test('bits are no repeat of bytes, and each repeat finds its own fact', async () => {
    const { team, texts } = await told('The quota is 2 GB.', 'The quota is 2 Gb.');
    await team.call('remember', { text: 'The quota is 2 Gb.', author: 'dan' });
    expect(await texts()).toEqual(['The quota is 2 GB.', 'The quota is 2 Gb.']);
    expect(await team.edges('open')).toHaveLength(1);
  });
});

test('a repeat finds a stored fact whose dates were cut out in another way', () => {
  const text = 'The ledger holds orders from 2016 to 2018.';
  const context = { caller: { user: 'local' }, calendar: { now: 0, zone: 'UTC' } };
  const fact = (rest: string, learnedAt: number) => compose({ text, validity: { rest }, learnedAt }, context).fact;
  expect(judge(fact('The ledger holds orders.', 1), fact(text, 2), NO_ALIASES)).toEqual({ relation: 'same' });
});
