// Replays a team's prompts against its memory, and scores the injected facts by the labels beside this file.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { LOCAL_USER } from '../../dist/core/call/caller.js';
import { inject } from '../../dist/features/briefing/inject.js';
import { openStore } from '../../dist/store/open.js';
import { keyOf, labelsIn, printForLabelling, promptsIn } from './prompts.mjs';

const USAGE = 'node eval/injection/run.mjs DATA_FOLDER [--project team] [--prompts 100] [--unlabelled]';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dataset: { type: 'string', default: 'main' },
    project: { type: 'string', default: 'team' },
    prompts: { type: 'string' },
    unlabelled: { type: 'boolean' },
  },
});
const [data] = positionals;
if (!data || !existsSync(join(data, 'hitherto.db'))) {
  console.error(`Name the data folder of a server whose sessions have been read.\n${USAGE}`);
  process.exit(1);
}

/** With the facts that were known just before the prompt, less those of its own session. */
async function injectedFor(reader, { sessionId, author, text: prompt, at }) {
  const caller = { ...LOCAL_USER, user: author, dataset: options.dataset };
  const context = { store: reader, caller, calendar: { now: at - 1, zone: 'UTC' } };
  const { data } = await inject.execute(
    { sessionId, project: options.project, prompt },
    { read: (work) => work(context) },
  );
  return data.ids.length === 0 ? [] : reader.facts({ ids: data.ids });
}

const labels = labelsIn('labels.txt');
const store = await openStore({ data });
const tally = { prompts: 0, answered: 0, relevant: 0, irrelevant: 0, unlabelled: 0 };
await store.read(options.dataset, async (reader) => {
  for (const prompt of (await promptsIn(reader)).slice(0, options.prompts)) {
    const facts = await injectedFor(reader, prompt);
    tally.prompts++;
    if (facts.length > 0) tally.answered++;
    const pairs = facts.map((fact) => ({ fact, key: keyOf(prompt, fact) }));
    for (const { key } of pairs) tally[labels.get(key) ?? 'unlabelled']++;
    const open = pairs.filter(({ key }) => !labels.has(key));
    if (!options.unlabelled || open.length === 0) continue;
    printForLabelling(prompt, open);
  }
});
await store.close();
const { prompts, answered, relevant, irrelevant, unlabelled } = tally;
console.log(`${answered} of ${prompts} prompts got ${relevant + irrelevant + unlabelled} facts.`);
console.log(`Relevant: ${relevant}. Irrelevant: ${irrelevant}. Unlabelled: ${unlabelled}.`);
