// A team's prompts, and the labels that say whether a fact bears on one.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What a hook sends of each end of a long prompt. */
const PROMPT_END = 2000;
const SHOWN = 900;

const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);
const asSent = (text) =>
  text.length > 2 * PROMPT_END ? `${text.slice(0, PROMPT_END)}\n${text.slice(-PROMPT_END)}` : text;

/** Half of the sessions are for `training`, and the other half for `scoring`. Their prompts come in a fixed shuffle. */
export function promptsIn(team, half) {
  const folder = join(team, 'sessions');
  return readdirSync(folder)
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').trim().split('\n').map(JSON.parse))
    .filter(({ role, session }) => role === 'user' && (digest(session) < '8' ? 'training' : 'scoring') === half)
    .sort((a, b) => digest(a.id).localeCompare(digest(b.id)))
    .map((prompt) => ({ ...prompt, text: asSent(prompt.text) }));
}

export const keyOf = (prompt, fact) => `${prompt.id} ${digest(fact.text)}`;

export function labelsIn(name) {
  return new Map(
    readFileSync(new URL(name, import.meta.url), 'utf8')
      .split('\n')
      .filter((line) => /^\w/.test(line))
      .map((line) => line.split(' '))
      .map(([prompt, fact, label]) => [`${prompt} ${fact}`, label]),
  );
}

export function printForLabelling({ text }, pairs) {
  console.log(`\n${text.replace(/\s+/g, ' ').slice(0, SHOWN)}`);
  for (const { key, fact } of pairs) console.log(`  ${key} ${fact.text}`);
}
