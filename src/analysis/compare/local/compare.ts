import type { LocalModels } from '../../../models/ports.ts';
import { probability } from '../../logistic.ts';
import { type Clash, clashOf, isSure } from '../rules/clash.ts';
import { type Comparison, examine, weigh } from '../rules/compare.ts';
import { type Evidence, wholeReason } from '../rules/evidence.ts';
import { statementOf } from '../rules/statement.ts';
import { WEIGHTS } from '../rules/weights.ts';
import { questionOf } from './features.ts';
import { type Pair, type Reading, readPairs } from './readings.ts';
import { EMBEDDER, ENTAILMENT, OTHER_WORDS } from './weights.ts';

const SHIPPED = { builtIn: WEIGHTS, embedder: EMBEDDER, entailment: ENTAILMENT, otherWords: OTHER_WORDS };

/** Never sure, since that would retire a fact on the word of a small model. */
export function reconsider(reading: Reading, evidence: Evidence | undefined, weights = SHIPPED): Clash | undefined {
  const [earlier, later] = [statementOf(reading.pair[0]), statementOf(reading.pair[1])];
  const asked = questionOf(reading, evidence, weights.builtIn);
  if (asked === undefined || earlier.isQuestion || later.isQuestion) return undefined;
  const chance = probability(weights[asked.question], asked.features);
  const reason = asked.question === 'otherWords' ? wholeReason(earlier, later) : evidence?.reason;
  return clashOf(chance, { reason, isPlain: false });
}

/** Like `compareTexts` for each pair, with a second opinion wherever the words leave room for doubt. */
export async function compareWithModels(
  pairs: readonly Pair[],
  models: LocalModels,
): Promise<(Comparison | undefined)[]> {
  const found = pairs.map(([earlier, later]) => examine(earlier, later));
  const answers = found.map(weigh);
  const open = pairs.flatMap((pair, index) => {
    const evidence = found[index];
    return evidence === 'same' || isSure(answers[index]) ? [] : [{ pair, index, evidence }];
  });
  const readings = await readPairs(
    open.map(({ pair }) => pair),
    models,
  );
  open.forEach(({ index, evidence }, at) => {
    answers[index] = reconsider(readings[at] as Reading, evidence);
  });
  return answers;
}
