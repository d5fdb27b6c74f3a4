// The calls that are timed, each with the check of its answer.
import { argumentsOf, changeOf, iso, questionOn, sampleOf } from './corpus.mjs';
import { timed } from './timing.mjs';
import { randomFrom } from './words.mjs';

/** Facts and messages share one list, and a fact's line starts with its id. */
const listsFact = (reply, { claim }) =>
  reply.split('\n').some((line) => line.startsWith('- [') && line.includes(claim));

/** The reply has the value that held, and none that the question had before or after. */
function answers(reply, fact) {
  const others = [fact.previous, fact.next].filter(Boolean);
  return listsFact(reply, fact) && !others.some((other) => listsFact(reply, other));
}

export function recallOf({ call }, fact, more, dataset) {
  const input = { query: questionOn(fact), ...more };
  return { about: fact.claim, run: () => call('recall', input, dataset), isRight: (reply) => answers(reply, fact) };
}

/** Questions about what holds now. */
export function recalls(server, facts, count, seed) {
  return sampleOf(facts, count, ({ next }) => !next, seed).map((fact) => recallOf(server, fact));
}

/** What held just after a fact was said, as known a day later. */
export function twoClockRecallOf(server, fact) {
  return recallOf(server, fact, {
    at: iso(fact.at + 1),
    knownAt: iso(Math.min(fact.at + 86_400_000, fact.next.at - 1)),
  });
}

/** New values for facts that hold, half of them as plain text. The corpus is changed to match. */
export function changesTo(facts, count, seed) {
  const random = randomFrom(seed);
  return sampleOf(facts, count, ({ next }) => !next, seed).map((fact) => changeOf(fact, Date.now(), random));
}

/** The reply must name the fact that the new one clashes with, so detection is both timed and checked. */
export function writeOf({ call }, change) {
  return {
    about: `${change.text} (after: ${change.previous.text})`,
    run: () => call('remember', argumentsOf(change)),
    isRight: (reply) => reply.includes(change.claim) && reply.includes(change.previous.claim),
  };
}

export function writes(server, facts, count, seed) {
  return changesTo(facts, count, seed).map((change) => writeOf(server, change));
}

/** A server that has run for a while has compiled its code and read the commonest words. These ask about other facts. */
export async function warmUp(server, facts, count = 500) {
  await timed(writes(server, facts, count, 100));
  await timed(recalls(server, facts, count, 101));
}
