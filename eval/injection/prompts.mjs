// A team's prompts, and the labels that say whether a fact bears on one.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

/** What a hook sends of each end of a long prompt. */
const PROMPT_END = 2000;
const SHOWN = 900;

const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);
const asSent = (text) =>
  text.length > 2 * PROMPT_END ? `${text.slice(0, PROMPT_END)}\n${text.slice(-PROMPT_END)}` : text;

/** All that people typed in a dataset's sessions, in a fixed shuffle. */
export async function promptsIn(reader) {
  return (await reader.scan('messages', 0, 1_000_000))
    .map(({ record }) => record)
    .filter(({ role }) => role === 'user')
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
