import { withModels } from '../../dist/features/recall/assisted.js';
import { recalled } from '../../dist/features/recall/recalled.js';
import { callerOf } from './memory.mjs';

/** Each question with the candidates that the product ranks for it, their features, and the reranker's logits. */
export async function shortlists(store, conversations, local) {
  const questions = [];
  for (const conversation of conversations) {
    const [caller, models] = [callerOf(conversation), { local }];
    const calendar = () => ({ now: Date.now(), zone: 'UTC' });
    const contextOn = (reader) => ({ store: reader, caller, models, calendar: calendar() });
    const read = (work) => store.read(caller.dataset, (reader) => work(contextOn(reader)));
    for (const question of conversation.questions) {
      const input = { query: question.text, include: 'messages' };
      const { shortlist, logits } = await withModels(
        { caller, models, calendar, read },
        input,
        async (context, hints) => ({
          ...(await recalled(input, context, hints)),
          logits: hints.logits,
        }),
      );
      const candidates = (shortlist?.candidates ?? []).map(({ message: { id, key }, features }) => ({
        id,
        features,
        logit: logits?.get(key),
      }));
      questions.push({ ...question, source: conversation.name, candidates });
    }
  }
  return questions;
}
