import { LOCAL_USER } from '../../../src/core/call/caller.ts';
import { Service } from '../../../src/service/service.ts';
import { useTeams } from '../../support/team.ts';

export const DAY = 86_400_000;
export const as = (user, role = 'writer', more = {}) => ({ user, role, ...more });

/** Teams whose `use` is a read that is recorded, as a server does a moment later. `call` records nothing. */
export function useCuratedTeams(store) {
  const newTeam = useTeams(store);
  return () => {
    const team = newTeam();
    const later = async (name, input = {}, caller = {}) => {
      const service = new Service(team.store(), { now: () => team.clock.now });
      const { data } = await service.run(name, input, { ...LOCAL_USER, dataset: team.dataset, ...caller });
      const call = (tool, given, who) => service.run(tool, given, { ...LOCAL_USER, dataset: team.dataset, ...who });
      return { data, call, record: () => service.recordUses(team.dataset) };
    };
    return {
      ...team,
      later,
      async use(name, input, caller) {
        const { data, record } = await later(name, input, caller);
        await record();
        return data;
      },
      pass(days) {
        team.clock.now += days * DAY;
      },
      note: async (text, more = {}, caller = {}) => (await team.call('remember', { text, ...more }, caller)).fact,
      briefed: async (input = {}, caller = {}) =>
        (await team.call('brief', input, caller)).facts.map(({ text }) => text),
      ranking: async (id, caller = {}) => (await team.call('explain', { id }, caller)).ranking,
    };
  };
}

export async function exported(team) {
  const { header, records, cursor } = await team.call('export');
  if (cursor) throw new Error('The export has more than one page.');
  return { header, records: JSON.parse(JSON.stringify(records)) };
}
