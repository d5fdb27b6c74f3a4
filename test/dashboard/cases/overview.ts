import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { loaded, soon, violations, visit } from '../browser.ts';
import { CLIPBOARD, listed, press, text, texts } from '../team.ts';

/** What a lead looks for. */
export function overviewCases(newTeam) {
  test('the inbox notices a new item, and a failed refresh keeps what was typed', async () => {
    const team = newTeam();
    await team.dispute('cache', ['Redis', 'Valkey']);
    const page = await team.page('inbox');
    await page.clock.install();
    await page.reload();
    await page.getByLabel('Note').fill('Ask ops');
    await team.dispute('queue', ['Kafka', 'NATS']);
    await page.clock.fastForward(6000);
    await soon(texts(page, '.queue-title')).toHaveLength(2);
    await page.route('**/api/**', (route) => route.abort());
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    await soon(text(page, '[role=alert]')).toContain('This may be out of date');
    expect(await page.getByLabel('Note').inputValue()).toBe('Ask ops');
  });

  test('verdicts are in view under long sides, files are named, and a phone starts the next question at its top', async () => {
    const team = newTeam();
    for (const [path, runner] of Object.entries({ 'CLAUDE.md': 'Jest', 'docs/GEMINI.md': 'Vitest' })) {
      const rule = `We use ${runner} for unit tests in each of the packages of the repository that have any code of their own to be tested at all.`;
      const facts = [{ text: rule, section: 0, reason: 'There is much to say on this. '.repeat(60) }];
      await team.call('ingest_document', { path, author: runner, sections: [rule], facts });
    }
    await team.dispute('cache', ['Redis', 'Valkey']);
    const page = await team.page('inbox');
    await page.getByRole('link', { name: /CLAUDE\.md and docs\/GEMINI\.md/ }).click();
    const verdict = page.getByLabel('CLAUDE.md is right');
    for (const control of [verdict, page.getByRole('button', { name: 'Settle' })]) {
      const { y, height } = await control.boundingBox();
      expect(y + height).toBeLessThanOrEqual(800);
    }
    await page.getByRole('radio', { name: 'It changed' }).check();
    const { x, width } = await page.getByLabel('On', { exact: true }).boundingBox();
    expect(x + width).toBeLessThanOrEqual(1280);
    await page.setViewportSize({ width: 360, height: 640 });
    await verdict.check();
    await press(page, /^Settle/);
    await soon(text(page, '.review h2')).toContain('cache');
    expect(await page.evaluate(() => scrollY)).toBe(0);
  });

  test('sessions are found by words, person and day, and open at the message, which can be read to its end', async () => {
    const team = newTeam();
    const turns = (author, at, all) => all.map((text) => ({ role: 'user', author, at, text }));
    const filler = Array.from({ length: 150 }, (_, index) => `Step ${index}.`);
    const long = `${'Much is said here. '.repeat(300)}The end.`;
    const said = ['hi', 'Plan the billing export', ...filler, long, 'The walrus is slow.'];
    await team.call('ingest_session', { sessionId: 'a', messages: turns('ana', '2025-01-10', said) });
    await team.call('ingest_session', {
      sessionId: 'b',
      messages: turns('dan', '2025-03-10', ['Plan:\n\n# Fix the login page\n\nIt is slow.']),
    });
    await team.call('ingest_document', { path: 'docs/RULES.md', sections: ['Be kind.'] });
    const page = await team.page('sessions');
    const titles = texts(page, '.item .fact-link');
    expect(await titles()).toEqual(['Fix the login page', 'Plan the billing export']);
    expect(await text(page, '.unread')()).toMatch(/sessions are unread.*hitherto read/s);
    const found = {
      'tab=documents': 'docs/RULES.md',
      'person=Dan': 'Fix the login page',
      'to=2025-02-01': said[1],
      'q=walrus': said[1],
    };
    for (const [filter, title] of Object.entries(found)) {
      await visit(page, `${team.dataset}/sessions?${filter}`);
      await soon(titles).toEqual([title]);
    }
    await page.getByRole('link', { name: said[1] }).click();
    await soon(text(page, '.turn[aria-current]')).toMatch(/10 Jan 2025.*walrus/s);
    await press(page, 'Show earlier');
    await press(page, 'Read to the end');
    await page.getByText('The end.').waitFor();
    expect(await violations(page)).toEqual([]);
  });

  test('a transcript folds actions and sets Markdown, but makes no link of it', async () => {
    const team = newTeam();
    const actions = ['a', 'b', 'c'].map((name) => ({ role: 'tool', text: `Read ${name}.ts` }));
    const text =
      '## Plan\n**Run** `npm test` on src/**/a and lib/**/b\n```\n# no heading\n```\n[x](https://example.com)';
    await team.call('ingest_session', { sessionId: 's', messages: [...actions, { role: 'assistant', text }] });
    const page = await team.page('sessions/s');
    const all = (selector) => texts(page, selector)();
    expect(await all('.turn-actions')).toEqual(['3 actions']);
    expect(await all('.said .heading, .said b, .said code, .said a')).toEqual(['Plan', 'Run', 'npm test']);
    expect((await all('.said'))[0]).toMatch(/src\/\*\*\/a and lib\/\*\*\/b\s+# no heading/);
  });

  test('an empty month leads to the last changes, and lists can be narrowed by kind', async () => {
    const team = newTeam();
    await team.say('cache', 'Redis', 'ana', '2025-01-01');
    await team.say('cache', 'Valkey', 'ana', '2025-01-10');
    await team.call('remember', { text: 'Always squash commits.', kind: 'rule', learnedAt: '2025-01-20' });
    await team.doubt('Tag releases.', { kind: 'preference', learnedAt: Date.parse('2024-01-01') });
    const page = await team.page('changes');
    await page.getByRole('link', { name: 'See the month up to then' }).click();
    await soon(listed(page)).toHaveLength(3);
    await page.getByLabel('Show').selectOption('No new facts');
    await soon(listed(page)).toEqual(['The api cache is Valkey.']);
    await visit(page, `${team.dataset}/decisions?kind=rule`);
    await soon(listed(page)).toEqual(['Always squash commits.']);
    await visit(page, `${team.dataset}/inbox`);
    await soon(texts(page, '.tabs a:has(.tally)')).toEqual([expect.stringMatching(/Unsure facts\s+1/)]);
  });

  test('decisions are shown for a whole month or quarter, with the period and the clock', async () => {
    const team = newTeam();
    for (const [cache, day] of Object.entries({ Redis: '04-05', Valkey: '05-20', Garnet: '07-01' })) {
      await team.say('cache', cache, 'ana', `2025-${day}`);
    }
    const page = await team.page('decisions?at=2025-04-01');
    await page.getByLabel('Over').selectOption('month');
    await soon(listed(page)).toEqual(['The api cache is Redis.']);
    await page.getByLabel('Over').selectOption('quarter');
    await soon(listed(page)).toHaveLength(2);
    expect(await text(page, '.banner')()).toContain('held at any time from 1 Apr 2025 to 30 Jun 2025, as known today');
  });

  test('the graph around a thing follows a slider for each clock, and marks a fact of a branch', async () => {
    const team = newTeam();
    await team.say('cache', 'Redis', 'ana', '2025-01-10');
    await team.say('cache', 'Valkey', 'dan', '2025-06-09', { validFrom: '2025-03-01' });
    await team.say('queue', 'NATS', 'ana', '2025-07-01', { project: 'web', branch: 'try-nats' });
    const page = await team.page('topic/api');
    const things = async () => (await texts(page, '.node.entity')()).sort();
    await soon(things).toEqual(['NATS', 'Valkey', 'api']);
    expect(await text(page, '.fact-nodes')()).toContain('Only on branch try-nats. The api queue is NATS.');
    // The stops are the day before the first fact, and then each day on which something happened.
    await page.getByLabel('True on').fill('2');
    await soon(things).toEqual(['Valkey', 'api']);
    await page.getByLabel('As known on').fill('2');
    await soon(() => page.url()).toContain('at=2025-03-01&knownAt=2025-03-01');
    await soon(things).toEqual(['Redis', 'api']);
  });

  test('a receiver of notifications is added, tested and removed', async () => {
    const received = [];
    const receiver = createServer((request, response) => response.end(String(received.push(request.url))));
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => receiver.close().closeAllConnections());
    const page = await newTeam().page('admin/notifications');
    await page.getByLabel('Webhook URL').fill(`http://127.0.0.1:${receiver.address().port}/hook`);
    await page.getByLabel('Automatic wins').uncheck();
    await press(page, 'Add receiver');
    await soon(text(page, '.secret')).toMatch(/^whsec_/);
    await page.keyboard.press('Escape');
    await soon(text(page, '.item')).toContain('Disputes, Stale rules');
    await press(page, 'Send a test');
    await soon(() => received).toEqual(['/hook']);
    await press(page, 'Remove');
    await press(page, 'Remove it');
    await page.getByText('Nobody is told yet').waitFor();
  });

  test('copying works without the clipboard API, as over plain http', async () => {
    const page = await newTeam().page('ask', CLIPBOARD);
    await page.evaluate(() => {
      window.clipboard = navigator.clipboard;
      Object.defineProperty(navigator, 'clipboard', { value: undefined });
    });
    await press(page, 'Copy');
    await soon(() => page.evaluate(() => window.clipboard.readText())).toContain('Nothing recorded');
  });

  test("an error has the form's words, and no argument, id or UTC time", async () => {
    const team = newTeam();
    await team.say('cache', 'Redis', 'ana', '2025-03-01');
    const page = await team.page('decisions');
    await press(page, 'End');
    await page.getByLabel('On', { exact: true }).fill('2025-01-01');
    await press(page, 'End it');
    await soon(text(page, '[role=alert]')).toBe(
      'On: This fact starts at 1 Mar 2025, 00:00, so it cannot end at 1 Jan 2025, 00:00. Give a later time, or say that it was never true.',
    );
    await loaded(page);
  });
}
