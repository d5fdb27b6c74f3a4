import { describe, expect, test } from 'vitest';
import { jsonSchemaOf } from '../../src/core/call/json-schema.ts';
import { OPERATIONS } from '../../src/service/registry.ts';
import { STORES } from '../support/stores.ts';
import { as, useCuratedTeams } from './curation/support.ts';

const [OWNER, OTHER] = [as('zedekiah', 'reviewer'), as('dan', 'reviewer')];
const TRACE = /quokka|zedekiah/i;

describe.each(STORES)('personal facts on $name', (store) => {
  const newTeam = useCuratedTeams(store);

  /** Personal facts that override, replace, dispute, are pinned, ruled on and flagged, beside a shared one. */
  async function curated() {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-01');
    const own = async (object, learnedAt) => {
      const said = { text: `The api cache is ${object}.`, subject: 'api', predicate: 'cache', exclusive: true };
      return team.note(said.text, { ...said, object, learnedAt, personal: true, reason: 'quokka' }, OWNER);
    };
    await own('quokka-1', '2025-02-01');
    await own('quokka-2', '2025-02-02');
    const last = await own('quokka-3', '2025-02-02');
    const [win] = (await team.call('contradictions', { status: 'superseded' }, OWNER)).contradictions;
    await team.call('resolve', { id: win.id, verdict: 'both', note: 'quokka' }, OWNER);
    await team.call('pin', { id: last.id }, OWNER);
    for (const user of ['a', 'b', 'c', 'd', 'e']) await team.call('feedback', { id: last.id, useful: true }, { user });
    await team.call(
      'record_told',
      { sessionId: 's', project: 'web', occasion: 'start', at: '2026-01-01T00:00:00Z', ids: [last.id] },
      OWNER,
    );
    expect(await team.call('consolidate')).toMatchObject({ flagged: 1 });

    const seen = [team.call('export'), team.call('contradictions', { status: 'all' })];
    const ids = new Set(JSON.stringify(await Promise.all(seen)).match(/\b[fcrap]_[0-9a-z]{12}\b/g));
    return { team, ids: [...ids] };
  }

  test('no operation shows a teammate anything of them, whichever id it is given', async () => {
    const { team, ids } = await curated();
    const values = {
      id: [...ids, 'api'],
      receipt: ids,
      sessionId: ['s'],
      status: [undefined, 'superseded'],
      query: [undefined, 'api cache'],
      prompt: [undefined, 'api cache'],
      after: [undefined, '2020'],
      clock: [undefined, 'learned'],
    };
    const fixed = { project: 'web', useful: true, how: 'ended' };
    const shownToOwner = new Set();

    // Reads first, since the writes change the shared fact.
    const operations = [...OPERATIONS].filter(([, { role }]) => role !== 'admin');
    for (const reads of [true, false]) {
      for (const [name, operation] of operations.filter(([, { effect }]) => (effect === 'reads') === reads)) {
        const { properties = {}, required = [] } = jsonSchemaOf(operation.input);
        let inputs = [{}];
        for (const [key, schema] of Object.entries(properties)) {
          const choices = values[key] ?? (required.includes(key) ? [fixed[key] ?? schema.enum?.[0]] : [undefined]);
          inputs = inputs.flatMap((input) => choices.map((choice) => ({ ...input, [key]: choice })));
        }
        for (const input of inputs) {
          const reply = (caller) => team.call(name, input, caller).then(JSON.stringify, ({ message }) => message);
          expect(await reply(OTHER), `${name} ${JSON.stringify(input)}`).not.toMatch(TRACE);
          if (reads && /quokka/.test(await reply(OWNER))) shownToOwner.add(name);
        }
      }
    }
    expect([...shownToOwner].sort().join(' ')).toBe(
      'brief changes contradictions curation_log explain inbox inject pins proposals question recall told topic',
    );
  });
});
