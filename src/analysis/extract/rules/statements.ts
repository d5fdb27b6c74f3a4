import { probability } from '../../logistic.ts';
import { type Candidate, candidatesIn } from './candidates.ts';
import { kindOf } from './cues.ts';
import { CONFIDENCE, type Extracted } from './types.ts';
import { LASTING } from './weights.ts';

/** Below this chance of lasting, a statement is left to be found in its message. */
const WORTH_KEEPING = 0.33;

export interface Statement extends Candidate {
  /** That it outlasts its task. */
  chance: number;
}

/** The likeliest reading of each sentence that a person typed. A whole sentence that will do beats a part of it. */
export function statementsIn(message: string, model = LASTING): Statement[] {
  return candidatesIn(message).flatMap((readings) => {
    const weighed = readings.map((reading) => ({ ...reading, chance: probability(model, reading.cues) }));
    return (
      weighed.find(({ chance }) => chance >= WORTH_KEEPING) ?? weighed.sort((a, b) => b.chance - a.chance).slice(0, 1)
    );
  });
}

export function factsAmong(statements: readonly Statement[]): Extracted[] {
  return statements
    .filter((statement, index) => statement.chance >= WORTH_KEEPING && !trails(statement, statements[index - 1]))
    .map(({ text, reason, cues, doubtful, chance }) => ({
      text,
      kind: kindOf(cues),
      ...(reason && { reason }),
      basis: 'stated',
      confidence: Math.min(Math.floor(chance * 100) / 100, doubtful ? CONFIDENCE.likely : CONFIDENCE.highest),
    }));
}

/** A weaker statement that had to borrow the whole of the one before it would only repeat that fact. */
function trails({ text, chance }: Statement, before: Statement | undefined): boolean {
  return before !== undefined && before.chance >= chance && text.startsWith(before.text);
}
