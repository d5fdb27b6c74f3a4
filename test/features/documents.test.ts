import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const [NPM, PNPM, TABS] = ['Install packages with npm.', 'Install packages with pnpm.', 'Indent with tabs.'];

describe.each(STORES)('documents on $name', (store) => {
  const newTeam = useTeams(store);
  function library() {
    const team = newTeam();
    const send = (texts, more, caller) => {
      const facts = texts.map((text, section) => ({ text, section, kind: 'rule' }));
      return team.call('ingest_document', { path: 'CLAUDE.md', sections: texts, facts, ...more }, caller);
    };
    return { ...team, send };
  }
  const replay = async (send, versions) => {
    for (const [at, texts] of Object.entries(versions)) await send(texts, { at, savedAt: '2025-12', historic: true });
  };

  test('rules appear, change, go and come back, and a replay adds nothing', async () => {
    const { send, periods, edges, call } = library();
    const history = { '2025-01': [NPM, TABS], '2025-03': [PNPM], '2025-05': [TABS, NPM] };
    await replay(send, history);
    const log = await call('audit');
    await replay(send, history);
    expect(await call('audit')).toEqual(log);
    expect(await periods()).toEqual([
      `${TABS} 2025-01-01..2025-03-01`,
      `${NPM} 2025-01-01..2025-03-01`,
      `${PNPM} 2025-03-01..2025-05-01`,
      `${TABS} 2025-05-01..`,
      `${NPM} 2025-05-01..`,
    ]);
    expect(await periods({ knownAt: '2025-02' })).toEqual([`${TABS} 2025-01-01..`, `${NPM} 2025-01-01..`]);
    expect((await edges()).map(({ status }) => status)).toEqual(['superseded', 'superseded']);
  });

  test('a better reading of the same text is no change, and a misreading never held', async () => {
    const { call, periods, edges, facts } = library();
    const sections = ['Use a queue.', 'Rejected: polling.'];
    const read = (texts, more) =>
      call('ingest_document', {
        path: 'a.md',
        at: '2025-06',
        sections,
        facts: texts.map((text) => ({ text, section: 0, kind: more?.date ? 'decision' : 'rule' })),
        ...more,
      });
    await read(['Jobs: Poll the table.'], { date: '2025-02' });
    await read(['Jobs: Use a queue.'], { date: '2025-02' });
    expect(await periods()).toEqual(['Jobs: Use a queue. 2025-02-01..']);
    expect(await edges()).toEqual([]);

    await read(['Wiped nightly.', 'Add dark mode.'], { path: 'CLAUDE.md' });
    await read(['Staging: Wiped nightly.'], { path: 'CLAUDE.md' });
    expect((await facts({ after: '1990' })).map(({ text }) => text).sort()).toEqual([
      'Jobs: Use a queue.',
      'Staging: Wiped nightly.',
    ]);
    expect(await read(['Staging: Wiped nightly.'], { path: 'CLAUDE.md' })).toMatchObject({ facts: [], ended: [] });
  });

  test('history can follow a plain import, and an old copy changes nothing', async () => {
    const { send, periods } = library();
    await send([PNPM], { at: '2025-03' });
    expect(await send([TABS], { at: '2025-02' })).toMatchObject({ outdated: true, facts: [] });
    await replay(send, { '2025-01': [NPM], '2025-03': [PNPM] });
    expect(await periods()).toEqual([`${NPM} 2025-01-01..2025-03-01`, `${PNPM} 2025-03-01..`]);
    await send([NPM], { at: '2025-01', savedAt: '2025-06' });
    expect(await periods({ after: '2025-06' })).toEqual([`${NPM} 2025-06-01..`]);
  });

  test('rules of one file all hold, while other files and people can disagree with them', async () => {
    const { send, facts, edges, call } = library();
    const [jest, vitest] = ['We use Jest for unit tests.', 'We use Vitest for unit tests.'];
    await send([jest], { at: '2025-01' });
    await send([jest, vitest], { at: '2025-02' });
    expect([(await facts()).length, await edges()]).toEqual([2, []]);

    await send(['The api listens on port 8080.'], { at: '2025-03', path: 'a.md' });
    await send(['The api listens on port 9090.'], { at: '2025-04', path: 'b.md', historic: true });
    expect((await edges()).map(({ status }) => status)).toEqual(['open']);

    await call('remember', { text: 'The worker runs on Node 18.', learnedAt: '2025-05', author: 'zoe' });
    await send(['The worker runs on Node 20.'], { at: '2025-06', path: 'c.md' });
    expect(await edges('open')).toHaveLength(2);
  });

  test("a project's rule overrides the whole dataset's there", async () => {
    const { send, facts } = library();
    await send(['The api listens on port 8080.'], { at: '2025-01' });
    await send(['The api listens on port 9090.'], { at: '2025-02', project: 'a' });
    expect(await facts({ project: 'a' })).toMatchObject([{ text: expect.stringMatching(/9090/) }]);
  });

  test('dropping a rule leaves what a person said, and no import undoes a ruling', async () => {
    const { send, call, periods } = library();
    const { facts } = await send([TABS, NPM], { at: '2025-01' });
    await call('remember', { text: TABS, learnedAt: '2025-02' });
    await call('retire', { id: facts[1], how: 'ended', at: '2025-04' });
    await send([NPM], { at: '2025-06' });
    expect(await periods()).toEqual([`${TABS} 2025-01-01..`, `${NPM} 2025-01-01..2025-04-01`]);
  });

  test('a successor that is stored already takes over, and a reviewer can undo that', async () => {
    const { send, call, periods, edges } = library();
    const successor = { path: '2.md', date: '2024-06-01' };
    await send([TABS], successor);
    await send([NPM], { path: '1.md', date: '2023-01-01', end: { bySuccessor: true } });
    await send([TABS], { ...successor, replaces: ['1.md'] });
    await send([PNPM], { path: '1.md', date: '2023-01-01', end: { at: '2024-06-01' } });
    expect(await periods()).toEqual([`${NPM} 2023-01-01..2024-06-01`, `${TABS} 2024-06-01..`]);
    await call('resolve', { id: (await edges('superseded'))[0].id, verdict: 'both' });
    expect(await send([TABS], { ...successor, replaces: ['1.md'] })).toMatchObject({ facts: [] });
    expect(await periods()).toEqual([`${NPM} 2023-01-01..`, `${TABS} 2024-06-01..`]);
  });

  test('what was erased stays out, even from an edited section', async () => {
    const { send, call } = library();
    const { facts } = await send([TABS, NPM], { at: '2025-01' });
    await call('forget', { id: facts[0], confirm: true });
    expect(await send([TABS, NPM], { at: '2025-01' })).toMatchObject({ messages: 0, facts: [], ended: [] });
    const edited = [TABS, 'Name buoys by number.'];
    const more = { at: '2025-02', sections: [edited.join('\n')], facts: edited.map((text) => ({ text, section: 0 })) };
    expect((await send([], more)).facts).toHaveLength(1);
    expect(await call('recall', { query: 'tabs', after: '1990' })).toMatchObject({ facts: [], messages: [] });
  });

  test('an empty list of facts ends them all, and a missing list ends none', async () => {
    const { send, periods } = library();
    await send([TABS], { at: '2025-01' });
    await send([], { at: '2025-02', facts: undefined });
    await send([], { at: '2025-03', sections: ['@AGENTS.md'] });
    expect(await periods()).toEqual([`${TABS} 2025-01-01..2025-03-01`]);
  });

  test.each([
    ['listed', { parts: ['2'] }],
    ['numbered by the first release', {}],
  ])('a part that is gone ends, when it was %s', async (_, first) => {
    const { send, periods } = library();
    await send([TABS], { at: '2025-01', ...first });
    await send([NPM], { at: '2025-01', path: 'CLAUDE.md#2' });
    await send([TABS], { at: '2025-03', parts: [] });
    expect(await periods()).toEqual([`${TABS} 2025-01-01..`, `${NPM} 2025-01-01..2025-03-01`]);
  });

  const LONG = 'Wrap every database call in a transaction helper';
  test.each([
    [['Style', TABS], ['Formatting', TABS], true],
    [['For *.ts', TABS], ['For *.ts, *.tsx > Style', TABS], true],
    [['Style', TABS], [undefined, TABS], true],
    [['Data', `${LONG}.`], ['Storage', `${LONG}, please.`], true],
    [['Do', 'Mock the database.'], ["Don't", 'Mock the database.'], false],
    [['Style', 'Keep files under 400 lines.'], ['Style', 'Keep files under 500 lines.'], false],
    [['Data', `${LONG}.`], ['Data', `Never ${LONG.toLowerCase()}.`], false],
    [['Data', `${LONG}.`], ['Data', `${LONG.replace('transaction', 'retry')}.`], false],
    [['Tools', NPM], ['Tools', PNPM], false],
  ])('from %j to %j, the rule is the same: %s', async (before, after, isSame) => {
    const { send, periods, facts, call } = library();
    const [old, now] = [before, after].map(([context, body]) => ({
      text: context ? `${context}: ${body}` : body,
      context,
      section: 0,
    }));
    await send([old.text], { at: '2025-01', facts: [old], historic: true });
    await send([now.text], { at: '2025-03', facts: [now], historic: true, dropped: [old.text] });
    expect(await facts({ at: '2025-02' })).toMatchObject([{ text: old.text }]);
    expect(await facts()).toMatchObject([
      { text: now.text, validFrom: expect.stringMatching(isSame ? /-01-/ : /-03-/) },
    ]);
    expect((await call('changes', { after: '2025-02' })).changes.length > 0).toBe(!isSame);
    await send([], { at: '2025-05' });
    expect((await periods()).at(-1)).toMatch(/2025-05-01$/);
  });

  test('a renamed file keeps its rules, and a commit that lists only its changes leaves the rest', async () => {
    const { send, periods } = library();
    await send([TABS, NPM], { at: '2025-01', historic: true });
    await send([TABS, NPM], { at: '2025-02', historic: true, path: 'AGENTS.md', renamedFrom: 'CLAUDE.md' });
    await send([], { at: '2025-03', historic: true, path: 'AGENTS.md', dropped: [NPM] });
    expect(await periods()).toEqual([`${TABS} 2025-01-01..`, `${NPM} 2025-01-01..2025-03-01`]);
  });

  test('a token writes only in its projects, and a fact needs its section', async () => {
    const { send, facts } = library();
    const caller = { role: 'writer', projects: ['a'] };
    await send([TABS], { project: 'b' });
    await expect(send([], { project: 'b' }, caller)).rejects.toThrow(/not for "b"/);
    await send([], { repository: 'b' }, caller);
    await expect(send([NPM], { sections: [] })).rejects.toThrow(/facts\[0\]\.section/);
    expect(await facts()).toMatchObject([{ text: TABS, project: 'b', confidence: 1 }]);
  });
});
