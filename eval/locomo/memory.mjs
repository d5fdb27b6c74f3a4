import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LOCAL_USER } from '../../dist/core/call/caller.js';
import { passagesOf, vectorWrites } from '../../dist/core/search/passages.js';
import { append } from '../../dist/core/write/append.js';
import { Service } from '../../dist/service/service.js';
import { openStore } from '../../dist/store/open.js';

export const callerOf = ({ name }) => ({ ...LOCAL_USER, dataset: name });

/** Runs `work` on a temporary store that holds each conversation as a dataset, with vectors if there are models. */
export async function withConversations(conversations, local, work) {
  const data = mkdtempSync(join(tmpdir(), 'hitherto-locomo-'));
  const store = await openStore({ data });
  try {
    const service = new Service(store);
    for (const conversation of conversations) {
      for (const session of conversation.sessions) await service.run('ingest_session', session, callerOf(conversation));
      if (local) await embed(store, conversation.name, local);
    }
    return await work(store);
  } finally {
    await store.close();
    rmSync(data, { recursive: true });
  }
}

/** Only the messages are asked for, so the models' other jobs are left out. */
async function embed(store, dataset, local) {
  const passages = await store.read(dataset, async (reader) => {
    const messages = (await reader.scan('messages', 0, 100_000)).map(({ record }) => record);
    return passagesOf(reader, messages, [], local.embedder);
  });
  const vectors = await local.embed(passages.map(({ text }) => text));
  await store.write(dataset, (writer) => {
    const now = writer.clock + 1;
    return append(
      { store: writer, calendar: { now }, models: {}, subscribers: [] },
      { ledgerWrites: vectorWrites(passages, vectors, local.embedder, now) },
    );
  });
}
