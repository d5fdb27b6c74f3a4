// Replays a team's prompts against its memory, and scores the injected facts by the labels beside this file.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { LOCAL_USER } from '../../dist/core/call/caller.js';
import { inject } from '../../dist/features/briefing/inject.js';
import { openStore } from '../../dist/store/open.js';

const USAGE = 'node eval/injection/run.mjs DATA_FOLDER [--dataset NAME] [--prompts 100] [--tuning] [--unlabelled]';
/** What a hook sends of each end of a long prompt. */
const PROMPT_END = 2000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dataset: { type: 'string', default: 'main' },
    prompts: { type: 'string', default: '100' },
    tuning: { type: 'boolean' },
    unlabelled: { type: 'boolean' },
  },
});
const [data] = positionals;
if (!data || !existsSync(join(data, 'hitherto.db'))) {
  console.error(`Name the data folder of a server that has imported and read the team's sessions.\n${USAGE}`);
  process.exit(1);
}

const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);

/** Half of the sessions are for tuning. The score comes from the other half. */
async function samplePrompts(reader) {
  const prompts = [];
  for (let page = await reader.scan('messages', 0, 1000); page.length > 0; ) {
    prompts.push(
      ...page.map(({ record }) => record).filter(({ role, sessionId }) => role === 'user' && !sessionId.includes(':')),
    );
    page = await reader.scan('messages', page.at(-1).seq, 1000);
  }
  return prompts
    .filter(({ sessionId }) => digest(sessionId) < '8' === Boolean(options.tuning))
    .sort((a, b) => digest(a.id).localeCompare(digest(b.id)))
    .slice(0, Number(options.prompts));
}

/** With the facts that were known just before the prompt, less those of its own session. */
async function injectedFor(reader, { sessionId, project = 'any', author, branch, text, at }) {
  const prompt = text.length > 2 * PROMPT_END ? `${text.slice(0, PROMPT_END)}\n${text.slice(-PROMPT_END)}` : text;
  const caller = { ...LOCAL_USER, user: author, dataset: options.dataset, branch };
  const context = { store: reader, caller, calendar: { now: at - 1, zone: 'UTC' } };
  const { data } = await inject.execute({ sessionId, project, prompt }, { read: (work) => work(context) });
  return data.ids.length === 0 ? [] : reader.facts({ ids: data.ids });
}

const labels = new Map(
  readFileSync(new URL('labels.txt', import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => /^\w/.test(line))
    .map((line) => line.split(' '))
    .map(([prompt, fact, label]) => [`${prompt} ${fact}`, label]),
);
const store = await openStore({ data });
const tally = { prompts: 0, answered: 0, relevant: 0, irrelevant: 0, unlabelled: 0 };
await store.read(options.dataset, async (reader) => {
  for (const prompt of await samplePrompts(reader)) {
    const facts = await injectedFor(reader, prompt);
    tally.prompts++;
    if (facts.length > 0) tally.answered++;
    const pairs = facts.map((fact) => ({ fact, key: `${prompt.id} ${digest(fact.text)}` }));
    for (const { key } of pairs) tally[labels.get(key) ?? 'unlabelled']++;
    const open = pairs.filter(({ key }) => !labels.has(key));
    if (!options.unlabelled || open.length === 0) continue;
    console.log(`\n${prompt.text.replace(/\s+/g, ' ').slice(0, 600)}`);
    for (const { key, fact } of open) console.log(`  ${key} ${fact.text}`);
  }
});
await store.close();
const { prompts, answered, relevant, irrelevant, unlabelled } = tally;
console.log(`${answered} of ${prompts} prompts got ${relevant + irrelevant + unlabelled} facts.`);
console.log(`Relevant: ${relevant}. Irrelevant: ${irrelevant}. Unlabelled: ${unlabelled}.`);
