import { expect, test } from 'vitest';
import { loaded, soon, violations } from '../browser.ts';
import { holdNext, press, text, texts } from '../team.ts';

/** What cannot be undone goes only as it was shown. */
export function erasureCases(newTeam) {
  async function preview(page, words) {
    await page.getByLabel('Text, name or id').fill(words);
    await page.keyboard.press('Enter');
  }

  test('an erasure lists what goes and why, and takes no more than it listed', async () => {
    const team = newTeam();
    await team.say('ranker', 'BERT', 'ana', '2025-01-01');
    await team.say('cache', 'Redis', 'roberta', '2025-01-01');
    await team.call('alias_add', { alias: 'tinybert', name: 'small ranker' });
    const page = await team.page('admin/erase');
    await preview(page, 'BERT');
    await soon(texts(page, '.item')).toEqual([
      expect.stringMatching(/The api ranker is BERT\.\s+Its text contains it/),
      expect.stringContaining('tinybert means small ranker'),
    ]);
    expect(await violations(page)).toEqual([]);

    await team.say('tagger', 'BERT', 'dan', '2025-02-01');
    await press(page, 'Erase anything containing “BERT” for good');
    await soon(text(page, '[role=alert]')).toContain('nothing was erased');
    expect(await team.holding()).toEqual(['BERT', 'BERT', 'Redis']);
    expect(await texts(page, '.item')()).toHaveLength(3);
    await page.getByRole('button', { name: /for good/ }).press('Enter');
    await page.getByText('Receipt a_').waitFor();
    expect(await team.holding()).toEqual(['Redis']);
  });

  test("text that is only in an alias is found, and a person goes with their agent's replies", async () => {
    const team = newTeam();
    await team.call('alias_add', { alias: 'tinybert', name: 'small ranker' });
    const messages = [
      { role: 'user', author: 'dan', text: 'Good morning.' },
      { role: 'assistant', author: 'an agent', text: 'Good morning to you.' },
    ];
    await team.call('ingest_session', { sessionId: 's', messages });
    const page = await team.page('admin/erase');
    await preview(page, 'tinybert');
    await soon(texts(page, '.item')).toEqual([expect.stringContaining('tinybert means small ranker')]);
    await page.getByLabel('Erase by').selectOption('A person');
    await preview(page, 'dan');
    await soon(texts(page, '.item')).toEqual([
      expect.stringContaining('Its author is dan'),
      expect.stringMatching(/Good morning to you\.\s+It is their agent’s reply/),
    ]);
    await press(page, 'Erase the person “dan” for good');
    await page.getByText('Receipt a_').waitFor();
    expect((await team.call('sessions')).sessions).toEqual([]);
  });

  test('a slow preview of what was typed earlier is dropped', async () => {
    const team = newTeam();
    await team.dispute('cache', ['Redis', 'Valkey']);
    const page = await team.page('admin/erase');
    const release = await holdNext(page, 'forget');
    await preview(page, 'Redis');
    await page.getByLabel('Text, name or id').fill('Valkey');
    await release();
    await page.locator('[type=submit][aria-disabled=false]').first().waitFor();
    await loaded(page);
    expect(await page.getByRole('button', { name: /for good/ }).count()).toBe(0);
  });

  test('a dataset is deleted only with the counts that were shown', async () => {
    const [team, other] = [newTeam(), newTeam()];
    await other.say('cache', 'Redis', 'ana', '2025-01-01');
    const page = await team.page('admin/datasets');
    expect(await texts(page, '[aria-label=Dataset] option')()).toContain('main');
    await other.say('queue', 'NATS', 'ana', '2025-01-01');
    await page.getByRole('row', { name: other.dataset }).getByRole('button', { name: 'Delete' }).click();
    await page.getByText('Its 2 facts').waitFor();
    await other.say('host', 'Fly', 'ana', '2025-01-01');
    await page.getByLabel('Type its name').fill(other.dataset);
    await page.keyboard.press('Enter');
    await page.getByText('Its 3 facts').waitFor();
    expect(await other.holding()).toHaveLength(3);
    await page.keyboard.press('Enter');
    await soon(other.holding).toEqual([]);
  });

  test('a retention period and tidying ask before they remove messages', async () => {
    const team = newTeam();
    const say = (text) =>
      team.call('ingest_session', { sessionId: 's', messages: [{ role: 'user', text, at: '2020-01-01' }] });
    await say('Good morning.');
    const page = await team.page('admin/reading');
    await page.getByLabel('Days to keep').fill('30');
    await press(page, 'Save');
    await page.getByText('will remove 1 older message').waitFor();
    await press(page, 'Set it');
    await page.getByRole('link', { name: 'Curation' }).click();
    await press(page, 'Tidy now');
    await page.getByText('removes 1 message older than 30 days').waitFor();
    await say('Good evening.');
    await press(page, 'Tidy and remove 1 message');
    await page.getByRole('button', { name: 'Tidy and remove 2 messages' }).waitFor();
    expect((await team.call('sessions')).sessions).toHaveLength(1);
    await page.keyboard.press('Enter');
    await soon(text(page, '.toast')).toContain('2 old messages removed');
  });
}
