import { describe, expect, test } from 'vitest';
import { STORES } from '../../support/stores.ts';
import { as, useCuratedTeams } from './support.ts';

const [API, WEB] = [{ project: 'api' }, { project: 'web' }];
const REVIEWER = as('rae', 'reviewer');

describe.each(STORES)("a reviewer's steps, on $name", (store) => {
  const newTeam = useCuratedTeams(store);
  const undo = (team, { step }) => team.call('curation_undo', { id: step }, REVIEWER);

  test('a pin is in any brief of its scope, however faded, for as long as it holds', async () => {
    const team = newTeam();
    const note = await team.note('The parser trips on emoji.', { ...API, basis: 'inferred', learnedAt: '2020' });
    await team.note('Never edit the lockfile.', { kind: 'rule' });
    const pinned = await team.call('pin', { id: note.id }, REVIEWER);
    expect((await team.call('pin', { id: note.id })).step).toBeUndefined();
    expect(await team.briefed({ ...API, maxTokens: 50 })).toEqual([note.text]);
    expect(await team.text('brief')).toMatch(/Pinned:\n- .*emoji/);
    expect((await team.call('inject', { sessionId: 's', ...API, prompt: 'emoji parser' })).ids).toEqual([note.id]);
    expect(await team.briefed(WEB)).not.toContain(note.text);
    expect((await team.call('pins', {}, as('bo', 'reader', { projects: ['web'] }))).facts).toEqual([]);

    await undo(team, pinned);
    expect(await team.briefed(API)).not.toContain(note.text);
    await expect(undo(team, pinned)).rejects.toThrow(/already undone/);
    await team.call('pin', { id: note.id });
    await undo(team, await team.call('pin', { id: note.id, pinned: false }));
    expect((await team.call('pins')).facts).toMatchObject([{ id: note.id }]);
    await team.call('retire', { id: note.id, how: 'ended' });
    expect(await team.briefed(API)).not.toContain(note.text);
  });

  test("a scope's pins have a limit", async () => {
    const team = newTeam();
    const pin = async (word, more) => team.call('pin', { id: (await team.note(`${word} `.repeat(190), more)).id });
    for (const word of ['oaks', 'elms']) await pin(word);
    await expect(pin('firs')).rejects.toThrow(/2800 bytes.*Unpin another/);
    await pin('firs', API);
  });

  test("promotion starts now, spares a project's exception, is briefed once and can be undone", async () => {
    const team = newTeam();
    const valkey = await team.cacheIs('Valkey', '2025-03-01', { ...API, text: 'We moved the api cache to Valkey.' });
    await team.cacheIs('Redis', '2025-01-01', { ...WEB, author: 'bo' });
    const elsewhere = (more) => team.periods({ project: 'docs', ...more });
    const promoted = await team.call('promote', { id: valkey.id }, REVIEWER);
    expect(promoted.fact).toMatchObject({ authors: ['ana'], object: 'Valkey', project: undefined });
    expect(await elsewhere()).toEqual(['Valkey 2026-01-01..']);
    expect(await team.periods(WEB)).toEqual(['Redis 2025-01-01..']);
    expect(await team.edges()).toEqual([]);
    expect(await team.call('brief', API)).toMatchObject({ facts: [{ id: promoted.fact.id }], omitted: 0 });
    await expect(team.call('promote', { id: valkey.id })).rejects.toThrow(/already holds/);

    team.pass(2);
    await undo(team, promoted);
    expect(await elsewhere()).toEqual([]);
    expect(await elsewhere({ knownAt: '2026-01-02' })).toEqual(['Valkey 2026-01-01..']);
    await team.call('promote', { id: valkey.id });
    expect(await elsewhere()).toEqual(['Valkey 2026-01-03..']);
  });

  test('demotion ends the wider fact now, and its undoing keeps an end that was set before', async () => {
    const team = newTeam();
    const { id } = await team.cacheIs('Redis', '2025-01-01');
    await team.call('retire', { id, how: 'ended', at: '2027-01-01' });
    const demoted = await team.call('demote', { id, ...API }, REVIEWER);
    expect(await team.periods(WEB)).toEqual(['Redis 2025-01-01..2026-01-01']);
    expect(await team.periods(API)).toEqual(['Redis 2025-01-01..2026-01-01', 'Redis 2026-01-01..2027-01-01']);
    await undo(team, demoted);
    expect(await team.periods(API)).toEqual(['Redis 2025-01-01..2027-01-01']);
  });

  test('a fact goes from personal to a project and back', async () => {
    const team = newTeam();
    const own = await team.note('Always use vim.', { personal: true }, REVIEWER);
    const { fact } = await team.call('promote', { id: own.id, ...API }, REVIEWER);
    expect(await team.briefed(API, as('bo'))).toEqual([own.text]);
    expect((await team.ranking(fact.id, as('bo'))).linked).toEqual([]);
    expect((await team.call('curation_log', {}, as('bo', 'reviewer'))).steps).toEqual([]);
    await expect(team.call('demote', { id: fact.id, personal: true }, as('bo', 'reviewer'))).rejects.toThrow(
      /role admin/,
    );
    await team.call('demote', { id: fact.id, personal: true }, REVIEWER);
    expect(await team.briefed(API, as('bo'))).toEqual([]);
    expect(await team.briefed(API, REVIEWER)).toEqual([own.text]);
  });

  test('what cannot be done is refused with the reason, and leaves no step', async () => {
    const team = newTeam();
    const ended = await team.cacheIs('Redis', '2025-01-01', API);
    const disputed = await team.cacheIs('Valkey', '2025-02-01', API);
    await team.cacheIs('Dragonfly', '2025-03-01', { ...API, author: 'bo' });
    const wide = await team.note('Never edit the lockfile.');
    const local = await team.note('Invoices are PDFs.', API);
    const [unsure] = (await team.say('I think we store prices in cents.', '2025-03-01', API)).facts;
    const limited = as('lu', 'reviewer', { projects: ['api'] });
    for (const [name, input, error, caller] of [
      ['pin', { id: ended.id }, /no longer holds/],
      ['pin', { id: unsure.id }, /unsure/],
      ['pin', { id: wide.id }, /role reviewer/, as('bo')],
      ['pin', { id: wide.id }, /whole dataset/, limited],
      ['feedback', { id: wide.id, useful: false }, /whole dataset/, limited],
      ['promote', { id: ended.id }, /does not hold now/],
      ['promote', { id: unsure.id }, /unsure/],
      ['promote', { id: disputed.id }, /disputed/],
      ['promote', { id: wide.id }, /no wider/],
      ['promote', { id: local.id, ...WEB }, /no wider/],
      ['promote', { id: local.id }, /whole dataset/, limited],
      ['demote', { id: wide.id }, /either project or personal/],
      ['demote', { id: local.id, ...WEB }, /no narrower/],
      ['demote', { id: wide.id, ...API }, /whole dataset/, limited],
      ['proposal_settle', { id: 'p_none', verdict: 'confirm' }, /no open proposal/],
      ['curation_undo', { id: 'a_none' }, /no step/],
    ]) {
      await expect(team.call(name, input, caller), name).rejects.toThrow(error);
    }
    expect((await team.call('curation_log')).steps).toEqual([]);
  });
});
