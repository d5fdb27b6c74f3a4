import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractFacts } from '../../dist/analysis/extract/rules/extract.js';
import { SURE } from '../../dist/timeline/log.js';
import { readLines, score } from '../scoring.mjs';

const KEYWORDS = /\b(?:should|must|always|never|instead|prefer|decided|let'?s use|we use|keep in mind)\b/i;

const givesSureFact = (text) => extractFacts({ role: 'user', text }).some(({ confidence }) => confidence >= SURE);

function written(name, durable) {
  const lines = readFileSync(new URL(`written/${name}.txt`, import.meta.url), 'utf8').split('\n');
  return lines
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => ({ text: line.replaceAll('\\n', '\n'), durable }));
}

/** How well each method tells the messages that hold a lasting statement from those that do not. */
export function evaluate(folder) {
  const real = readLines(join(folder, 'sessions/statements.jsonl'));
  const row = (method, messages, keeps) => ({
    method,
    figures: score(messages.map(({ durable, text }) => ({ truth: durable, said: keeps(text) }))),
  });
  return [
    row('keywords', real, (text) => KEYWORDS.test(text)),
    row('built-in, sure facts', real, givesSureFact),
    row(
      'built-in, on model-written messages',
      [...written('lasting', true), ...written('passing', false)],
      givesSureFact,
    ),
  ];
}
