import { expect, test } from 'vitest';
import { soon, violations, visit } from '../browser.ts';
import { afterVerdict, press, text, texts } from '../team.ts';

/** Reviewing acts on what was shown. */
export function inboxCases(newTeam) {
  test('a change back to the older side is previewed with both its periods', async () => {
    const team = newTeam();
    await team.dispute('cache', ['Redis', 'Valkey']);
    const page = await team.page('inbox');
    await page.keyboard.press('c');
    await page.getByLabel('It changed to').selectOption('0');
    await page.getByLabel('On', { exact: true }).fill('2025-06-01');
    const lane = () => page.locator('.review .track').first().getAttribute('aria-label');
    await soon(lane).toBe('The api cache is Redis. 1 Jan 2025 – 1 Mar 2025, since 1 Jun 2025');
    expect(await afterVerdict(page)()).toMatch(/verdict\s+The api cache is Redis\.\s*$/);
  });

  test('an answer is no automatic win, and is reopened from the link to its question', async () => {
    const team = newTeam();
    await team.dispute('cache', ['Redis', 'Valkey']);
    const [{ id }] = (await team.call('inbox')).questions;
    await team.call('settle', { id, verdict: 'none', answer: 'The api has no cache.' });
    const page = await team.page('inbox?tab=wins');
    await page.getByText('Nothing has been replaced yet').waitFor();
    await visit(page, `${team.dataset}/inbox/${id}`);
    await soon(text(page, '.review .banner')).toMatch(/local ruled that none is right.*The api has no cache/);
    await press(page, 'Reopen');
    await soon(team.holding).toEqual(['Redis', 'Valkey']);
    await page.getByLabel('ana is right').waitFor();
  });

  test.each([
    ['unsure', 'Drop'],
    ['promote', 'Make it team-wide'],
  ])('in %s, a double click on %s answers one item', async (tab, name) => {
    const team = newTeam();
    for (const value of ['Redis', 'Kafka', 'Nginx']) {
      const say = (project) => team.say(`${value} use`, 'on', 'ana', '2025-01-01', { project });
      if (tab === 'unsure') await team.doubt(`Pin ${value}.`);
      else await team.propose('promotion', [await say('web'), await say('shop')]);
    }
    const page = await team.page(`inbox?tab=${tab}`);
    const { x, y } = await page.getByRole('button', { name }).boundingBox();
    await page.mouse.click(x + 9, y + 9);
    await soon(texts(page, '.queue-title')).toHaveLength(2);
    // The second click of the pair lands when the next item is there.
    await page.getByRole('button', { name }).waitFor();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    // An undo waits for every write that is on its way, and takes back only the last.
    await page.keyboard.press('u');
    await soon(text(page, '.toast')).toMatch(/^Undone/);
    await soon(texts(page, '.queue-title')).toHaveLength(3);
  });

  test.each([
    ['still-true', 'stale', 'confirm', 'x', 'confirmed that it is still true'],
    ['still-true', 'stale', 'end', 'y', 'said that it is no longer true'],
    ['promotion', 'promote', 'dismiss', 'y', 'left it as it is'],
  ])(
    "a second reviewer of a %s proposal in %s is told of the first one's %s",
    async (type, tab, verdict, key, told) => {
      const team = newTeam();
      const projects = type === 'promotion' ? ['web', 'shop'] : ['web'];
      const facts = await Promise.all(
        projects.map((project) => team.say('cache', 'Redis', 'ana', '2025-01-01', { project })),
      );
      const id = await team.propose(type, facts);
      const page = await team.page(`inbox?tab=${tab}`);
      await page.locator('.answers[aria-busy=false]').waitFor();
      // The page must not hear of it by polling first.
      await page.route('**/proposals', () => {});
      await team.call('proposal_settle', { id, verdict });
      const before = await team.holding();
      await page.keyboard.press(key);
      await soon(text(page, '.toast')).toMatch(
        new RegExp(`^local answered this first, at \\d+ \\w+ \\d{4}, .*${told}`),
      );
      expect(await team.holding()).toEqual(before);
    },
  );

  test('confirming and promoting say what they put in dispute, and do no more than they said', async () => {
    const team = newTeam();
    await team.say('cache', 'Redis', 'ana', '2025-01-01');
    await team.doubt('The api cache is Valkey.', { subject: 'api', predicate: 'cache', object: 'Valkey' });
    const page = await team.page('inbox?tab=unsure');
    await soon(text(page, '.consequences')).toContain('“The api cache is Redis.” (Team-wide) goes into dispute');
    expect(await violations(page)).toEqual([]);

    const queues = await Promise.all(
      ['web', 'shop'].map((project) => team.say('queue', 'NATS', 'dan', '2025-02-01', { project })),
    );
    await team.propose('promotion', queues);
    await visit(page, `${team.dataset}/inbox?tab=promote`);
    await page.locator('.answers[aria-busy=false]').waitFor();
    await team.say('queue', 'Kafka', 'ana', '2025-01-01');
    await page.keyboard.press('y');
    await soon(text(page, '.toast')).toContain('more than you were shown');
    await soon(text(page, '.consequences')).toContain('“The api queue is Kafka.” (Team-wide) goes into dispute');
    expect(await team.holding({ project: 'docs', query: 'queue' })).toEqual(['Kafka']);
  });

  test('demoting says first what it puts in dispute', async () => {
    const team = newTeam();
    const { id } = await team.say('cache', 'Redis', 'ana', '2025-01-01');
    await team.say('cache', 'Valkey', 'dan', '2025-02-01', { project: 'web' });
    const page = await team.page(`topic/${id}`);
    await press(page, 'Demote');
    await page.getByLabel('The project that keeps it').fill('web');
    await page.keyboard.press('Enter');
    await soon(text(page, '.consequences')).toContain('“The api cache is Valkey.” (web) goes into dispute');
    expect(await team.holding({ project: 'docs' })).toEqual(['Redis']);
    await press(page, 'Demote it anyway');
    await soon(() => team.holding({ project: 'docs' })).toEqual([]);
  });

  test('undoing a win in a chain is previewed first', async () => {
    const team = newTeam();
    for (const [month, cache] of ['Redis', 'Valkey', 'Garnet'].entries())
      await team.say('cache', cache, 'ana', `2025-0${month + 1}-01`);
    const page = await team.page('inbox?tab=wins');
    await page.getByRole('button', { name: 'Undo the win' }).waitFor();
    await page.keyboard.press('x');
    await soon(afterVerdict(page)).toMatch(/Valkey.*Garnet/s);
    expect(await team.holding()).toEqual(['Garnet']);
    await page.keyboard.press('Enter');
    await soon(team.holding).toEqual(['Garnet', 'Valkey']);
  });
}
