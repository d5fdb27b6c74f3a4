import { DEFAULT_DATASET, type Grant, SERVER_ITSELF } from '../core/call/caller.ts';
import { iso } from '../core/view/present.ts';
import type { InputOf, OperationName, ResultOf } from '../service/registry.ts';
import { Service } from '../service/service.ts';
import type { Store } from '../store/store.ts';
import { DAY } from '../timeline/intervals.ts';
import { ASKED_BY_ALL, type DemoSession, STORY } from './story.ts';

const MINUTE = 60_000;
const START_OF_WORK = 9.5 * 60 * MINUTE;

type Call = <Name extends OperationName>(name: Name, input: InputOf<Name>) => Promise<ResultOf<Name>>;

/** Lives through the story with the same calls that hooks and agents make, on a clock that ends at `today`. */
export async function seedDemo(store: Store, today: number): Promise<void> {
  const midnight = (daysAgo: number): number => today - (today % DAY) - daysAgo * DAY;
  let now = 0;
  const service = new Service(store, { now: () => now });
  const callAs =
    (who: Grant, project?: string): Call =>
    async (name, input) =>
      (await service.run(name, input, { ...who, dataset: DEFAULT_DATASET, project })).data as ResultOf<typeof name>;

  for (const [index, session] of STORY.entries()) {
    now = midnight(session.daysAgo) + START_OF_WORK + ((index * 47) % 360) * MINUTE;
    const { person: user, project } = session;
    const call = callAs({ user, role: 'reviewer' }, project);

    const sessionId = `demo-${String(index + 1).padStart(2, '0')}-${user}`;

    if (project) {
      const { ids } = await call('inject', { sessionId, project });
      await call('record_told', { sessionId, project, occasion: 'start', at: iso(now), ids });
    }
    for (const query of [ASKED_BY_ALL, ...(session.asks ?? [])]) {
      now += 1000;
      await call('recall', { query, project, limit: 2 });
    }
    const messages = messagesOf(session, now);
    now += 2 * messages.length * MINUTE;
    await call('ingest_session', { sessionId, messages });
    for (const { sinceDaysAgo, untilDaysAgo, ...note } of session.notes ?? []) {
      const [validFrom, validTo] = [sinceDaysAgo, untilDaysAgo].map((days) => (days ? iso(midnight(days)) : undefined));
      const { fact, contradictions } = await call('remember', { ...note, validFrom, validTo });
      for (const { id } of session.settles ? contradictions : []) {
        now += 60 * MINUTE;
        await call('settle', { id, verdict: 'changed', keep: fact.id, note: 'The teams were merged.' });
      }
    }
  }

  now = midnight(1) + START_OF_WORK;
  const lead = callAs({ user: 'ana', role: 'reviewer' });
  await lead('alias_add', { alias: 'the till', name: 'checkout' });
  const { fact } = await lead('remember', { text: 'Customer data never leaves the EU region.', kind: 'rule' });
  await lead('pin', { id: fact.id });
  await callAs(SERVER_ITSELF)('consolidate', {});
}

function messagesOf({ lines }: DemoSession, start: number): InputOf<'ingest_session'>['messages'] {
  let turn = 0;
  return lines.map((line, index) => {
    const at = iso(start + 2 * index * MINUTE);
    if (line.startsWith('> ')) return { role: 'tool', text: line.slice(2), at };
    return { role: turn++ % 2 === 0 ? 'user' : 'assistant', text: line, at };
  });
}
