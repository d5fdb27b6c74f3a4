// A team's sessions in a store, and its questions with the patterns that an answer must fit.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LOCAL_USER } from '../../dist/core/call/caller.js';
import { passagesOf, vectorWrites } from '../../dist/core/search/passages.js';
import { append } from '../../dist/core/write/append.js';
import { compose } from '../../dist/core/write/compose.js';
import { Service } from '../../dist/service/service.js';
import { openStore } from '../../dist/store/open.js';

const KEY = fileURLToPath(new URL('../team', import.meta.url));
const CALL = 1000;

/** The sessions as the built-in rules read them, and the same with the key's decisions standing in for a reader's facts. */
export const DATASETS = ['rules', 'decisions'];

export const callerOf = (dataset) => ({ ...LOCAL_USER, dataset });

const linesOf = (file) => readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
const keyFile = (folder, name) => linesOf(join(existsSync(join(folder, name)) ? folder : KEY, name));

/** The key's own questions, and more on the decisions that those leave out. */
export function questionsIn(folder) {
  const decisions = new Map(keyFile(folder, 'decisions.jsonl').map(({ id, match }) => [id, match]));
  const more = readFileSync(new URL('more-questions.txt', import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => /^\w/.test(line))
    .map((line) => ({ set: 'more', question: line.slice(5), answer: decisions.get(line.slice(0, 4)) }));
  const own = keyFile(folder, 'questions.jsonl').map((question) => ({ ...question, set: 'key' }));
  return [...own, ...more].map((question) => {
    const patterns = question.answer.map((pattern) => new RegExp(pattern, 'i'));
    return { ...question, isAnsweredBy: (text) => patterns.every((one) => one.test(text.replace(/\s+/g, ' '))) };
  });
}

/** For each question, the place of the first item of the default reply that answers it. */
export async function placesOfAnswers(service, dataset, questions) {
  const places = [];
  for (const question of questions) {
    const reply = await service.run('recall', { query: question.question }, callerOf(dataset));
    places.push(reply.text().split(/^- /m).slice(1).findIndex(question.isAnsweredBy) + 1 || Infinity);
  }
  return places;
}

/** Runs `work` on a store with both datasets. One that is built in `kept` is used again the next time. */
export async function withTeam({ folder, kept, local }, work) {
  const data = kept ?? mkdtempSync(join(tmpdir(), 'hitherto-recall-'));
  const store = await openStore({ data });
  try {
    const built = (await store.datasets()).map(({ name }) => name);
    const vectors = new Map();
    for (const dataset of DATASETS) {
      if (!built.includes(dataset)) await build(new Service(store), dataset, folder);
      if (local) await embed(store, dataset, local, vectors);
    }
    return await work(store);
  } finally {
    await store.close();
    if (!kept) rmSync(data, { recursive: true });
  }
}

async function build(service, dataset, folder) {
  const sessions = new Map();
  for (const name of readdirSync(join(folder, 'sessions')).sort()) {
    for (const { session, ...message } of linesOf(join(folder, 'sessions', name))) {
      if (!sessions.has(session)) sessions.set(session, []);
      sessions.get(session).push(message);
    }
  }
  for (const [sessionId, all] of sessions) {
    for (let start = 0; start < all.length; start += CALL) {
      const input = { sessionId, project: 'team', messages: all.slice(start, start + CALL) };
      await service.run('ingest_session', input, callerOf(dataset));
    }
  }
  if (dataset === 'decisions') await addDecisions(service, dataset, keyFile(folder, 'decisions.jsonl'));
}

/**
 * Each is a fact from its first piece of evidence, and ends the one that it replaces. A reader's facts answer only about
 * two questions in three, so every third is left out. Otherwise the weights would learn that a fact always has the answer.
 */
async function addDecisions(service, dataset, decisions) {
  const { read, write } = service.runtimeIn(dataset);
  const stored = await read(({ store }) => store.scan('messages', 0, 1_000_000));
  const messages = new Map(stored.map(({ record }) => [record.id, record]));
  const facts = new Map();
  for (const { id, text, reason, kind, replaces, evidence } of decisions.filter((_, index) => index % 3 < 2)) {
    const source = messages.get(evidence[0].id);
    if (!source) continue;
    await write((context) => {
      const made = compose(
        {
          text,
          reason: reason || undefined,
          kind: kind === 'gotcha' ? 'fact' : kind,
          project: source.project,
          author: source.author,
          basis: 'stated',
          confidence: 0.9,
          learnedAt: source.at,
          validity: { rest: text },
          replaces: facts.has(replaces) ? [facts.get(replaces)] : [],
          source,
        },
        context,
      );
      facts.set(id, made.fact);
      return append(context, { facts: [made], detect: false });
    });
  }
}

/** Stores the vectors that a dataset lacks. `known` keeps them by text, for the next dataset. */
export async function embed(store, dataset, local, known = new Map()) {
  const passages = await store.read(dataset, async (reader) => {
    const all = async (kind) => (await reader.scan(kind, 0, 1_000_000)).map(({ record }) => record);
    return passagesOf(reader, await all('messages'), await all('facts'), local.embedder);
  });
  const texts = [...new Set(passages.map(({ text }) => text))].filter((text) => !known.has(text));
  for (let start = 0; start < texts.length; start += CALL) {
    for (const [index, vector] of (await local.embed(texts.slice(start, start + CALL))).entries())
      known.set(texts[start + index], vector);
  }
  if (passages.length === 0) return;
  const vectors = passages.map(({ text }) => known.get(text));
  await store.write(dataset, (writer) => {
    const now = writer.clock + 1;
    const ledgerWrites = vectorWrites(passages, vectors, local.embedder, now);
    return append({ store: writer, calendar: { now }, models: {}, subscribers: [] }, { ledgerWrites });
  });
}
