import { describe, expect, test } from 'vitest';
import { LOCAL_USER } from '../../src/core/call/caller.ts';
import { Service } from '../../src/service/service.ts';
import { HithertoError } from '../../src/shared/errors.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const at = (index) => new Date(Date.UTC(2025, 0, 1, index)).toISOString();
/** Sixty changes of one value, each followed by the same reply, which only its place tells from the others. */
const messages = Array.from({ length: 60 }, (_, index) => [
  { role: 'user', text: `The ledger-api timeout is ${index + 2} seconds.`, at: at(index) },
  { role: 'assistant', text: 'Noted.' },
]).flat();
const session = { sessionId: 's', messages };

describe.each(STORES)('a large session on $name', { timeout: 120_000 }, (store) => {
  const newTeam = useTeams(store);
  const stored = (team) => team.store().read(team.dataset, (reader) => reader.lastMessages('s', 1000));

  test('lets a small write go between its parts, and is answered as one call', async () => {
    const team = newTeam();
    const large = team.call('ingest_session', session);
    await team.call('remember', { text: 'Prices are in cents.' });
    const reply = await large;
    const kept = (await stored(team)).reverse();
    const facts = await team.store().read(team.dataset, (reader) => reader.scan('facts', 0, 100));
    expect(facts.findIndex(({ record }) => record.text === 'Prices are in cents.')).toBeLessThan(60);
    expect(kept.map(({ place, text }) => [place, text])).toEqual(messages.map(({ text }, place) => [place, text]));
    expect([reply.messages, reply.facts.length, reply.contradictions.length]).toEqual([120, 60, 59]);
    expect(reply.facts.map(({ validTo }) => validTo).sort()).toEqual([
      ...Array.from({ length: 59 }, (_, index) => at(index + 1)),
      undefined,
    ]);
    expect((await team.call('ingest_session', session)).messages).toBe(0);
  });

  test('stores nothing if its last message is at fault', async () => {
    const team = newTeam();
    const faulty = { ...session, messages: [...messages, { role: 'user', text: 'Later.', at: '2100-01-01' }] };
    await expect(team.call('ingest_session', faulty)).rejects.toThrow(/^messages\[120\]\.at: .* future/);
    expect(await stored(team)).toEqual([]);
  });

  test('says what it kept if the store fails half-way, and is completed by sending it again', async () => {
    const team = newTeam();
    let writes = 0;
    const write = (...given) =>
      writes++ === 0 ? team.store().write(...given) : Promise.reject(new HithertoError('unavailable', 'It is down.'));
    const caller = { ...LOCAL_USER, dataset: team.dataset };
    const failure = await new Service({ write }).run('ingest_session', session, caller).catch((error) => error);
    const kept = (await stored(team)).length;
    expect(failure.message).toContain(`It is down. Before that, this call had stored ${kept} messages.`);
    expect((await team.call('ingest_session', session)).messages).toBe(120 - kept);
  });
});
