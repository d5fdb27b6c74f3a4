// Fills a store with the corpus, in this process. It takes the ordinary write path, except that the detector is told
// which fact each one supersedes instead of searching for it. No timed write takes this short cut.
import { callerFor, LOCAL_USER } from '../../dist/core/call/caller.js';
import { NO_ALIASES } from '../../dist/core/search/aliases.js';
import { append } from '../../dist/core/write/append.js';
import { compose } from '../../dist/core/write/compose.js';
import { findingOn, judge } from '../../dist/core/write/detect.js';
import { sortOutMessages } from '../../dist/features/sessions/messages.js';
import { argumentsOf, iso } from './corpus.mjs';

export async function seed(store, dataset, facts, batchSize = 2000) {
  const caller = callerFor(LOCAL_USER, { dataset });
  const superseded = new Map();
  for (let first = 0; first < facts.length; first += batchSize) {
    await store.write(dataset, async (writer) => {
      const calendar = { now: Math.max(Date.now(), writer.clock + 1), zone: 'UTC' };
      const context = { store: writer, caller, action: 'ingest_session', models: {}, subscribers: [], calendar };
      const batch = facts.slice(first, first + batchSize);
      const sources = await messagesOf(batch, first, context);
      const findings = [];
      const composed = batch.map((fact) => {
        const fresh = compose(draftOf(fact, sources.get(fact)), context);
        for (let earlier = fact.previous; superseded.has(earlier); earlier = earlier.previous) {
          const comparison = judge(superseded.get(earlier), fresh.fact, NO_ALIASES);
          if (comparison) findings.push(findingOn(superseded.get(earlier), fresh.fact, comparison));
        }
        if (fact.next && !fact.structured) superseded.set(fact, fresh.fact);
        return fresh;
      });
      await append(context, { messages: [...sources.values()], facts: composed, findings });
    });
    if (first % 50_000 === 0 && first > 0) console.error(`  ${first} of ${facts.length} facts stored`);
  }
}

/** Structured facts are as `remember` stores them. Each plain one was said in its project's session. */
async function messagesOf(batch, first, context) {
  const plain = batch.filter(({ structured }) => !structured);
  const sources = new Map();
  for (const project of new Set(plain.map(({ service }) => service.project))) {
    const said = plain.filter(({ service }) => service.project === project);
    const messages = said.map(({ text, at, service }) => ({ role: 'user', text, at: iso(at), author: service.author }));
    const { fresh } = await sortOutMessages({ sessionId: `${project}-${first}`, messages, project }, 0, context);
    for (const [index, fact] of said.entries()) sources.set(fact, fresh[index]);
  }
  return new Map([...sources].sort(([a], [b]) => a.at - b.at));
}

function draftOf(fact, source) {
  const [text, validity] = [fact.text, { rest: fact.text }];
  const reason = text.split(' because ')[1]?.slice(0, -1);
  const draft = { ...argumentsOf(fact), reason, kind: 'fact', basis: 'stated', confidence: 1, learnedAt: fact.at };
  return { ...draft, validity, source };
}
