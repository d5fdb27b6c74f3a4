import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { compareWithModels } from '../../src/analysis/compare/local/compare.ts';
import { compareTexts } from '../../src/analysis/compare/rules/compare.ts';
import { openLocalModels } from '../../src/models/local/open.ts';
import type { LocalModels } from '../../src/models/ports.ts';
import { modelsFolder } from '../support/models.ts';

type Pair = [string, string];

const IN_OTHER_WORDS: Pair = ['The staging site is open to everyone.', 'Nobody outside the team can reach staging.'];
const DOUBTFUL: Pair = ['We use Postgres.', 'We use MySQL.'];
const UNRELATED: Pair = ['Invoices are numbered by year.', 'Keep React components small.'];
const SURE: Pair = ['The timeout is 10 s.', 'The timeout is 20 s.'];
const SAME: Pair = ['We use pnpm.', "Let's use pnpm!"];

const folder = await modelsFolder();

describe.skipIf(!folder)('compareWithModels', { timeout: 60_000 }, () => {
  let models: LocalModels;
  beforeAll(async () => {
    models = (await openLocalModels(folder as string)) as LocalModels;
  });
  afterAll(() => models.close());

  it('finds a conflict in other words, and leaves it for review', async () => {
    expect(compareTexts(...IN_OTHER_WORDS)).toBeUndefined();
    const [found] = await compareWithModels([IN_OTHER_WORDS], models);
    expect(found).toMatchObject({ relation: 'clash', reason: expect.stringContaining('open to everyone') });
    expect(found?.relation === 'clash' && found.confidence).toBeLessThan(0.8);
  });

  it('keeps sure findings, and asks the entailment model about neither them nor unrelated texts', async () => {
    const asked: string[] = [];
    const watched: LocalModels = {
      embedder: models.embedder,
      embed: (texts) => models.embed(texts),
      entail: async (pairs) => {
        asked.push(...pairs.map(([premise]) => premise));
        return (await models.entail?.(pairs)) ?? [];
      },
      close: () => models.close(),
    };
    const found = await compareWithModels([SURE, UNRELATED, DOUBTFUL, SAME], watched);
    expect(found).toMatchObject([compareTexts(...SURE), undefined, { relation: 'clash' }, { relation: 'same' }]);
    expect(asked).toEqual(DOUBTFUL);
  });

  it('lets bans, questions and sibling entries stand', async () => {
    const pairs: Pair[] = [
      ['Never log tokens.', 'Never log card numbers.'],
      ['The staging site is open to everyone.', 'Is staging closed to outsiders?'],
      ['Start: `ops up`', 'Stop: `ops down`'],
    ];
    expect(await compareWithModels(pairs, models)).toEqual([undefined, undefined, undefined]);
  });

  it('works with the embedder alone', async () => {
    const embedder = { embedder: models.embedder, embed: models.embed.bind(models), close: () => models.close() };
    expect(await compareWithModels([DOUBTFUL, IN_OTHER_WORDS, UNRELATED], embedder)).toEqual([
      { relation: 'clash', confidence: expect.any(Number), reason: 'it said Postgres, now MySQL' },
      undefined,
      undefined,
    ]);
  });
});
