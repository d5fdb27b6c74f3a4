import { describe, expect, test } from 'vitest';
import { serve } from '../support/processes.ts';
import { STORES } from '../support/stores.ts';
import { loaded, NO_BROWSER, soon, useBrowser, violations, visit } from './browser.ts';
import { correctingCases } from './cases/correcting.ts';
import { erasureCases } from './cases/erasure.ts';
import { inboxCases } from './cases/inbox.ts';
import { overviewCases } from './cases/overview.ts';
import { truthCases } from './cases/truth.ts';
import { afterVerdict as after, listed, teamOn, text, useServer } from './team.ts';

// The cases are in files of their own, and run from here so that they share one browser and one server on each store.

describe.skipIf(NO_BROWSER)('the dashboard in a browser', () => {
  const open = useBrowser();
  const servers = STORES.map((store) => ({ name: store.name, team: useServer(open, store) }));
  const [{ team }] = servers;

  describe.each(servers)('on $name', (server) => {
    describe('reviewing', () => inboxCases(server.team));
    describe('erasing', () => erasureCases(server.team));
  });
  describe('saying what is true', () => truthCases(team));
  describe('correcting', () => correctingCases(team));
  describe('finding things', () => overviewCases(team));

  test('disputes are settled and undone by keyboard alone', async () => {
    const { page: go, dispute, holding, call } = team();
    await dispute('cache', ['Redis', 'Valkey'], '05');
    await dispute('queue', ['Kafka', 'NATS'], '04');
    await dispute('host', ['Fly', 'Render'], '03');
    const page = await go('inbox');
    const [{ keyboard }, title] = [page, text(page, '.review h2')];

    await keyboard.press('j');
    await soon(title).toContain('queue');
    await keyboard.press('k');
    await soon(title).toContain('cache');
    expect(await page.locator('.side mark').allInnerTexts()).toEqual(['Redis', 'Valkey']);
    await keyboard.press('2');
    await soon(after(page)).toMatch(/verdict\s+The api cache is Valkey\.\s*$/);
    await keyboard.press('Enter');

    await soon(title).toContain('queue');
    await keyboard.press('c');
    await keyboard.press('Enter');

    await soon(title).toContain('host');
    await keyboard.press('n');
    await keyboard.type('The api runs on our own hardware.');
    await soon(after(page)).toContain('own hardware');
    await keyboard.press('Enter');
    await page.getByText('No open disputes').waitFor();
    expect(await holding()).toEqual(['NATS', 'The api runs on our own hardware.', 'Valkey']);
    expect((await call('recall', { at: '2025-02' })).facts.map(({ object }) => object)).toContain('Kafka');

    for (const predicate of ['host', 'queue', 'cache']) {
      await keyboard.press('u');
      await soon(title).toContain(predicate);
    }
    expect(await holding()).toEqual(['Fly', 'Kafka', 'NATS', 'Redis', 'Render', 'Valkey']);
    await soon(text(page, '.tally')).toBe('3');

    // An undo that is pressed while a verdict is still on its way is for that verdict.
    await keyboard.press('2');
    await keyboard.press('Enter');
    await soon(title).toContain('queue');
    await keyboard.press('2');
    await soon(after(page)).toContain('NATS');

    const routes = [];
    await page.route('**/settle', (route) => routes.push(route), { times: 1 });
    await keyboard.press('Enter');

    await keyboard.press('u');
    await soon(() => routes).toHaveLength(1);
    await routes[0].continue();
    await soon(text(page, '.toast')).toMatch(/^Undone.*NATS/);
    expect(await holding()).toEqual(['Fly', 'Kafka', 'NATS', 'Render', 'Valkey']);

    await keyboard.press('?');
    await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor();
    expect(await violations(page)).toEqual([]);
  });

  test('a filter narrows the inbox, also to a name that is typed', async () => {
    const { page: go, dispute, say } = team();
    await dispute('cache', ['Redis', 'Valkey']);
    for (const author of ['mei', 'omar']) await say('queue', author, author, '2025-01-01');
    const page = await go('inbox');
    await page.getByLabel('Person').selectOption('Another…');
    await page.getByLabel('Name').fill('Omar');
    await page.keyboard.press('Enter');
    await soon(text(page, '.review h2')).toContain('queue');
    expect(await page.locator('.queue-title').count()).toBe(1);
    await page.getByLabel('Confidence').selectOption('low');
    await page.getByText('Nothing matches these filters').waitFor();
  });

  test("somebody else's ruling is reported, and not overwritten", async () => {
    const { page: go, dispute, call, holding } = team();
    const [redis] = await dispute('cache', ['Redis', 'Valkey']);
    const page = await go('inbox');
    await page.keyboard.press('2');
    await soon(after(page)).toContain('Valkey');
    const [{ id }] = (await call('contradictions', {})).contradictions;
    await call('resolve', { id, verdict: 'wrong', keep: redis.id });
    await page.keyboard.press('Enter');
    await soon(text(page, '[role=alert]')).toContain('local ruled on this question first');
    await page.getByText('local ruled that one side is right').waitFor();
    expect(await holding()).toEqual(['Redis']);
  });

  test('both clocks travel, and the address keeps the place', async () => {
    const { page: go, say } = team();
    await say('cache', 'Memcached', 'ana', '2024-06-01');
    await say('cache', 'Redis', 'ana', '2025-01-10');
    await say('cache', 'Valkey', 'dan', '2025-06-09', { validFrom: '2025-03-01' });
    const page = await go('decisions', { permissions: ['clipboard-read', 'clipboard-write'] });
    await page.getByLabel('True on').fill('2024-07-01');
    await soon(listed(page)).toEqual(['The api cache is Memcached.']);
    await page.getByLabel('True on').fill('2025-04-15');
    await soon(listed(page)).toEqual(['The api cache is Valkey.']);
    await page.getByLabel('As known on').fill('2025-05-01');
    await soon(listed(page)).toEqual(['The api cache is Redis.']);

    await page.reload();
    await soon(text(page, '.banner')).toContain('held on 15 Apr 2025, as the team believed on 1 May 2025');
    expect(await page.getByRole('button', { name: 'End' }).count()).toBe(0);
    await page.getByRole('button', { name: 'Back to now' }).click();
    await page.getByRole('link', { name: 'The api cache is Valkey.' }).click();
    await soon(() => page.locator('.track .bar.late, .track .bar.withdrawn').count()).toBe(2);

    await page.getByRole('link', { name: 'Changes' }).click();
    await page.getByLabel('From').fill('2025-06-01');
    await soon(() => page.url()).toContain('from=2025-06-01');
    await page.getByLabel('Dated by').selectOption('learned');
    await soon(listed(page)).toEqual(['The api cache is Valkey.']);
    await page.getByRole('button', { name: 'Copy as Markdown' }).click();
    await soon(() => page.evaluate(() => navigator.clipboard.readText())).toContain(
      '### 9 Jun 2025\n\n- **Replaced:** The api cache is Valkey. (dan)\n  - Was: The api cache is Redis.',
    );
  });

  test('a fact is added, corrected and ended, and a session undone', async () => {
    const { page: go, holding, call, dataset } = team();
    const page = await go('decisions');
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    await press('Add a fact');
    await page.getByLabel('Statement').fill('Reviews take a day.');
    await press('Remember');
    await press('Correct');
    await page.getByLabel('What is true').fill('Reviews take an hour.');
    await press('Save the correction');
    await soon(listed(page)).toEqual(['Reviews take an hour.']);
    await press('End');
    await press('End it');
    await page.getByText('Nothing holds right now').waitFor();
    await page.keyboard.press('u');
    await soon(holding).toEqual(['Reviews take an hour.']);

    await call('ingest_session', { sessionId: 'a/b?c', messages: [{ role: 'user', text: 'Always squash commits.' }] });
    await visit(page, `${dataset}/sessions`);
    await page.getByRole('link', { name: 'Always squash commits.' }).click();
    await press('Undo this session');
    await soon(holding).toEqual(['Reviews take an hour.']);
    await press('Restore it');
    await soon(holding).toHaveLength(2);
  });

  test('adding and correcting are undone with u, and a corrected exception keeps its end', async () => {
    const { page: go, holding, call } = team();
    const validTo = '2099-01-01T12:00:00.000Z';
    await call('remember', { text: 'Deploys are frozen.', validFrom: '2025-01-01', validTo });
    const page = await go('decisions');
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    await press('Correct');
    await page.getByLabel('What is true').fill('Releases are frozen.');
    await press('Save the correction');
    await soon(listed(page)).toEqual(['Releases are frozen.']);
    expect((await call('recall', {})).facts).toMatchObject([{ validTo }]);
    await press('Add a fact');
    await page.getByLabel('Statement').fill('Reviews take a day.');
    await press('Remember');
    await soon(listed(page)).toHaveLength(2);
    for (const left of ['Releases are frozen.', 'Deploys are frozen.']) {
      await page.keyboard.press('u');
      await soon(holding).toEqual([left]);
    }
  });

  test('markup in anything stored stays text', async () => {
    const { page: go, say, call, dataset } = team();
    const markup = '<img src=x onerror=alert(1)><em>x</em>';
    const stored = { reason: markup, project: markup };
    const { id } = await say('cache', markup, markup, '2025-01-01', stored);
    await say('cache', 'Redis', 'dan', undefined, stored);
    await call('ingest_session', { sessionId: markup, messages: [{ role: 'user', text: markup, author: markup }] });
    const page = await go('inbox');
    const paths = ['inbox', 'decisions', `topic/${id}`, 'changes', 'sessions', 'ask', 'admin/audit'];
    for (const path of [...paths, `sessions/${encodeURIComponent(markup)}`]) {
      await visit(page, `${dataset}/${path}`);
      expect(await page.locator('main').innerText(), path).toContain(markup);
      expect(await page.locator('img, em').count(), path).toBe(0);
    }
  });

  test('the first token closes the server, and a reader signs in to see but not to change', async () => {
    const server = await serve();
    const { page: go, dispute, say } = teamOn(open, server, 'main');
    const [{ id }] = await dispute('cache', ['Redis', 'Valkey']);
    await say('queue', 'NATS', 'ana', undefined, { project: 'web' });
    const admin = await go('admin/tokens');
    const create = async (person, role, fields = {}) => {
      await admin.getByLabel('Person').fill(person);
      if (role) await admin.getByLabel('Role').selectOption(role);
      for (const [label, value] of Object.entries(fields)) await admin.locator('form').getByLabel(label).fill(value);
      await admin.getByRole('button', { name: 'Create token' }).click();
      await admin.getByRole('cell', { name: person }).waitFor({ state: 'attached' });
      const secret = await admin.locator('.secret').innerText();
      await admin.getByRole('button', { name: 'Close' }).click();
      return secret;
    };
    await create('root');
    const secret = await create('mei', 'reader', { Projects: 'all', Expires: 'Never' });
    await create('omar', 'admin');
    const row = (name) => admin.getByRole('row', { name });
    expect(await row('mei').innerText()).toMatch(/reader\s+main\s+all\s.*never/s);
    expect(await row('omar').innerText()).toMatch(/admin\s+all\s+all\s/);
    expect(await admin.getByLabel('Person').inputValue()).toBe('');
    expect(await admin.locator('datalist option[value=web]').count()).toBe(1);

    const page = await go('inbox');
    expect(await violations(page)).toEqual([]);
    const signIn = async (token) => {
      await page.getByLabel('Token').fill(token);
      await page.keyboard.press('Enter');
    };
    await signIn('wrong');
    await soon(text(page, '[role=alert]')).toContain('not valid');
    await signIn(secret);
    await page.getByText('Ruling needs the role reviewer').waitFor();
    await page.reload();
    await loaded(page);
    for (const path of ['inbox', 'decisions', `topic/${id}`, 'admin/tokens']) {
      await visit(page, `main/${path}`);
      expect(await page.locator('main button, main [type=radio]').count(), path).toBe(0);
    }
    expect(await page.evaluate(() => document.cookie + JSON.stringify(localStorage))).not.toContain(secret);

    await admin.getByRole('row', { name: 'mei' }).getByRole('button', { name: 'Revoke' }).click();
    await admin.getByRole('button', { name: 'Revoke it' }).click();
    await admin.getByRole('cell', { name: 'revoked' }).waitFor();
    await visit(page, 'main/decisions');
    await soon(text(page, '[role=alert]')).toContain('This token is revoked');

    await row('omar').getByRole('button', { name: 'Revoke' }).click();
    await admin.getByRole('button', { name: 'Revoke it' }).click();
    await row('omar').getByText('revoked').waitFor();
    await row('root').getByRole('button', { name: 'Revoke' }).click();
    await admin.getByText('This is the last token of a full admin').waitFor();
    await admin.keyboard.press('Escape');

    await admin.getByRole('button', { name: 'Sign out' }).click();
    await admin.getByLabel('Token', { exact: true }).waitFor();
    expect(await admin.context().cookies()).toEqual([]);
  });
});
