import { expect, test } from 'vitest';
import { soon, violations } from '../browser.ts';
import { listed, press, text } from '../team.ts';

export function correctingCases(newTeam) {
  const periods = (team) => async () =>
    (await team.call('recall', { after: '1990' })).facts
      .map(({ object, validFrom, validTo = '' }) => `${validFrom.slice(0, 10)}..${validTo.slice(0, 10)} ${object}`)
      .sort();

  test('mending a typo keeps the pin, the reason and the structure', async () => {
    const team = newTeam();
    const { id } = await team.say('cache', 'Redis', 'ana', '2025-01-01', {
      text: 'The cahce is Redis.',
      reason: 'Speed',
    });
    await team.call('pin', { id });
    const page = await team.page('decisions');
    await press(page, 'Correct');
    await page.getByLabel('What is true').fill('The cache is Valkey.');
    expect(await violations(page)).toEqual([]);
    await press(page, 'Save the correction');
    await soon(text(page, '[role=alert]')).toMatch(/^The cache of api: The statement no longer says "Redis"/);
    await page.getByLabel('What is true').fill('The cache is Redis.');
    await press(page, 'Save the correction');
    await soon(listed(page)).toEqual(['The cache is Redis.']);
    expect((await team.call('pins')).facts).toMatchObject([{ reason: 'Speed', object: 'Redis', authors: ['ana'] }]);
  });

  test('the date alone of a past fact is corrected, but not to the year 26', async () => {
    const team = newTeam();
    await team.say('cache', 'Redis', 'ana', '2025-01-01');
    const { id } = await team.say('cache', 'Valkey', 'ana', '2025-03-01');
    await team.say('cache', 'Garnet', 'ana', '2025-06-01');
    const page = await team.page(`topic/${id}`);
    await press(page, 'Correct');
    const since = page.getByLabel('True since');
    await since.fill('0026-02-01');
    expect(await since.evaluate((field) => field.form.checkValidity())).toBe(false);
    await since.fill('2025-02-01');
    await press(page, 'Save the correction');
    await soon(periods(team)).toEqual([
      '2025-01-01..2025-02-01 Redis',
      '2025-02-01..2025-06-01 Valkey',
      '2025-06-01.. Garnet',
    ]);
    await soon(text(page, '.standing')).toContain('1 Feb 2025 – 1 Jun 2025');
  });

  test('a correction that brings another fact back says so first', async () => {
    const team = newTeam();
    await team.say('cache', 'Redis', 'ana', '2025-01-01');
    await team.say('cache', 'Valkey', 'ana', '2025-03-01');
    const page = await team.page('decisions');
    await press(page, 'Correct');
    await page.getByLabel('True since').fill('2099-01-01');
    await press(page, 'Save the correction');
    await soon(text(page, '.consequences')).toContain('“The api cache is Redis.” (Team-wide) holds again');
    expect(await team.holding()).toEqual(['Valkey']);
    await page.keyboard.press('Enter');
    await soon(team.holding).toEqual(['Redis']);
  });

  test.each([
    ['an earlier end revives nothing', 'It was never true', 'No longer true from', '2025-03-01..2025-05-01'],
    ['a start before the old one leaves one value', 'It changed', 'Changed on', '2025-02-01..'],
  ])('a correction with %s', async (_, happened, field, period) => {
    const team = newTeam();
    await team.say('cache', 'Redis', 'ana', '2025-03-01');
    const page = await team.page('decisions');
    await press(page, 'Correct');
    await page.getByLabel('What happened').selectOption(happened);
    await page.getByLabel('What is true').fill('The api cache is Valkey.');
    await page.getByLabel('The cache of api').fill('Valkey');
    await page.getByLabel(field).fill(period.split('..').findLast(Boolean));
    await press(page, 'Save the correction');
    await soon(periods(team)).toEqual([`${period} Valkey`]);
  });

  test('a freeze that is ended early lets the paused rule resume', async () => {
    const team = newTeam();
    await team.say('cache', 'Redis', 'ana', '2025-01-01');
    await team.say('cache', 'off', 'ana', '2025-03-01', { validFrom: '2025-03-01', validTo: '2099-01-01' });
    const page = await team.page('decisions');
    await press(page, 'End');
    await press(page, 'End it');
    await soon(listed(page)).toEqual(['The api cache is Redis.']);
  });

  test('undoing End keeps an end that was set before', async () => {
    const team = newTeam();
    const { id } = await team.say('cache', 'Redis', 'ana', '2025-01-01');
    await team.call('retire', { id, how: 'ended', at: '2099-01-01' });
    const page = await team.page('decisions');
    await press(page, 'End');
    await press(page, 'End it');
    await soon(listed(page)).toEqual([]);
    await page.keyboard.press('u');
    await soon(periods(team)).toEqual(['2025-01-01..2099-01-01 Redis']);
  });
}
