import { describe, expect, test } from 'vitest';
import { project, repository, useMemories } from '../support/repository.ts';
import { STORES } from '../support/stores.ts';

const fn = (...names) => names.map((name) => `export function ${name}() {\n  return '${name} result';\n}\n`).join('');

describe.each(STORES)('facts tied to code on $name', (store) => {
  const newMemory = useMemories(store);
  const staleness = async (memory) =>
    Object.fromEntries((await memory.facts()).map(({ text, stale }) => [text.split(' ')[0], stale]));

  test('anchors follow renames and moves, and go stale with the commit that removes the code', async () => {
    const [memory, repo] = [newMemory(), repository()];
    const money = fn('roundHalfEven', 'toCents', 'formatPrice', 'one', 'two', 'three');
    repo.commit('01-05', 'Start', {
      'src/money.ts': money,
      'src/old.ts': fn('legacyTax'),
      'Rates.kt': 'fun dailyRate() = 1',
    });
    await memory.note('Round totals with `roundHalfEven` in `src/money.ts`.', '2025-01-10');
    await memory.note('Parse prices with toCents.', '2025-01-10');
    await memory.note('Print amounts with `formatPrice` from money.ts.', '2025-01-10');
    await memory.note('Leave src/old.ts alone.', '2025-01-10');
    await memory.note('Convert with `dailyRate`.', '2025-01-10');
    await memory.note('Await `laterHelper`, which is on its way.', '2025-01-10');
    await memory.sync(repo);
    repo.commit('01-20', 'Rename', { 'src/money.ts': null, 'lib/cash.ts': money, 'lib/later.ts': fn('laterHelper') });
    expect((await memory.sync(repo)).code).toMatchObject({ anchored: 1, stale: 0 });
    const cash = `// roundHalfEven was here.\n${fn('toCents', 'one', 'two', 'three')}`;
    const gone = { 'src/old.ts': null, 'lib/later.ts': null, 'Rates.kt': 'fun other() = 2' };
    const commit = repo.commit('03-05', 'Tidy', { 'lib/cash.ts': cash, 'lib/print.ts': fn('formatPrice'), ...gone });
    repo.commit('04-05', 'Go on', { 'lib/cash.ts': `${cash}\n` });
    await memory.sync(repo);
    const at = '2025-03-05T12:00:00.000Z';
    expect(await staleness(memory)).toEqual({
      Round: { commit, at, file: 'lib/cash.ts', symbol: 'roundHalfEven' },
      Leave: { commit, at, file: 'src/old.ts' },
      Convert: { commit, at, file: 'Rates.kt', symbol: 'dailyRate' },
      Await: { commit, at, file: 'lib/later.ts', symbol: 'laterHelper' },
    });
    expect((await memory.facts({ at: '2025-02' })).filter(({ stale }) => stale)).toEqual([]);

    repo.commit('05-05', 'Bring it back', { 'src/old.ts': fn('legacyTax') });
    await memory.sync(repo);
    const { proposals } = await memory.call('proposals');
    expect(proposals.map(({ facts }) => facts.length)).toEqual([3]);
    await memory.call('proposal_settle', { id: proposals[0].id, verdict: 'confirm' });
    await memory.sync(repo, { full: true });
    expect(Object.values(await staleness(memory))).toEqual(Array(6).fill(undefined));
  });

  test('a first sync finds code that went after a fact, asks little, and leaves a fact about the removal', async () => {
    const [memory, repo] = [newMemory(), repository()];
    const names = ['anchor', 'buoy', 'crane', 'dock', 'engine', 'ferry', 'gull'];
    repo.commit(
      '01-05',
      'Start',
      Object.fromEntries(names.map((name) => [`${name}.py`, `def ${name}_size():\n  pass\n`])),
    );
    for (const [day, name] of names.entries()) {
      await memory.note(day % 2 ? `${name}.py matters.` : `${name}_size is slow.`, '2025-01-10');
      repo.commit(`02-1${day}`, 'Remove', { [`${name}.py`]: null });
    }
    await memory.note('We removed anchor.py and `anchor_size`.', '2025-03-01');
    expect((await memory.sync(repo)).code).toEqual({ anchored: 7, stale: 7, asked: 5 });
    expect((await staleness(memory)).We).toBeUndefined();
  });

  test("code that a fact's own branch removes, or whose removal it announces, does not make it stale", async () => {
    const [memory, repo] = [newMemory(), repository()];
    repo.commit('01-05', 'Start', { 'a.ts': fn('oldTotal', 'oldTax', 'oldRate') });
    repo.git('01-10', 'checkout', '-b', 'tidy');
    repo.commit('01-10', 'Tidy', { 'a.ts': fn('oldTax', 'oldRate') });
    await memory.note('Checkout does not call `oldTotal`.', '2025-01-10', { branch: 'tidy' });
    await memory.note('Drop `oldTax` this week.', '2025-02-10');
    await memory.note('Use `oldRate` instead of constants.', '2025-01-10');
    expect((await memory.sync(repo)).code.anchored).toBe(3);
    repo.git('02-01', 'checkout', 'main');
    repo.git('02-01', 'merge', '--no-ff', 'tidy');
    repo.commit('02-12', 'Empty it', { 'a.ts': '' });
    await memory.sync(repo);
    expect(await staleness(memory)).toEqual({ Use: expect.objectContaining({ symbol: 'oldRate' }) });
  });

  test('a reworded rule is tied to the code that its new words name', async () => {
    const [memory, repo] = [newMemory(), repository()];
    const rule = (more) => ({ 'AGENTS.md': `- Round totals once, at the very end${more}.\n` });
    repo.commit('01-05', 'Start', { ...rule(' (see old.ts)'), 'old.ts': fn('one'), 'new.py': 'two = 2' });
    await memory.sync(repo);
    repo.commit('02-05', 'Trim', { ...rule(''), 'old.ts': null });
    await memory.sync(repo);
    expect(await staleness(memory)).toEqual({ Round: undefined });
    repo.commit('03-05', 'Explain', rule(' (see new.py)'));
    await memory.sync(repo);
    repo.commit('04-05', 'Remove', { 'new.py': null });
    await memory.sync(repo);
    expect(await memory.facts()).toMatchObject([{ validFrom: '2025-01-05T12:00:00.000Z', stale: { file: 'new.py' } }]);
  });

  async function shop() {
    const [memory, repo] = [newMemory(), repository()];
    const cart = `import { toCents } from './money.js';\n${fn('addItem', 'dropItem')}`;
    repo.commit('01-05', 'Start', {
      'src/basket.ts': cart,
      'src/money.ts': fn('toCents'),
      'schema.sql': 'a',
      'other.ts': fn('farAway'),
    });
    repo.commit('02-05', 'Cap the basket\n\nHuge ones timed out.', { 'src/basket.ts': `${cart}\n`, 'schema.sql': 'b' });
    repo.commit('03-05', 'Rename', { 'src/basket.ts': null, 'src/cart.ts': `${cart}\n` });
    const facts = [];
    for (const text of [
      '`addItem` is not idempotent.',
      'toCents refuses floats.',
      'schema.sql is generated.',
      'farAway is slow.',
    ]) {
      facts.push(await memory.note(text, '2025-01-10'));
    }
    await memory.sync(repo);
    return { memory, repo, facts };
  }

  test("a file's context has its facts, its changes under any name, and its neighbours' facts", async () => {
    const { memory, facts } = await shop();
    const context = await memory.call('file_context', { path: '/home/ines/shop/src/cart.ts' });
    expect(context).toMatchObject({
      path: 'src/cart.ts',
      facts: [{ id: facts[0].id }],
      related: [
        { path: 'schema.sql', relation: 'changes with', facts: [{ id: facts[2].id }] },
        { path: 'src/money.ts', relation: 'imports', facts: [{ id: facts[1].id }] },
      ],
    });
    expect(context.changes.map(({ text }) => text.slice(8))).toEqual([
      'Rename',
      'Cap the basket\n\nHuge ones timed out.',
      'Start',
    ]);
    expect(await memory.text('file_context', { path: 'nope.ts' })).toMatch(/^Nothing is known/);
  });

  test('tokens, erasure and export cover anchors, files and commits', async () => {
    const { memory, repo, facts } = await shop();
    const outsider = { role: 'writer', projects: ['other'] };
    const place = { project, repository: project };
    for (const name of ['sync_state', 'sync_mark', 'code_names', 'code_anchors', 'code_update']) {
      await expect(memory.call(name, place, outsider)).rejects.toThrow(/not for/);
    }
    await expect(memory.call('ingest_threads', { project, posts: [] }, outsider)).rejects.toThrow(/not for/);
    expect(await memory.call('file_context', { path: 'src/cart.ts' }, outsider)).toMatchObject({
      facts: [],
      changes: [],
      related: [],
    });
    const forged = [{ id: facts[0].id, anchors: [{ file: 'x', gone: { commit: 'abc', at: 1 } }] }];
    expect(
      await memory.call('code_update', { project: 'other', repository: project, facts: forged }, outsider),
    ).toMatchObject({ stale: 0 });

    const exported = async () => JSON.stringify(await memory.call('export'));
    expect(await exported()).toMatch(/"symbol":"toCents".*|"formerPaths":\["src\/basket.ts"\]/);
    for (const containing of ['toCents', 'timed out', 'money.ts'])
      await memory.call('forget', { containing, confirm: true });
    expect(await exported()).not.toMatch(/toCents|timed out|money\.ts/);
    expect(await memory.sync(repo, { full: true })).toMatchObject({ messages: 0 });
  });

  test('a restored export has the anchors, stale marks and threads, and the next sync adds nothing twice', async () => {
    const [{ memory, repo }, copy] = [await shop(), newMemory()];
    repo.commit('04-05', 'Drop the far one', { 'other.ts': null, 'AGENTS.md': '- Indent with tabs.\n' });
    await memory.sync(repo);
    const { header, records } = await memory.call('export');
    await copy.call('restore', { exportId: 'one', header, offset: 0, records: JSON.parse(JSON.stringify(records)) });
    const seen = async (one) => [
      await staleness(one),
      await one.call('file_context', { path: 'src/cart.ts' }),
      (await one.call('proposals')).proposals.map(({ id }) => id),
    ];
    const before = await seen(memory);
    expect(before[0].farAway).toMatchObject({ symbol: 'farAway' });
    expect(await seen(copy)).toEqual(before);
    expect(await copy.sync(repo)).toMatchObject({ commits: 0 });
    expect(await copy.sync(repo, { full: true })).toMatchObject({
      messages: 0,
      facts: 0,
      ended: 0,
      code: { stale: 0 },
    });
    expect(await seen(copy)).toEqual(before);
  });

  test('erasing a person takes what they wrote under any joined name, and a sync does not bring it back', async () => {
    const [memory, repo] = [newMemory(), repository()];
    const posts = [
      { thread: 'jira:SHOP-1', id: 'opening', text: 'Exports are slow.', at: '2025-01-02', author: 'okhan' },
    ];
    await memory.call('ingest_threads', { project, posts });
    for (const alias of ['okhan', 'omar-k']) await memory.call('alias_add', { alias, name: 'Omar Khan' });
    repo.commit('01-05', 'Prefer tabs', { 'AGENTS.md': '- Indent with tabs.\n' }, 'omar-k');
    repo.commit('01-06', 'Add a readme', { readme: 'x' });
    await memory.sync(repo);
    await memory.call('forget', { author: 'omar-k', confirm: true });
    await memory.sync(repo, { full: true });
    const exported = JSON.stringify(await memory.call('export'));
    expect(exported).not.toMatch(/omar|khan|tabs|Exports/i);
    expect(exported).toContain('Add a readme');
  });

  test("a file's context is that of the caller's branch", async () => {
    const { memory } = await shop();
    const limit = (object, branch) => ({ subject: 'cart', predicate: 'limit', object, exclusive: true, branch });
    await memory.note('src/cart.ts holds 50 items.', '2025-04-01', limit('50'));
    await memory.note('src/cart.ts holds 90 items.', undefined, limit('90', 'big'));
    const limits = async (branch) =>
      (await memory.call('file_context', { path: 'src/cart.ts', project, branch })).facts.flatMap(
        ({ object }) => object ?? [],
      );
    expect([await limits('big'), await limits()]).toEqual([['90'], ['90', '50']]);
  });
});
