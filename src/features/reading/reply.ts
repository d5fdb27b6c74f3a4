import { z } from 'zod';
import { refuse } from '../../core/call/arguments.ts';
import { masked } from '../../core/call/masking.ts';
import * as shapes from '../../core/call/shapes.ts';
import { parseJson } from '../../shared/json.ts';
import { Evidence, isPasted, isQuoted } from './grounding.ts';
import type { LoadedTask, Turn } from './prompt.ts';
import { speakerOf } from './turns.ts';

// What a reader answers, and the checks on it. Every problem is worded so that a model can put it right.

const MAX_FACTS = 200;
const SHOWN_PROBLEMS = 30;

const line = (length: number) =>
  z
    .string()
    .overwrite((text) =>
      text
        .toWellFormed()
        .replace(/\p{Cf}/gu, '')
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim(),
    )
    .min(1)
    .max(length);

const citation = z.object({ turn: z.int(), quote: line(1000) });

const fact = z.object({
  id: line(20).nullish(),
  text: line(600),
  reason: line(600).nullish(),
  keywords: z.array(line(80)).max(30).nullish(),
  kind: shapes.kind,
  decided: citation.nullish(),
  proposed: citation.nullish(),
  about: z.array(line(200)).max(12).nullish(),
  relation: z.object({ subject: line(200), predicate: line(200), object: line(200) }).nullish(),
  holds: z.enum(['branch', 'anywhere']).nullish(),
  certain: z.boolean(),
  until: z.iso.date().nullish(),
  links: z
    .array(
      z.object({
        type: z.enum(['changes', 'corrects', 'contradicts', 'repeats']),
        fact: line(20),
        why: line(400).nullish(),
      }),
    )
    .max(20)
    .nullish(),
});
const summary = z.object({ session: z.int(), title: line(200), done: line(1000), open: line(1000).nullish() });
const conflict = z.object({ first: line(20), second: line(20), why: line(400) });

export type ReadFact = z.output<typeof fact>;
export type Link = NonNullable<ReadFact['links']>[number];

/** As providers' strict modes want it: every property required, no others, and no bounds. */
export const REPLY_SCHEMA: Record<string, unknown> = JSON.parse(
  JSON.stringify(
    z.toJSONSchema(z.object({ facts: z.array(fact), sessions: z.array(summary), conflicts: z.array(conflict) })),
    (key, value) => {
      if (/^(?:\$schema|m(?:in|ax)(?:imum|Length|Items)|pattern|format)$/.test(key)) return undefined;
      return value?.properties ? { ...value, required: Object.keys(value.properties) } : value;
    },
  ),
);

export interface CheckedFact extends ReadFact {
  /** The turn that gives it its author and time. */
  readonly source: Turn;
  readonly cited: readonly { readonly turn: Turn; readonly quote: string }[];
}

export interface Reading {
  readonly facts: readonly CheckedFact[];
  readonly summaries: readonly z.output<typeof summary>[];
  readonly conflicts: readonly z.output<typeof conflict>[];
  /** What is wrong with the items that were left out. */
  readonly dropped: readonly string[];
}

/** Refuses a reply with any problem, or with `dropInvalid` only one of which no fact can be used. */
export function checkReply(text: string, task: LoadedTask, dropInvalid: boolean): Reading {
  // Masked after parsing, since JSON's escapes can hide a secret.
  const reply = masked(objectIn(text), new Set());
  const problems: string[] = [];
  const valid = <Item>(name: keyof typeof reply, shape: z.ZodType<Item>, check: (item: Item) => string[]): Item[] =>
    (reply[name] ?? []).flatMap((given, index) => {
      const { data, error } = shape.safeParse(given);
      const found = error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`) ?? check(data as Item);
      const { id } = (given ?? {}) as { id?: unknown };
      const label = `${name}[${index}]${typeof id === 'string' ? ` (${id.slice(0, 20)})` : ''}`;
      problems.push(...found.map((problem) => `${label} ${problem}`));
      return found.length === 0 ? [data as Item] : [];
    });

  const turns = new Map(task.sessions.flatMap((session) => session.turns.map((turn) => [turn.number, turn])));
  const evidence = new Evidence([
    ...[...turns.values()].map(({ message: { text, branch = '' } }) => `${text}\n${branch}`),
    ...[...task.facts.values()].map((stored) => stored.text),
  ]);
  const ids = reply.facts.map((given) => (given as ReadFact | null)?.id);
  const facts = valid('facts', fact, (one) => [
    ...citationProblems(one, turns),
    ...linkProblems(one, ids, task),
    ...evidence
      .inventedIn(`${one.text}\n${one.reason ?? ''}`)
      .map((name) => `names "${name}", which no turn has. Reword it.`),
  ]);
  const summaries = valid('sessions', summary, ({ session }) =>
    task.sessions[session - 1] ? [] : [`session: there is no session ${session}. Use 1 to ${task.sessions.length}.`],
  );
  const documents = task.task.parts.flatMap((part) => part.facts);
  const conflicts = valid('conflicts', conflict, ({ first, second }) =>
    first !== second &&
    [first, second].every((id) => task.facts.has(id)) &&
    [first, second].some((id) => documents.includes(id))
      ? []
      : ['must name two facts of this task, at least one of them from a document under SESSIONS.'],
  );
  const unsummed = task.sessions.flatMap(({ turns }, index) =>
    turns.some(({ isEarlier, message }) => !isEarlier && speakerOf(message) !== 'document') &&
    !summaries.some(({ session }) => session === index + 1)
      ? index + 1
      : [],
  );
  if (unsummed.length > 0) problems.push(`sessions lacks an entry for: ${unsummed.join(', ')}.`);

  const isUseless = facts.length + summaries.length + conflicts.length === 0 || (facts.length === 0 && ids.length > 0);
  if (problems.length > 0 && (!dropInvalid || isUseless)) {
    const more = problems.length > SHOWN_PROBLEMS ? [`and ${problems.length - SHOWN_PROBLEMS} more.`] : [];
    const heading = 'Nothing was stored. Put these right, and submit the whole reply again:';
    refuse([heading, ...problems.slice(0, SHOWN_PROBLEMS), ...more].join('\n- '));
  }
  return { facts: facts.map((one) => withTurns(one, turns)), summaries, conflicts, dropped: problems };
}

const lists = z.object({
  facts: z.array(z.unknown()),
  sessions: z.array(z.unknown()).nullish(),
  conflicts: z.array(z.unknown()).nullish(),
});

/** Models put thinking, a fence or a greeting around their JSON. */
function objectIn(text: string): z.output<typeof lists> {
  const answer = /^\s*[{`]/.test(text) ? text : text.replace(/^[\s\S]*?<\/think(?:ing)?>/, '');
  const start = answer.search(/\{\s*"(?:facts|sessions|conflicts)"/);
  const { data } = lists.safeParse(start < 0 ? undefined : parseJson(answer.slice(start, answer.lastIndexOf('}') + 1)));
  if (!data) {
    refuse('The reply is not one whole JSON object with the lists "facts" and "sessions". Nothing was stored.');
  }
  if (Object.values(data).some((list) => (list?.length ?? 0) > MAX_FACTS)) {
    refuse(`A list of the reply has more than ${MAX_FACTS} items. Keep to what lasts. Nothing was stored.`);
  }
  return data;
}

function citationProblems({ decided, proposed }: ReadFact, turns: ReadonlyMap<number, Turn>): string[] {
  const citations = Object.entries({ decided, proposed }).flatMap(([name, one]) => (one ? { name, ...one } : []));
  if (citations.length === 0) return ['needs decided or proposed, with a quote.'];
  const problems = citations.flatMap(({ name, turn, quote }) => {
    const { message } = turns.get(turn) ?? {};
    if (!message) return `${name}.turn: there is no turn ${turn}.`;
    if (!isQuoted(quote, message.text)) {
      const other = [...turns.values()].find((one) => isQuoted(quote, one.message.text));
      return `${name}.quote is not in turn ${turn}. ${other ? `Turn ${other.number} has it.` : 'Copy a few words exactly.'}`;
    }
    const speaker = speakerOf(message);
    if (name === 'proposed') return [];
    if (speaker === 'agent')
      return `decided: turn ${turn} is the agent's. Give it as proposed, and a person's turn or null here.`;
    return speaker === 'person' && isPasted(quote, message.text)
      ? "decided.quote is inside text that was pasted or quoted. Quote the person's own words, or leave the fact out."
      : [];
  });
  if (problems.length > 0) return problems;
  const cited = citations.map(({ turn }) => turns.get(turn) as Turn);
  if (cited.every(({ isEarlier }) => isEarlier))
    return ['rests only on earlier turns, which were read before. Leave it out.'];
  // A plan is the agent's text too, and may say how things stood before it.
  if (!decided && !['agent', 'approved plan'].includes(speakerOf((cited[0] as Turn).message))) {
    return ["proposed is not the agent's turn. Give it as decided if a person settled it, or leave the fact out."];
  }
  return [];
}

function linkProblems({ id, links }: ReadFact, ids: readonly unknown[], { facts }: LoadedTask): string[] {
  if (id && ids.indexOf(id) !== ids.lastIndexOf(id)) return ['id: another fact of the reply has the same.'];
  return (links ?? []).flatMap(({ fact: other }) =>
    other !== id && (facts.has(other) || ids.includes(other))
      ? []
      : `links: "${other}" is neither a stored fact of this task nor another fact of the reply.`,
  );
}

function withTurns(one: ReadFact, turns: ReadonlyMap<number, Turn>): CheckedFact {
  const cited = [one.proposed, one.decided].flatMap((given) =>
    given ? { turn: turns.get(given.turn) as Turn, quote: given.quote } : [],
  );
  return { ...one, cited, source: cited.at(-1)?.turn as Turn };
}
