import { readViewOf } from '../core/view/view.ts';
import { briefing } from '../features/briefing/briefing.ts';
import { handoffFor } from '../features/briefing/handoff.ts';
import { BLANK_DATASET } from '../store/store.ts';
import type { Service } from './service.ts';

const [PROJECT, TOKENS] = ['any', 1000];

/** A Neo4j that has just started takes about as long to plan a brief's statements as a hook waits for the brief. */
export async function warmUpBriefing(service: Service): Promise<void> {
  await service.runtimeIn(BLANK_DATASET).read(async (context) => {
    const view = readViewOf(context, PROJECT);
    await briefing(view, PROJECT, TOKENS);
    await handoffFor(view, { user: context.caller.user, sessionId: '' });
  });
}
