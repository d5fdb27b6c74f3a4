import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LOCAL_USER } from '../../dist/core/call/caller.js';
import { Service } from '../../dist/service/service.js';
import { openStore } from '../../dist/store/open.js';
import { embed } from '../recall/team.mjs';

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
