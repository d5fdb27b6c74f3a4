import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { NO_BROWSER, soon, useBrowser, violations, visit } from './browser.ts';

const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const demo = {};

async function call(tool, input = {}) {
  const request = { method: 'POST', headers: { 'x-hitherto-browsing': '1' }, body: JSON.stringify(input) };
  return (await fetch(`${demo.url}api/v1/${tool}`, request)).json();
}

beforeAll(async () => {
  demo.folder = scratch();
  const env = { HOME: demo.folder, TMPDIR: demo.folder };
  demo.child = spawn(process.execPath, [BIN, 'demo', '--port', '0'], { cwd: demo.folder, env });
  const [output] = await once(demo.child.stdout, 'data');
  demo.url = /http\S+/.exec(output)[0];
});
afterAll(() => demo.child.kill('SIGKILL'));

test('the demo has disputes of every kind, most recalled first', async () => {
  const { questions } = await call('inbox');
  expect(questions.length).toBeGreaterThanOrEqual(5);
  expect(questions[0].recalls).toBeGreaterThan(questions.at(-1).recalls);
  expect(questions.some(({ sideCount }) => sideCount > 2)).toBe(true);
  expect(questions.some(({ sides }) => sides.some(({ basis }) => basis === 'inferred'))).toBe(true);
  expect((await call('question', { id: questions[0].id })).sides.map(({ context }) => context.length)).toEqual([3, 3]);
});

describe.skipIf(NO_BROWSER)('in a browser', () => {
  const open = useBrowser();

  /** Every view and tab, with what shows that it is filled. */
  async function views() {
    const { facts } = await call('recall', { subject: 'checkout' });
    const { sessions } = await call('sessions', { project: 'checkout' });
    return {
      inbox: '.side .source',
      'inbox?tab=wins': '.side',
      'inbox?tab=unsure': '.side .source',
      'inbox?tab=stale': '.review .item',
      'inbox?tab=promote': '.review .item',
      decisions: '.item',
      'decisions?knownAt=last+month': '.banner.past ~ .await .item',
      [`topic/${facts.find(({ object }) => object === 'Valkey').id}`]:
        '.page:has(.bar.late):has(.plot rect) .node.entity',
      changes: '.change.started',
      sessions: '.item',
      [`sessions/${sessions.find((session) => session.project).id}`]: '.page:has(.made) .stack > :last-child .item',
      ask: '.reply',
      admin: '.reply',
      'admin/tokens': 'form',
      'admin/datasets': 'td',
      'admin/notifications': 'form',
      'admin/reading': '.figures',
      'admin/jobs': '.item .badge',
      'admin/aliases': 'td',
      'admin/curation': '.item button',
      'admin/audit': 'td',
      'admin/erase': 'form',
    };
  }

  test('every view is filled, says that it is invented, passes axe in both themes and fits a phone', async () => {
    const page = await open(demo.url);
    const problems = [];
    for (const [path, filled] of Object.entries(await views())) {
      await page.setViewportSize({ width: 1280, height: 800 });
      await page.emulateMedia({ colorScheme: 'light' });
      await visit(page, `main/${path}`);
      const found = await violations(page);
      if ((await page.locator(filled).count()) === 0) found.push('is not filled');
      await page.emulateMedia({ colorScheme: 'dark' });
      found.push(...(await violations(page, { runOnly: ['color-contrast', 'link-in-text-block'] })));
      await page.setViewportSize({ width: 360, height: 740 });
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push('is too wide');
      if (!(await page.getByText('are invented').isVisible())) found.push('is not labelled');
      problems.push(...found.map((problem) => `${path}: ${problem}`));
    }
    expect(problems).toEqual([]);
  });

  test.each([
    ['unsure', 'y'],
    ['unsure', 'x'],
    ['stale', 'y'],
    ['stale', 'x'],
    ['promote', 'y'],
  ])('in the tab %s, the key %s answers and u takes it back', async (tab, key) => {
    const page = await open(`${demo.url}#/main/inbox?tab=${tab}`);
    const items = () => page.locator('.queue-title').allInnerTexts();
    const before = await items();
    await page.keyboard.press(key);
    await soon(items).not.toContain(before[0]);
    await page.keyboard.press('u');
    await soon(items).toEqual(before);
  });

  test('a reviewer pins and promotes a fact, and looking at it counts as no use', async () => {
    const [{ id }] = (await call('recall', { query: 'prices integer cents' })).facts;
    const ranking = async () => (await call('explain', { id })).ranking;
    const { uses } = await ranking();
    const page = await open(`${demo.url}#/main/topic/${id}`);
    // A write records whatever use is waiting.
    await page.getByRole('button', { name: 'Pin' }).click();
    await page.getByRole('button', { name: 'Unpin' }).waitFor();
    expect(await ranking()).toMatchObject({ pinned: true, uses });
    await page.getByRole('button', { name: 'Promote' }).click();
    await page.getByRole('button', { name: 'Make it team-wide' }).click();
    await soon(() => page.locator('.standing').innerText()).toContain('Team-wide');
  });
});

test('stopping it leaves nothing behind', async () => {
  expect(readdirSync(demo.folder)).toEqual([expect.stringMatching(/^hitherto-demo-/)]);
  demo.child.kill('SIGINT');
  expect(await once(demo.child, 'close')).toEqual([0, null]);
  expect(readdirSync(demo.folder)).toEqual([]);
});
