// Replays a team's prompts against its memory, and scores the injected facts by the labels beside this file.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { LOCAL_USER } from '../../dist/core/call/caller.js';
import { inject } from '../../dist/features/briefing/inject.js';
import { openStore } from '../../dist/store/open.js';

const USAGE =
  'node eval/injection/run.mjs DATA_FOLDER TEAM_FOLDER [--project team] [--prompts 100] [--skip 0] [--tuning] [--unlabelled]';
/** What a hook sends of each end of a long prompt. */
const PROMPT_END = 2000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dataset: { type: 'string', default: 'main' },
    project: { type: 'string', default: 'team' },
    skip: { type: 'string', default: '0' },
    prompts: { type: 'string', default: '100' },
    tuning: { type: 'boolean' },
    unlabelled: { type: 'boolean' },
  },
});
const [data, team] = positionals;
if (!team || !existsSync(join(data, 'hitherto.db'))) {
  console.error(`Name a server's data folder, and the folder that holds the team's sessions/*.jsonl.\n${USAGE}`);
  process.exit(1);
}

const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);

/** Half of the sessions are for tuning. The score comes from the other half. */
function samplePrompts() {
  const folder = join(team, 'sessions');
  const skip = Number(options.skip);
  return readdirSync(folder)
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').trim().split('\n').map(JSON.parse))
    .filter(({ role, session }) => role === 'user' && digest(session) < '8' === Boolean(options.tuning))
    .sort((a, b) => digest(a.id).localeCompare(digest(b.id)))
    .slice(skip, skip + Number(options.prompts));
}

/** With the facts that were known just before the prompt, less those of its own session. */
async function injectedFor(reader, { session: sessionId, author, text, at }) {
  const prompt = text.length > 2 * PROMPT_END ? `${text.slice(0, PROMPT_END)}\n${text.slice(-PROMPT_END)}` : text;
  const caller = { ...LOCAL_USER, user: author, dataset: options.dataset };
  const context = { store: reader, caller, calendar: { now: Date.parse(at) - 1, zone: 'UTC' } };
  const { data } = await inject.execute(
    { sessionId, project: options.project, prompt },
    { read: (work) => work(context) },
  );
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
  for (const prompt of samplePrompts()) {
    const facts = await injectedFor(reader, prompt);
    tally.prompts++;
    if (facts.length > 0) tally.answered++;
    const pairs = facts.map((fact) => ({ fact, key: `${prompt.id} ${digest(fact.text)}` }));
    for (const { key } of pairs) tally[labels.get(key) ?? 'unlabelled']++;
    const open = pairs.filter(({ key }) => !labels.has(key));
    if (!options.unlabelled || open.length === 0) continue;
    console.log(`\n${prompt.text.replace(/\s+/g, ' ').slice(0, 400)}`);
    for (const { key, fact } of open) console.log(`  ${key} ${fact.text}`);
  }
});
await store.close();
const { prompts, answered, relevant, irrelevant, unlabelled } = tally;
console.log(`${answered} of ${prompts} prompts got ${relevant + irrelevant + unlabelled} facts.`);
console.log(`Relevant: ${relevant}. Irrelevant: ${irrelevant}. Unlabelled: ${unlabelled}.`);
