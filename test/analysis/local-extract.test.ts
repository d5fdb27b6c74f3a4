import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { evaluate } from '../../eval/statements/index.mjs';
import { extractWithModels, needsSecondOpinion } from '../../src/analysis/extract/local/extract.ts';
import { LASTING_MEANING } from '../../src/analysis/extract/local/weights.ts';
import { extractFacts } from '../../src/analysis/extract/rules/extract.ts';
import { openLocalModels } from '../../src/models/local/open.ts';
import { modelsFolder } from '../support/models.ts';

const user = (text) => ({ turn: { role: 'user', text } });
const builtIn = ({ turn, previous }) => extractFacts(turn, previous);

const SURE = user('We use Jest for unit tests.');
const UNSURE = user('I think we use Redis for sessions. The export should include archived orders.');
const CHORE = user('thanks, run the tests again');
const AGREED = { ...user('yes'), previous: { role: 'assistant', text: 'Should we store dates in UTC?' } };
const INFERRED = { turn: { role: 'assistant', text: 'This project uses Gradle for builds.' } };

const folder = await modelsFolder(['embedder']);
const models = folder && (await openLocalModels(folder));
afterAll(() => models?.close());

describe.skipIf(!models)('extraction with the embedder', () => {
  test('has weights for the embedder that is installed', () => expect(models.embedder).toBe(LASTING_MEANING.embedder));

  test('returns unchanged the facts that need no second opinion', async () => {
    const turns = [SURE, AGREED, INFERRED];
    const facts = turns.map(builtIn);
    expect(facts.flat().map(needsSecondOpinion)).toEqual([false, false, false]);
    expect(await extractWithModels([...turns, CHORE], models)).toEqual([...facts, []]);
  });

  test('weighs an unsure fact anew, in the same words, and keeps a hedged one unsure', async () => {
    const before = builtIn(UNSURE);
    const [after] = await extractWithModels([UNSURE], models);
    expect(before.map(needsSecondOpinion)).toEqual([true, true]);
    expect(after.map(({ text }) => text)).toEqual(before.map(({ text }) => text));
    expect(after[0].confidence).toBeLessThan(0.8);
    expect(after[1].confidence).not.toBe(before[1].confidence);
  });

  test('goes by wording alone under another embedder', async () => {
    const other = { embedder: 'another model', embed: (texts) => models.embed(texts) };
    expect(await extractWithModels([UNSURE], other)).toEqual([builtIn(UNSURE)]);
  });
});

test('the evaluation scores each method on a folder of labelled messages', async () => {
  const data = mkdtempSync(join(tmpdir(), 'statements-'));
  onTestFinished(() => rmSync(data, { recursive: true }));
  mkdirSync(join(data, 'sessions'));
  const rows = [
    { text: 'Never skip hooks.', durable: true, repo: 'a' },
    { text: 'The request timeout is 30 seconds.', durable: true, repo: 'b' },
    { text: 'the build should work now', durable: false, repo: 'b' },
  ];
  writeFileSync(join(data, 'sessions/statements.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
  expect((await evaluate(data)).map(({ method, figures }) => [method, figures.f1])).toEqual([
    ['keywords', 0.5],
    ['built-in, as shipped', 1],
    ['built-in, cross-validated', 1],
  ]);
}, 120_000);
