import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findValidity } from '../../src/language/time/statement.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

/** The lines under each heading of a file, split at their bars. */
function kindsIn(file: string): [string, string[][]][] {
  const sections = readFileSync(new URL(`wordings/${file}`, import.meta.url), 'utf8').split(/^\[/m);
  return sections.slice(1).map((section) => {
    const [heading, ...lines] = section.trim().split('\n');
    return [heading.slice(0, -1), lines.map((line) => line.split(' | '))];
  });
}

const ALLOWED = {
  holds: ['holds'],
  stays: ['holds', 'disputed'],
  ends: ['retired', 'disputed'],
  retired: ['retired'],
};

// What words mean does not depend on the store.
describe('one statement after another', () => {
  const newTeam = useTeams(STORES[0]);

  test.each(kindsIn('pairs.txt'))(
    '%s',
    async (kind, pairs) => {
      const wrong = [];
      for (const [first, second] of pairs) {
        const team = newTeam();
        await team.call('remember', { text: first, learnedAt: '2025-01-10' });
        await team.call('remember', { text: second, learnedAt: '2025-03-10' });
        const fact = (await team.facts()).find(({ text }) => text === first);
        const outcome = !fact ? 'retired' : fact.disputed ? 'disputed' : 'holds';
        if (!ALLOWED[kind.split(':')[0]].includes(outcome)) wrong.push(`${outcome}: ${first} | ${second}`);
      }
      expect(wrong).toEqual([]);
    },
    120_000,
  );
});

test.each(kindsIn('periods.txt'))('%s', (_, lines) => {
  const now = Date.parse('2025-06-18T10:00:00Z');
  const shown = (time = now) => (time === now ? '' : new Date(time).toISOString().slice(0, 16).replace('T00:00', ''));
  const found = lines.map(([text, period]) => {
    const { validFrom, validTo, assumed } = findValidity(text, { now, zone: 'UTC' });
    return [text, `${shown(validFrom)}..${shown(validTo)}${assumed && period.endsWith('?') ? '?' : ''}`];
  });
  expect(found).toEqual(lines);
});
