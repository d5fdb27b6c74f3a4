import { expect, test } from 'vitest';
import { read } from '../../support/reader.ts';
import { loaded, soon, violations, visit } from '../browser.ts';
import { CLIPBOARD, listed, press, text, texts } from '../team.ts';

/** The pages say what is so. */
export function truthCases(newTeam) {
  test('what was never true is shown as withdrawn, apart from what came back', async () => {
    const team = newTeam();
    await team.say('cache', 'Redis', 'ana', '2025-01-01');
    await team.say('cache', 'Valkey', 'ana', '2025-03-01', { reason: 'It is free' });
    const page = await team.page('decisions');
    await press(page, 'End');
    await page.getByLabel('What happened').selectOption('It was never true');
    await page.getByLabel('Why').fill('A slip');
    await press(page, 'End it');
    await soon(listed(page)).toEqual(['The api cache is Redis.']);
    await visit(page, `${team.dataset}/changes?clock=learned`);
    const items = await texts(page, '.item')();
    expect(items.find((item) => item.includes('Valkey'))).toMatch(
      /^Withdrawn.*local ruled that it never held: A slip/s,
    );
    expect(items.find((item) => item.includes('Redis'))).toMatch(/^Restored/);
    expect(items.join()).not.toContain('It is free');
    expect(await violations(page)).toEqual([]);
  });

  test('after a session is undone, what went reads unlike what came back', async () => {
    const team = newTeam();
    const say = (sessionId, text, at) =>
      team.call('ingest_session', { sessionId, messages: [{ role: 'user', author: 'ana', text, at }] });
    await say('a', 'We use Jest for unit tests.', '2025-01-10');
    await say('b', 'We switched from Jest to Vitest for unit tests.', '2025-03-10');
    const page = await team.page('sessions/b');
    await press(page, 'Undo this session');
    await soon(text(page, '.toast')).toMatch(/1 fact\. This also changes “We use Jest/);
    await visit(page, `${team.dataset}/changes?clock=learned`);
    expect((await texts(page, '.item')()).sort()).toEqual([
      expect.stringMatching(/^Restored\s+We use Jest/),
      expect.stringMatching(/^Withdrawn\s+We switched.*The session was undone/s),
    ]);
  });

  test('a guess that a reader set aside is not shown as never true', async () => {
    const team = newTeam();
    await team.call('ingest_session', {
      sessionId: 's',
      messages: [{ role: 'user', text: 'Always squash commits.', at: '2025-01-10' }],
    });
    await read(team);
    const page = await team.page('changes?clock=learned');
    expect(await texts(page, '.item')()).toEqual([expect.stringMatching(/^Reread.*A first guess/s)]);
  });

  test('copied changes keep their flags, both clocks, the search, and who ended what and why', async () => {
    const team = newTeam();
    await team.dispute('history', ['short', 'long']);
    await team.say('cache', 'Redis', 'ana', '2025-01-05');
    const remember = (text, more) => team.call('remember', { text, learnedAt: '2025-02-01', ...more });
    await remember('I keep my shell history.', { personal: true });
    await remember('Rebasing rewrites history.', { basis: 'inferred', validFrom: '2025-01-15' });
    const { fact } = await remember('The history page is hidden.');
    await team.call('retire', { id: fact.id, how: 'ended', at: '2025-04-01', reason: 'It shipped' });
    const page = await team.page('changes?from=2025-01-01&to=2025-12-31&q=history', CLIPBOARD);
    await press(page, 'Copy as Markdown');
    await page.getByText('Copied.').waitFor();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    expect(copied).toContain('## What changed about “history”, 1 January 2025');
    expect(copied).toContain('The api history is long. (dan) **Disputed.**');
    expect(copied).toContain('I keep my shell history. (local) **Personal.**');
    expect(copied).toContain('**Inferred by an agent.**\n  - True since 15 Jan 2025, learned 1 Feb 2025');
    expect(copied).toContain('local ended it, as of 1 Apr 2025: It shipped');
    expect(copied).not.toContain('Redis');

    await remember('A new hire may change the wiki.');
    for (const word of ['new', 'change']) {
      await page.getByLabel('Search').fill(word);
      await soon(() => page.url()).toContain(`q=${word}`);
      await loaded(page);
      expect(await listed(page)()).toEqual(['A new hire may change the wiki.']);
    }
  });

  test('a promoted fact leads to what was said, and goes when its session is undone', async () => {
    const team = newTeam();
    const messages = [{ role: 'user', text: 'Always squash commits.', author: 'ana', at: '2025-01-10' }];
    const [{ id }] = (await team.call('ingest_session', { sessionId: 's', project: 'web', messages })).facts;
    const page = await team.page(`topic/${id}`);
    await press(page, 'Promote');
    await press(page, 'Make it team-wide');
    await soon(text(page, '.standing')).toContain('Team-wide');
    const sources = page.locator('.card', { has: page.getByRole('heading', { name: 'Sources' }) });
    expect(await sources.locator('blockquote').count()).toBe(1);
    expect(await sources.innerText()).toContain('local moved or amended what ana had said');
    await sources.getByRole('link', { name: 'Open the source of 10 Jan 2025' }).click();
    await press(page, 'Undo this session');
    await soon(team.holding).toEqual([]);
  });

  test('what is to come or has ended is not "nothing recorded", and nothing ends after its end', async () => {
    const team = newTeam();
    await team.say('queue', 'NATS', 'ana', '2025-01-01', { validFrom: '2099-01-01' });
    const page = await team.page('decisions');
    await page.getByText('Nothing holds right now').waitFor();
    const { id } = await team.say('cache', 'Redis', 'ana', '2025-01-01', { validTo: '2025-06-01' });
    await page.reload();
    await page.getByText('Nothing holds right now').waitFor();
    await visit(page, `${team.dataset}/topic/${id}`);
    await press(page, 'End');
    await press(page, 'End it');
    await soon(text(page, '[role=alert]')).toContain('It already ends on 1 Jun 2025');
  });

  test('a long history says how much of it is shown, and leads to the rest', async () => {
    const team = newTeam();
    const facts = [];
    for (let day = 1; day <= 60; day++)
      facts.push(await team.say('port', `p${day}`, 'ana', new Date(Date.UTC(2025, 0, day))));
    const page = await team.page(`topic/${facts.at(-1).id}`);
    await page.getByText('Showing 50 of 60 versions').waitFor();
    await page.getByRole('link', { name: 'See earlier ones' }).click();
    await page.locator('.bars').getByRole('link', { name: 'The api port is p1.' }).waitFor();
  });

  test('an undone session is marked, and can be restored after it has gained a fact', async () => {
    const team = newTeam();
    const say = (text) => team.call('ingest_session', { sessionId: 's', messages: [{ role: 'user', text }] });
    await say('Always squash commits.');
    await team.call('retire', { sessionId: 's', how: 'wrong' });
    await say('Never deploy on Fridays.');
    const page = await team.page('sessions');
    expect(await text(page, '.item')()).toContain('Undone');
    await page.getByRole('link', { name: 'Always squash commits.' }).click();
    await loaded(page);
    await soon(text(page, '.banner')).toContain('1 statement since');
    await press(page, 'Restore it');
    await soon(team.holding).toHaveLength(2);
  });
}
