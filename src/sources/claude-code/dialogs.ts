import { type JsonObject, nonEmptyString, objectOf } from '../../shared/json.ts';
import { textsOf } from '../messages/fields.ts';
import type { Utterance } from '../source.ts';
import { approvedPlanOf, promptOf } from '../turns/prompts.ts';
import { answerOf, questionsIn } from '../turns/questions.ts';

/** The tools whose result is what the person did in a dialog. */
export const DIALOG_TOOLS: readonly unknown[] = ['AskUserQuestion', 'ExitPlanMode'];

const REFUSAL = /^(?:The user doesn't want to|Permission for this tool use was denied)[^\n]{0,300}? the user said:\s/;
/** Advice to the model that newer versions put after the person's words. */
const AFTER_REFUSAL = /\n\nNote: The user's next message may contain[\s\S]*/;
/** Leaving the questions early is filed as a refusal, with the answers so far, in the client's words. */
const LEFT_QUESTIONS = /^The user (?:wants to clarify these questions|has indicated they have provided enough answers)/;
const LISTED_ANSWER = /^- "(.+)"\n +Answer: (.+)$/gm;
const QUOTED_ANSWER = /"([^"]+)"="(.*?)"(?=, "|\. |\.?$)/gs;

/**
 * What a person said or approved through a tool's result; nothing for the output of a tool. `call` is the call of a
 * dialog tool, and `details` is the record's `toolUseResult`.
 */
export function readDialog(result: JsonObject, call: JsonObject | undefined, details: JsonObject): Utterance[] {
  const text = textsOf(result.content)?.join('\n') ?? '';
  const questions = questionsIn(call?.input ?? details);
  const answered = (pairs: Iterable<readonly unknown[]>): Utterance[] =>
    [...pairs].flatMap(([question, answer]) => {
      const { notes } = objectOf(objectOf(details.annotations)[String(question)]);
      const answers = [answer, notes].flat().flatMap((one) => nonEmptyString(one) ?? []);
      return answerOf(questions.find((one) => one.question === question) ?? { question }, answers);
    });
  const listed = (pattern: RegExp): string[][] => [...text.matchAll(pattern)].map((match) => match.slice(1));

  if (result.is_error) {
    const opening = REFUSAL.exec(text)?.[0];
    const said = opening ? text.slice(opening.length).replace(AFTER_REFUSAL, '') : '';
    return LEFT_QUESTIONS.test(said) ? answered(listed(LISTED_ANSWER)) : promptOf([said]);
  }
  if (call?.name === 'AskUserQuestion') {
    return answered('answers' in details ? Object.entries(objectOf(details.answers)) : listed(QUOTED_ANSWER));
  }
  if (call?.name !== 'ExitPlanMode' || !text.startsWith('User has approved')) return [];
  // The person may have edited the plan since the call.
  const plan = [details.plan, text.split(/^## Approved Plan.*\n/m)[1], objectOf(call.input).plan].find(nonEmptyString);
  return approvedPlanOf(`\n\n${plan ?? ''}`);
}
