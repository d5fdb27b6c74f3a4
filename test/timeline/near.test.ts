import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const OLD = {
  text: 'The job queue library is pg-boss.',
  subject: 'job queue',
  predicate: 'library',
  object: 'pg-boss',
};
const NEW = {
  text: 'Background jobs run on a BullMQ queue.',
  subject: 'background jobs',
  predicate: 'queue',
  object: 'BullMQ',
};

describe.each(STORES)('the reply to remember on $name', (store) => {
  const newTeam = useTeams(store);

  test('shows a fact under other keys, and following its advice replaces that fact', async () => {
    const team = newTeam();
    const { fact } = await team.call('remember', { ...OLD, learnedAt: '2025-01-10' });
    await team.call('remember', { text: 'Invoices are rounded half to even.' });
    const reply = await team.text('remember', NEW);
    expect(reply).toMatch(new RegExp(`replaces.*\\n- \\[${fact.id}].*Subject "job queue", predicate "library".$`));
    expect((await team.call('remember', { ...NEW, replaces: [fact.id] })).near).toEqual([]);
    expect((await team.facts({ query: 'queue' })).map(({ object }) => object)).toEqual(['BullMQ']);
  });

  test("leaves out what has ended, and what is another person's, project's or branch's", async () => {
    const team = newTeam();
    await team.call('remember', { ...OLD, project: 'web', validFrom: '2025-01', validTo: '2025-02' });
    await team.call('remember', { ...OLD, personal: true }, { user: 'dan' });
    await team.call('remember', { ...OLD, project: 'cli' });
    await team.call('remember', { ...OLD, project: 'web', branch: 'try' });
    expect((await team.call('remember', { ...NEW, project: 'web' })).near).toEqual([]);
    const limited = { role: 'writer', projects: ['docs'] };
    expect((await team.call('remember', { ...NEW, personal: true }, limited)).near).toEqual([]);
  });
});
