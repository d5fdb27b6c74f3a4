// Scores a memory of a real team's sessions against the model-labelled key beside this file.
import { readFileSync } from 'node:fs';

const DAY = 86_400_000;
const SURE = 0.8;

function keyFile(name) {
  const lines = readFileSync(new URL(`${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

const matchesAll = (patterns, text) => patterns.every((source) => new RegExp(source, 'i').test(text));

function states({ text, reason = '', learnedAt }, { match, evidence }) {
  const isInTime = evidence.some(({ at }) => Math.abs(Date.parse(at) - Date.parse(learnedAt)) < DAY);
  return isInTime && [text, `${text} ${reason}`].some((words) => matchesAll(match, words));
}

async function* everyFact(server) {
  for (let cursor, isFirst = true; isFirst || cursor; isFirst = false) {
    const page = await server.json('recall', { after: '2000', include: 'facts', limit: 200, cursor });
    yield* page.facts;
    cursor = page.cursor;
  }
}

/** For each measure, how many of how many. `server` has the `json` and `text` of the command line's client. */
export async function score(server) {
  const decisions = keyFile('decisions');
  // A paused or merged fact has several rows. Its last says whether it still holds.
  const lastRows = new Map();
  for await (const row of everyFact(server)) {
    if (row.confidence >= SURE && row.validFrom >= (lastRows.get(row.id)?.validFrom ?? '')) lastRows.set(row.id, row);
  }
  const facts = [...lastRows.values()];
  const stating = Object.fromEntries(decisions.map((one) => [one.id, facts.filter((fact) => states(fact, one))]));
  const found = decisions.filter(({ id }) => stating[id].length > 0);
  const standing = found.filter(({ id }) => !decisions.some(({ replaces }) => replaces === id));

  const places = [];
  for (const { question, answer } of keyFile('questions')) {
    const [, ...items] = (await server.text('recall', { query: question })).split(/^- /m);
    places.push(items.findIndex((item) => matchesAll(answer, item.replace(/\s+/g, ' '))));
  }

  const share = (all, counts) => [all.filter(counts).length, all.length];
  return {
    'core decisions found': share(
      decisions.filter(({ core }) => core),
      (one) => found.includes(one),
    ),
    'sure facts in the key': share(facts, (fact) => decisions.some((one) => states(fact, one))),
    'changes followed': share(
      decisions.filter(({ replaces }) => replaces),
      (one) => found.includes(one) && stating[one.replaces].some(({ validTo, disputed }) => validTo || disputed),
    ),
    'standing decisions kept': share(standing, ({ id }) => stating[id].some(({ validTo }) => !validTo)),
    'answered in the first 3': share(places, (place) => place >= 0 && place < 3),
    'answered in the reply': share(places, (place) => place >= 0),
  };
}
