import type { LocalModels } from '../../../models/ports.ts';
import { SURE } from '../../../timeline/log.ts';
import { type Extracted, factsOf, statementsOf, type Turn } from '../rules/extract.ts';
import { factsAmong, type Statement } from '../rules/statements.ts';
import { chanceWithMeaning } from './meaning.ts';
import { LASTING_MEANING } from './weights.ts';

/** No meaning lifts wording this unpromising far enough, so it is not worth embedding. */
const HOPELESS = 0.05;
/** Bounds the time that one long message takes. */
const MAX_EMBEDDED = 48;

/** Whether `extractWithModels` may drop or reweigh a built-in fact. It returns all others unchanged. */
export function needsSecondOpinion(fact: Extracted): boolean {
  return fact.basis === 'stated' && fact.confidence < SURE;
}

/** Each turn's facts, judged by wording and meaning together. A sentence gives the same text as in `extractFacts`. */
export async function extractWithModels(
  turns: readonly { turn: Turn; previous?: Turn }[],
  models: LocalModels,
): Promise<Extracted[][]> {
  const facts: Extracted[][] = [];
  for (const { turn, previous } of turns) {
    const statements = statementsOf(turn);
    const isKnown = models.embedder === LASTING_MEANING.embedder;
    facts.push(factsOf(turn, previous, isKnown ? await reweighed(statements, models) : statements));
  }
  return facts;
}

export async function reweighed(
  statements: readonly Statement[],
  models: Pick<LocalModels, 'embed'>,
  meaning = LASTING_MEANING,
): Promise<readonly Statement[]> {
  const open = statements
    .filter((statement) => statement.chance >= HOPELESS && factsAmong([statement]).every(needsSecondOpinion))
    .sort((a, b) => b.chance - a.chance)
    .slice(0, MAX_EMBEDDED);
  if (open.length === 0) return statements;
  const vectors = await models.embed(open.map(({ text }) => text));
  const vectorOf = new Map(open.map((statement, index) => [statement, vectors[index]]));
  return statements.map((statement) => {
    const vector = vectorOf.get(statement);
    return vector ? { ...statement, chance: chanceWithMeaning(statement.chance, vector, meaning) } : statement;
  });
}
