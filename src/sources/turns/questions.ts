import { type JsonObject, nonEmptyString, objectOf } from '../../shared/json.ts';
import type { Utterance } from '../source.ts';
import { replyOf } from './prompts.ts';

/** The questions in the input of a tool that asks the person. Claude Code, Codex and Gemini CLI give them one shape. */
export function questionsIn(input: unknown): JsonObject[] {
  const { questions } = objectOf(input);
  return Array.isArray(questions) ? questions.map(objectOf).filter(({ question }) => nonEmptyString(question)) : [];
}

/**
 * A question as the agent's message, and its answer as the person's. Only the chosen options are described, so that
 * nobody takes the others for decisions.
 */
export function answerOf({ question, options }: JsonObject, answers: readonly string[]): Utterance[] {
  const text = answers.join('\n').trim();
  if (text === '') return [];
  const offered = (Array.isArray(options) ? options : []).map(objectOf).filter(({ label }) => nonEmptyString(label));
  const picks = answers.flatMap((answer) => [answer, ...answer.split(', ')]);
  const chosen = offered.filter(({ label }) => picks.includes(label as string));
  const described = chosen.map(({ label, description }) =>
    [label, nonEmptyString(description) ?? []].flat().join(': '),
  );
  const labels = offered.length > 0 ? [`Options: ${offered.map(({ label }) => label).join('; ')}`] : [];
  return [...replyOf([String(question), ...(chosen.length > 0 ? described : labels)]), { role: 'user', text }];
}
