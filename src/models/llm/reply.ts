import { z } from 'zod';
import { parseJson } from '../../shared/json.ts';
import { ModelFailure } from './failure.ts';

/** Text from a model, made one clean line. */
export function line(length: number): z.ZodType<string> {
  return z
    .string()
    .transform((text) =>
      text
        .toWellFormed()
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim(),
    )
    .pipe(z.string().min(1).max(length));
}

/** A schema as providers' strict modes want it: every property required, and no others. */
export function objectSchema(properties: Record<string, object>): object {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/**
 * The objects in a reply's `{ [name]: [...] }`, whatever fence, thinking or chat is around it. Each is read by itself,
 * so one that is broken, or cut off at the token limit, is undefined and costs no other.
 */
export function itemsOf({ text, tokens }: { text: string; tokens: number }, name: string): unknown[] {
  const answer = withoutThinking(text);
  const opening = new RegExp(`"${name}"\\s*:\\s*\\[`).exec(answer) ?? /^(?:```\w*\s*)?\[(?=\s*[{\]])/.exec(answer);
  const items = opening ? objectsIn(answer.slice(opening.index + opening[0].length)) : [undefined];
  if (items.length > 0 && items.every((item) => item === undefined)) {
    throw new ModelFailure('malformed', "The language model's reply is not the JSON that it was asked for.", {
      tokens,
    });
  }
  return items;
}

function withoutThinking(reply: string): string {
  const text = reply.trim();
  if (/^(?:[{[]|```)/.test(text)) return text;
  // Some chat templates open the block themselves, so only its end is in the reply.
  const end = /<\/think(?:ing)?>/.exec(text);
  if (end) return text.slice(end.index + end[0].length).trim();
  return /^<think(?:ing)?>/.test(text) ? '' : text;
}

/** Reads from just inside a list's opening bracket. */
function objectsIn(list: string): unknown[] {
  const items: unknown[] = [];
  let [start, depth, inString] = [0, 0, false];
  for (let at = 0; at < list.length; at++) {
    const character = list[at];
    if (inString) {
      if (character === '\\') at++;
      else inString = character !== '"';
    } else if (character === '"') inString = true;
    else if (character === '{' || character === '[') depth++;
    else if (depth > 0) depth -= Number(character === '}' || character === ']');
    else if (character === ',' || character === ']') {
      const item = list.slice(start, at).trim();
      if (item) items.push(item.startsWith('{') ? parseJson(item) : undefined);
      if (character === ']') return items;
      start = at + 1;
    }
  }
  return [...items, undefined];
}
