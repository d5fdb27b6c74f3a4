import { LOCAL_USER } from '../../src/core/call/caller.ts';
import { Service } from '../../src/service/service.ts';

/** A team's service with models. Jobs and spending are a whole store's, so it sees only its own part of the shared one. */
export function withModels(team, models) {
  const own = (dataset) => (dataset === team.dataset ? dataset : `${team.dataset}-server`);
  const store = {
    read: (dataset, work) => team.store().read(own(dataset), work),
    write: (dataset, work) => team.store().write(own(dataset), work),
    backlogs: async () => (await team.store().backlogs()).filter(({ dataset }) => dataset === team.dataset),
    scrub: () => team.store().scrub(),
  };
  const replica = () => new Service(store, { models, now: () => team.clock.now });
  const service = replica();
  const call = async (name, input = {}) =>
    (await service.run(name, input, { ...LOCAL_USER, dataset: team.dataset })).data;
  return { service, replica, call };
}
