import { describe, expect, test } from 'vitest';
import { STORES } from '../../support/stores.ts';
import { as, exported, useCuratedTeams } from './support.ts';

const ZED = as('Zedekiah', 'reviewer');

describe.each(STORES)('what curation keeps, on $name', (store) => {
  const newTeam = useCuratedTeams(store);

  /** One person's fact, and everything that can be done with it. */
  async function curated() {
    const team = newTeam();
    const session = { sessionId: 'sess-quokka', project: 'api' };
    const messages = [{ role: 'user', text: 'Always feed the quokka before deploys.' }];
    const [{ id }] = (await team.call('ingest_session', { ...session, messages }, ZED)).facts;
    const other = await team.note('Invoices are PDFs.', { project: 'api' });
    await team.use('recall', { query: 'quokka invoices' }, ZED);
    await team.call('record_told', { ...session, occasion: 'start', at: '2026-01-01T00:00:00Z', ids: [other.id] }, ZED);
    for (const fact of [id, other.id]) {
      await team.call('feedback', { id: fact, useful: true }, ZED);
      await team.call('pin', { id: fact }, ZED);
    }
    const copy = (await team.call('promote', { id }, ZED)).fact;
    await team.call('demote', { id: copy.id, project: 'web' }, ZED);
    await team.note('Invoices are PDFs.', { project: 'web' });
    await team.call('consolidate');
    return { team, id, other };
  }

  test.each([
    ['id', (id) => id, /feed the/],
    ['sessionId', () => 'sess-quokka', /quokka/],
    ['containing', () => 'quokka', /quokka/],
    ['author', () => 'zedekiah', /zedekiah|quokka/i],
  ])('forget by %s reaches the copies and the signals', async (by, value, trace) => {
    const { team, id, other } = await curated();
    const claims = (await exported(team)).records.flatMap(({ fact }) =>
      fact?.text.includes('quokka') ? fact.claim : [],
    );
    expect(claims).toHaveLength(3);
    await team.call('forget', { [by]: value(id), confirm: true });
    const text = JSON.stringify((await exported(team)).records);
    expect(text).not.toMatch(trace);
    for (const claim of claims) expect(text).not.toContain(claim);
    expect(await team.ranking(other.id)).toMatchObject({ pinned: true, useful: by === 'author' ? 0 : 1 });
    expect(await team.text('curation_log')).toMatch(/promote/);
  });

  test('erasing only a moved copy names the facts that keep its words', async () => {
    const { team, id } = await curated();
    const [promoted, demoted] = (await team.call('curation_log')).steps.find(({ action }) => action === 'demote').facts;
    const { erased, repeats } = await team.call('forget', { id: demoted.id });
    expect(erased.facts).toBe(1);
    expect(repeats.sort()).toEqual([id, promoted.id].sort());
    expect((await team.call('forget', { id })).repeats).toEqual([]);
  });

  test('a restored export ranks, briefs, proposes and undoes as the original does', async () => {
    const { team, id } = await curated();
    const copy = newTeam();
    const whole = await exported(team);
    await copy.call('restore', { exportId: 'e', offset: 0, ...whole });
    for (const [name, input] of [['explain', { id }], ['brief'], ['pins'], ['proposals'], ['curation_log']]) {
      expect(await copy.call(name, input), name).toEqual(await team.call(name, input));
    }
    expect(await copy.call('consolidate')).toMatchObject({ linked: 0, proposed: 0 });
    const { steps } = await copy.call('curation_log');
    await copy.call('curation_undo', { id: steps.find(({ action }) => action === 'demote').id });
    expect(await copy.briefed({ project: 'docs' })).toEqual(['Always feed the quokka before deploys.']);

    const older = newTeam();
    const records = whole.records.filter(({ message, fact, verdict, ruling }) => message ?? fact ?? verdict ?? ruling);
    await older.call('restore', { exportId: 'e', offset: 0, header: { ...whole.header, version: 1 }, records });
    expect(await older.periods()).toEqual(await team.periods());
  });
});
