import { describe, expect, test } from 'vitest';
import { LAZY, PROPOSAL, read, recordsIn, replyTo, talk } from '../../support/reader.ts';
import { STORES } from '../../support/stores.ts';
import { useTeams } from '../../support/team.ts';

describe.each(STORES)('reading tasks on $name', (store) => {
  const newTeam = useTeams(store);
  const next = async (team, caller, input) => (await team.call('reading_next', input, caller)).task;
  const writer = (user, more) => ({ user, role: 'writer', ...more });

  test('hold sessions oldest first, without narration or tool calls, and with plans whole', async () => {
    const team = newTeam();
    await talk(team, 'late', '2025-03-10', PROPOSAL);
    const plan = `Approved plan:\n${'Keep the originals in cold storage. '.repeat(300)}`.trim();
    const messages = [
      ['user', 'why are uploads slow?'],
      ['assistant', 'Let me look at the handler.'],
      ['tool', 'Read src/upload.ts'],
      ['assistant', plan],
      ['assistant', `It is the resizing. ${'More detail. '.repeat(200)}That is all.`],
    ].map(([role, text]) => ({ role, text, at: '2025-02-01' }));
    await team.call('ingest_session', { sessionId: 'early', messages });
    expect(await team.call('reading_status')).toMatchObject({ sessions: 2, turns: 6, tasks: 1 });
    const turns = recordsIn((await next(team)).prompt).filter(({ turn }) => turn);
    expect(turns).toMatchObject([
      { person: 'why are uploads slow?' },
      { 'approved plan': plan },
      { agent: expect.stringMatching(/^It is the resizing.*\[…\].*That is all\.$/) },
      { agent: PROPOSAL[1] },
      { person: 'the second' },
    ]);
  });

  test('bring earlier turns along, so that a later "yes" has its proposal', async () => {
    const team = newTeam();
    await talk(team, 's', '2025-03-10', PROPOSAL.slice(0, 2));
    await read(team);
    await talk(team, 's', '2025-03-10', PROPOSAL);
    expect(recordsIn((await next(team)).prompt)).toMatchObject([
      { summary: { title: 'Uploads' } },
      { earlier: true },
      {},
    ]);
    await expect(read(team, [{ ...LAZY, decided: undefined }])).rejects.toThrow(/only on earlier turns/);
    expect((await read(team, [LAZY])).facts).toMatchObject([{ text: LAZY.text }]);
    expect(await next(team)).toBeUndefined();
  });

  test('are bounded however much is stored, and cover every turn once', async () => {
    const team = newTeam();
    const facts = Array.from({ length: 60 }, (_, n) => ({
      text: `Export ${n} is written to bucket b${n}.`,
      section: 0,
    }));
    for (const { text } of facts) await team.call('remember', { text, learnedAt: '2025-01-01' });
    const turns = Array.from(
      { length: 30 },
      (_, n) => `Turn ${n} on the export and its bucket. ${'Words. '.repeat(50)}`,
    );
    await talk(team, 's', '2025-03-10', turns);
    const seen = [];
    for (; ; await read(team)) {
      const task = await next(team, {}, { size: 4000 });
      if (!task) break;
      const records = recordsIn(task.prompt);
      expect(records.filter(({ id }) => id).length).toBeGreaterThan(3);
      expect(JSON.stringify(records).length).toBeLessThan(6000);
      seen.push(...records.filter(({ turn, earlier }) => turn && !earlier).map((one) => one.person ?? one.agent));
    }
    expect(seen).toEqual(turns.map((text) => text.trim()));
  });

  test('survive a restart, go to another reader when their lease ends, and end once', async () => {
    const team = newTeam();
    await talk(team, 's', '2025-03-10', PROPOSAL);
    const first = await next(team);
    await team.reopen();
    expect((await next(team)).id).toBe(first.id);
    const other = { user: 'dan' };
    expect(await team.call('reading_next', {}, other)).toMatchObject({ busyUntil: expect.any(String) });
    team.clock.now += 21 * 60_000;
    const second = await next(team, other);
    const reply = JSON.stringify(replyTo(first.prompt, LAZY));
    await expect(team.call('reading_submit', { id: first.id, reply })).rejects.toThrow(/hold no task/);
    await expect(team.call('reading_submit', { id: second.id, reply })).rejects.toThrow(/hold no task/);
    const racing = [1, 2].map(() => team.call('reading_submit', { id: second.id, reply }, other));
    expect((await Promise.allSettled(racing)).map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect(await team.facts()).toHaveLength(1);
  });

  test('are given to one of two readers who ask at once', async () => {
    const team = newTeam();
    await talk(team, 's', '2025-03-10', PROPOSAL);
    expect((await Promise.all(['ana', 'dan'].map((user) => next(team, { user })))).filter(Boolean)).toHaveLength(1);
  });

  test("hold a writer's own sessions, and no personal fact or one of another project", async () => {
    const team = newTeam();
    await team.call('remember', { text: 'I like thumbnails on first view.', personal: true }, writer('ana'));
    await team.call('remember', { text: 'Blog thumbnails are rendered at night.', project: 'blog' });
    await team.call('remember', { text: 'Thumbnails are rendered on upload.', project: 'shop' });
    await talk(team, 'dans', '2025-03-01', ['a word of my own'], { project: 'shop', caller: writer('dan') });
    await talk(team, 'anas', '2025-03-10', PROPOSAL, { project: 'shop', caller: writer('ana') });
    expect(await next(team, writer('ana', { projects: ['blog'] }))).toBeUndefined();
    const task = await next(team, writer('ana'));
    expect(task.prompt).toContain('rendered on upload');
    expect(task.prompt).not.toMatch(/I like|at night|my own/);
    expect(await next(team, writer('ana', { projects: ['blog'] }))).toBeUndefined();
    expect(await team.call('reading_status', {}, writer('ana'))).toMatchObject({ sessions: 2, readable: 1 });
    await read(team, [], writer('ana'));
    expect((await next(team)).prompt).toContain('my own');
  });

  test('are withdrawn by an erasure, which also takes the summary', async () => {
    const team = newTeam();
    await talk(team, 'a', '2025-03-01', ['the code word is heron', 'Noted.']);
    await read(team);
    await talk(team, 'b', '2025-03-10', ['heron again']);
    const task = await next(team);
    await team.call('forget', { containing: 'heron', confirm: true });
    const reply = JSON.stringify(replyTo(task.prompt));
    await expect(team.call('reading_submit', { id: task.id, reply })).rejects.toThrow(/withdrawn by an erasure/);
    expect(await next(team)).toBeUndefined();
    expect(await team.call('reading_status')).toMatchObject({ sessions: 0 });
    expect(JSON.stringify(await team.call('export'))).not.toContain('Talked it over');
  });

  test('are not made again for what an export had read', async () => {
    const [team, copy] = [newTeam(), newTeam()];
    await talk(team, 'a', '2025-03-01', PROPOSAL);
    await read(team, [LAZY]);
    await talk(team, 'b', '2025-03-10', ['still to be read']);
    const { header, records } = await team.call('export');
    await copy.call('restore', { exportId: 'x', header, offset: 0, records });
    expect(await copy.facts()).toEqual(await team.facts());
    expect(recordsIn((await next(copy)).prompt).filter(({ turn }) => turn)).toMatchObject([
      { person: 'still to be read' },
    ]);
  });
});
