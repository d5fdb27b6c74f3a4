import { expect, it } from 'vitest';
import { judgeWithLanguageModel } from '../../src/analysis/compare/llm/judge.ts';
import { openLanguageModel } from '../../src/models/llm/client.ts';
import { judges, mockLanguageModel } from '../support/llm.ts';

const pair = (earlier, later) => ({
  earlier: { text: earlier, validFrom: '2025-01-06T00:00:00Z', author: 'ana' },
  later: { text: later, validFrom: '2025-03-03T00:00:00Z', author: 'ben' },
});
const DEPLOYS = pair('Deploys happen on Fridays.', 'Nothing ships before a weekend.');

it.each(['openai', 'anthropic'])('judges 12 pairs in one call to %s, with dates, reason first', async (provider) => {
  const mock = await mockLanguageModel({ provider });
  mock.script(judges('clash', 'Friday is\nbefore a weekend.'));
  expect(await judgeWithLanguageModel(openLanguageModel(mock.settings), Array(12).fill(DEPLOYS))).toEqual({
    findings: Array(12).fill({ relation: 'clash', reason: 'Friday is before a weekend.' }),
    tokens: 100,
  });
  expect(mock.requests).toHaveLength(1);
  const [{ records, body }] = mock.requests;
  expect(records[0].later).toEqual({ from: '2025-03-03T00:00:00Z', author: 'ben', text: DEPLOYS.later.text });
  expect(JSON.stringify(body.response_format ?? body.output_config)).toContain('"reason","relation"]');
});

it('leaves out an answer that misquotes, has no reason, wavers or is missing', async () => {
  const mock = await mockLanguageModel();
  const answer = { earlier: 'on Fridays', later: 'before a weekend', reason: 'The days differ.', relation: 'clash' };
  const findings = [
    { ...answer, pair: 6, relation: 'compatible' },
    { ...answer, pair: 1, later: 'on Mondays' },
    { ...answer, pair: 2, reason: '' },
    { ...answer, pair: 3 },
    { ...answer, pair: 3, relation: 'same' },
    { ...answer, pair: 4, relation: 'maybe' },
    { ...answer, pair: 9 },
  ];
  mock.script({ json: { findings } });
  const judged = await judgeWithLanguageModel(openLanguageModel(mock.settings), Array(6).fill(DEPLOYS));
  expect(judged.findings).toEqual([...Array(5).fill(undefined), { relation: 'compatible', reason: answer.reason }]);
});

it('makes no call for no pairs or too many', async () => {
  const mock = await mockLanguageModel();
  const model = openLanguageModel(mock.settings);
  expect(await judgeWithLanguageModel(model, [])).toEqual({ findings: [], tokens: 0 });
  await expect(judgeWithLanguageModel(model, Array(13).fill(DEPLOYS))).rejects.toThrow('at most 12');
  expect(mock.requests).toEqual([]);
});
