import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const API = { project: 'api' };

describe.each(STORES)('brief, on $name', (store) => {
  const newTeam = useTeams(store);
  const texts = async (team, input = API) => (await team.call('brief', input)).facts.map(({ text }) => text);

  test('disputes come first, then exceptions, rules, decisions and the rest', async () => {
    const team = newTeam();
    const remember = (text, more) => team.call('remember', { text, ...API, ...more });
    await team.cacheIs('Redis', '2024-01-01', API);
    await team.cacheIs('Valkey', '2024-02-01', API);
    await team.cacheIs('Dragonfly', '2024-03-01', { ...API, author: 'dan' });
    await remember('Merges are frozen.', { validTo: '2026-01-08', learnedAt: '2025-01-01' });
    await remember('Never force-push.', { kind: 'rule', learnedAt: '2025-02-01' });
    await remember('Invoices are PDFs.', { kind: 'decision', learnedAt: '2025-03-01' });
    await remember('The office has a kettle.', { kind: 'fact' });
    expect(await texts(team)).toEqual([
      'The api cache is Valkey.',
      'The api cache is Dragonfly.',
      'Merges are frozen.',
      'Never force-push.',
      'Invoices are PDFs.',
      'The office has a kettle.',
    ]);
    expect(await team.call('brief', API)).toMatchObject({ omitted: 0, contradictions: [{ status: 'open' }] });
  });

  test("nothing overridden, future, unsure, another project's or another person's is in it", async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-01');
    await team.cacheIs('Valkey', '2025-02-01', API);
    await team.call('remember', { text: 'Always sign commits.', kind: 'rule', validFrom: '2027' });
    await team.call('remember', { text: 'Always use Tailwind.', kind: 'rule', project: 'web' });
    await team.call('remember', { text: 'Always use vim.', kind: 'rule', personal: true }, { user: 'bo' });
    const { facts } = await team.say('We decided to store prices in cents for now.', '2025-03-01', API);
    expect(facts[0].confidence).toBeLessThan(0.8);
    expect(await texts(team)).toEqual(['The api cache is Valkey.']);
  });

  // Hundreds of single writes take too long on a server.
  test.runIf(store.name === 'SQLite')('an old rule outlasts hundreds of newer facts, in any budget', async () => {
    const team = newTeam();
    await team.call('remember', { text: 'Never force-push.', kind: 'rule', learnedAt: '2020-01-01' });
    for (let index = 0; index < 305; index++) {
      const triple = { subject: `m${index}`, predicate: 'has', object: 'fixtures', exclusive: false };
      await team.call('remember', { text: `m${index}: 固定.`, kind: 'fact', ...triple });
    }
    for (const maxTokens of [50, 300, 2000]) {
      const text = await team.text('brief', { ...API, maxTokens });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxTokens * 4);
      expect(text).toMatch(/force-push.*Left out: at least \d+ facts/s);
    }
  });
});
