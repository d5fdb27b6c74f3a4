import type { Runtime } from '../../core/call/operation.ts';
import { localJobs } from '../../core/jobs/enqueue.ts';
import type { Outcome } from '../../core/jobs/queue.ts';
import { passagesOf, vectorWrites } from '../../core/search/passages.ts';
import { append } from '../../core/write/append.ts';
import type { LocalModels } from '../../models/ports.ts';
import type { Job } from '../../store/model-records.ts';
import type { Reader } from '../../store/store.ts';
import type { EmbeddingProgress } from './ledgers.ts';

const PAGE = 256;
const COVERAGE = 'vectors';

export async function embed(job: Job, { read }: Runtime, local: LocalModels): Promise<Outcome> {
  const lacking = async (store: Reader): ReturnType<typeof passagesOf> =>
    passagesOf(store, await store.messages(job.messages), await store.facts({ ids: job.facts }), local.embedder);
  const passages = await read(({ store }) => lacking(store));
  const vectors = passages.length === 0 ? [] : await local.embed(passages.map(({ text }) => text));
  return async ({ store, calendar }) => {
    // What was erased meanwhile must not come back as a vector.
    const wanted = new Map((await lacking(store)).map(({ key, text }) => [key, text]));
    const ledgerWrites = vectorWrites(passages, vectors, local.embedder, calendar.now);
    return {
      ledgerWrites: ledgerWrites.filter((_, index) => wanted.get(passages[index]?.key ?? '') === passages[index]?.text),
    };
  };
}

/** Queues the next page of what was stored without this model. False once the dataset has none left. */
export function backfill({ write }: Runtime, { embedder }: LocalModels): Promise<boolean> {
  return write(async (context) => {
    const { store, calendar } = context;
    const [stored] = await store.entries('coverage', [COVERAGE]);
    const before = stored?.model === embedder ? stored : { messages: 0, facts: 0 };
    const [messages, facts] = [
      await store.scan('messages', before.messages, PAGE),
      await store.scan('facts', before.facts, PAGE),
    ];
    if (messages.length + facts.length === 0) return false;
    const entry: EmbeddingProgress = {
      key: COVERAGE,
      at: calendar.now,
      model: embedder,
      messages: messages.at(-1)?.seq ?? before.messages,
      facts: facts.at(-1)?.seq ?? before.facts,
    };
    const [said, stated] = [messages.map(({ record }) => record), facts.map(({ record }) => record)];
    const complete = (await passagesOf(store, said, stated, embedder)).length === 0;
    const work = { messages: said.map(({ key }) => key), facts: stated.map(({ id }) => id) };
    await append(context, {
      ledgerWrites: [{ ledger: 'coverage', entry }, ...(complete ? [] : localJobs(context, 'embed', work))],
    });
    return true;
  });
}
