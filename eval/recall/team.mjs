// A team's sessions in a store, and its questions with the patterns that an answer must fit.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LOCAL_USER } from '../../dist/core/call/caller.js';
import { passagesOf, vectorWrites } from '../../dist/core/search/passages.js';
import { append } from '../../dist/core/write/append.js';
import { compose } from '../../dist/core/write/compose.js';
import { READER } from '../../dist/features/sessions/undo.js';
import { Service } from '../../dist/service/service.js';
import { openStore } from '../../dist/store/open.js';

const KEY = fileURLToPath(new URL('../team', import.meta.url));
const CALL = 1000;

/** The sessions as the built-in rules read them, and the same with the facts that a reader once found in them. */
export const DATASETS = ['rules', 'read'];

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
  if (dataset === 'read') await addReading(service, dataset, keyFile(folder, 'reading.jsonl'));
}

/** Each is a fact from its source message, and ends those that it replaces. */
async function addReading(service, dataset, reading) {
  const { read, write } = service.runtimeIn(dataset);
  const stored = await read(({ store }) => store.scan('messages', 0, 1_000_000));
  const messages = new Map(stored.map(({ record }) => [record.id, record]));
  const facts = new Map();
  for (const { id, source: sourceId, replaces = [], ...said } of reading) {
    const source = messages.get(sourceId);
    if (!source) continue;
    const { project, author, at: learnedAt } = source;
    const draft = { ...said, project, author, learnedAt, source, extractor: READER, validity: { rest: said.text } };
    await write((context) => {
      const made = compose({ ...draft, replaces: replaces.flatMap((other) => facts.get(other) ?? []) }, context);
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
