import { z } from 'zod';
import { quote } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { viewerOf } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation, defineRead, defineWrite, type Effects } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { count, inline, when } from '../../core/view/lines.ts';
import { iso, isoIfSet } from '../../core/view/present.ts';
import { readViewOf } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { receiptFor } from '../../core/write/receipt.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Writer } from '../../store/store.ts';
import { isInView } from '../../timeline/scope.ts';
import { outcomeOf } from './apply.ts';
import type { TaskEntry } from './ledgers.ts';
import { INSTRUCTIONS, loadTask, materialOf } from './prompt.ts';
import { mayRead, unreadSessions } from './queue.ts';
import { checkReply, REPLY_SCHEMA } from './reply.ts';
import { FACTS_SHARE, mayAnswer, openTasks, releaseTask, TASK_SIZE, takeTask } from './task.ts';

const CHARACTERS_PER_TOKEN = 3.7;
const MAX_COUNTED = 20_000;
const MAX_REPLY = 500_000;

export const READ_COMMAND = 'hitherto read --with claude';

const project = fields.name.optional().describe('Only this project');

const status = z.object({
  sessions: z.int().describe('Sessions and documents with unread turns, of those that the caller can see.'),
  turns: z.int(),
  readable: z.int().describe("How many of those sessions are the caller's to read."),
  own: z.int().describe('How many the caller stored.'),
  tasks: z.int().describe('An estimate for the readable ones, as is tokens.'),
  tokens: z.int(),
  oldest: z.iso.datetime().optional(),
  underWay: z.int().describe('Tasks that a reader holds.'),
  atLeast: z.boolean().describe('There are more than were counted.'),
  serverReads: z.boolean().describe('This server has a language model, which reads by itself.'),
  command: z.string().describe('The command that reads them.'),
});

export const readingStatus = defineRead({
  title: 'Show what is unread',
  description: 'How many sessions wait for a reader, and roughly what reading them takes.',
  role: 'reader',
  input: z.strictObject({ project }),
  output: status,

  async run(input, { store, caller, calendar, models }) {
    const viewer = viewerOf(caller, input.project);
    const total = { sessions: 0, turns: 0, readable: 0, own: 0 };
    const sizes = new Map<string, number>();
    let oldest: number | undefined;
    for await (const entry of unreadSessions(store)) {
      if (!isInView(entry.scope, viewer)) continue;
      oldest ??= entry.at;
      total.turns += entry.turns;
      if (mayRead(caller, entry)) {
        total.readable++;
        if (entry.user === caller.user.toLowerCase()) total.own++;
        sizes.set(entry.scope, (sizes.get(entry.scope) ?? 0) + entry.size);
      }
      if (++total.sessions === MAX_COUNTED) break;
    }
    const tasks = [...sizes.values()].reduce((sum, size) => sum + Math.ceil(size / TASK_SIZE), 0);
    const size = [...sizes.values()].reduce((sum, one) => sum + one, 0);
    const data = {
      ...total,
      tasks,
      tokens: Math.ceil((size * (1 + FACTS_SHARE) + tasks * INSTRUCTIONS.length) / CHARACTERS_PER_TOKEN),
      oldest: isoIfSet(oldest),
      underWay: (await openTasks(store)).filter(({ at, scope }) => at > calendar.now && isInView(scope, viewer)).length,
      atLeast: total.sessions === MAX_COUNTED,
      serverReads: models.llm !== undefined,
      command: READ_COMMAND,
    };
    return { data, text: () => statusLine(data) };
  },
});

export function estimateOf({ tasks, tokens }: Pick<z.output<typeof status>, 'tasks' | 'tokens'>): string {
  return `about ${count(tasks, 'task')} and ${Number(tokens.toPrecision(2)).toLocaleString('en')} input tokens`;
}

function statusLine(data: z.output<typeof status>): string {
  const { sessions, turns, readable, atLeast, serverReads, command } = data;
  if (sessions === 0) return 'Nothing is unread.';
  const unread = `Unread: ${atLeast ? 'at least ' : ''}${count(sessions, 'session')} (${count(turns, 'turn')}).`;
  if (serverReads) return `${unread} The server's language model is reading them.`;
  if (readable === 0) return `${unread} Their authors or an admin can read them with: ${command}`;
  const whose = readable < sessions ? `your ${readable}` : 'them';
  return `${unread} To turn ${whose} into decisions (${estimateOf(data)}), run: ${command}`;
}

export const readingNext = defineOperation({
  title: 'Take a reading task',
  description:
    "Get the oldest unread turns as a task, to find the team's decisions in them. Only when the user asks you to " +
    'read sessions. Answer it with reading_submit.',
  role: 'writer',
  effect: 'stores',
  input: z.strictObject({
    project,
    size: z.int().min(4000).max(400_000).optional().describe(`Characters of turns; default ${TASK_SIZE}`),
    own: z.boolean().optional().describe('For an admin: only sessions that you stored'),
    quietSeconds: z.int().min(0).optional().describe('Leave out sessions that were active this recently'),
  }),
  output: z.object({
    task: z
      .object({
        id: z.string(),
        prompt: z.string(),
        schema: z.looseObject({}).describe("The reply's JSON Schema."),
        sessions: z.int(),
        tokens: z.int().describe('An estimate for the prompt.'),
        leasedUntil: z.iso.datetime(),
      })
      .optional(),
    busyUntil: z.iso.datetime().optional().describe('Sessions wait behind a task that somebody else holds until then.'),
  }),

  async execute({ project, size, own, quietSeconds = 0 }, runtime) {
    viewerOf(runtime.caller, project);
    const { task, busyUntil } = await takeTask(runtime, {
      project,
      size,
      own,
      quietMs: quietSeconds * 1000,
      resume: true,
    });
    if (!task) {
      const data = { busyUntil: isoIfSet(busyUntil) };
      const busy =
        data.busyUntil && `Somebody else is reading. Try again later; their task lapses at ${when(data.busyUntil)}.`;
      return { data, text: () => busy || 'Nothing is left to read.' };
    }
    const prompt = `${INSTRUCTIONS}\n\n${materialOf(await runtime.read((context) => loadTask(context, task)))}`;
    const tokens = Math.ceil(prompt.length / CHARACTERS_PER_TOKEN);
    const about = { id: task.key, sessions: task.parts.length, tokens, leasedUntil: iso(task.at) };
    return {
      data: { task: { ...about, prompt, schema: REPLY_SCHEMA } },
      text: () =>
        `Task ${task.key}: ${prompt.length} characters. Read all of it; if you see it cut short, run ` +
        `\`hitherto read --next > FILE\` and read the file. Then give your reply to ` +
        `\`hitherto read --submit ${task.key}\` on stdin, or to the tool reading_submit.\n\n${prompt}`,
    };
  },
});

async function heldTask(context: Context, id: string): Promise<TaskEntry> {
  const [task] = await context.store.entries('tasks', [id]);
  if (task && (await mayAnswer(context, task))) return task;
  throw new HithertoError(
    'not_found',
    `id: you hold no task ${quote(id)}. It has been answered, or was withdrawn by an erasure, or lapsed and went to ` +
      'another reader. Nothing was stored. Take the next one.',
  );
}

/** Checks a reply and ends its task in one write, so that it takes effect exactly once. */
export async function submitReply(
  context: Context<Writer>,
  id: string,
  reply: string,
  dropInvalid: boolean,
): Promise<{ facts: StoredFact[]; disputed: StoredFact[]; effects: Effects; withdrawn: number; dropped: string[] }> {
  const task = await loadTask(context, await heldTask(context, id));
  const reading = checkReply(reply, task, dropInvalid);
  const { withdrawn, ledgerWrites, ...outcome } = await outcomeOf(context, task, reading);
  const facts = outcome.facts.map(({ fact }) => fact);
  const noted = auditEntry(context, {
    ids: facts.map((fact) => fact.id),
    detail: count(task.sessions.length, 'session'),
  });
  const effects = await append(context, { ...outcome, ledgerWrites: [...ledgerWrites, noted] });
  const disputed = reading.conflicts.flatMap(({ first }) => task.facts.get(first) ?? []);
  return { facts, disputed, effects, withdrawn, dropped: [...reading.dropped] };
}

export const readingSubmit = defineWrite({
  title: 'Answer a reading task',
  description:
    'Submit the JSON reply to a task of reading_next. If it is refused, put right what it names and submit again.',
  role: 'writer',
  input: z.strictObject({
    id: fields.name,
    reply: z.string().max(MAX_REPLY),
    dropInvalid: z.boolean().optional().describe('Store the valid items and name the rest, as a last try'),
  }),
  output: z.object({
    facts: z.array(shapes.fact),
    contradictions: z.array(shapes.contradiction),
    withdrawn: z.int().describe("How many of the built-in rules' guesses it replaced."),
    dropped: z.array(z.string()).describe('With dropInvalid, what was wrong with the items that were left out.'),
  }),

  async run({ id, reply, dropInvalid = false }, context) {
    const { facts, disputed, effects, withdrawn, dropped } = await submitReply(context, id, reply, dropInvalid);
    const receipt = await receiptFor(readViewOf(context), facts, effects);
    const { contradictions } =
      disputed.length > 0 ? await receiptFor(readViewOf(context), [...facts, ...disputed], effects) : receipt;
    return {
      data: { facts: receipt.facts, contradictions, withdrawn, dropped },
      // Unlike `remember`, it asks for no ruling: a reader should go on to its next task.
      text() {
        const heading = `Stored ${count(facts.length, 'fact')}, and withdrew ${withdrawn} that the rules had guessed.`;
        const lines = [
          ...dropped.map((problem) => `Left out: ${problem}`),
          ...contradictions.map(
            ({ id, status, reason }) =>
              `${status === 'open' ? 'Dispute, left for a reviewer' : 'Change'} (${id}): ${inline(reason, 300)}`,
          ),
        ];
        return withinBudget(heading, lines, leftOut(lines));
      },
    };
  },
});

export const readingRelease = defineOperation({
  title: 'Give a reading task back',
  description: 'Leave the turns of a task unread, so that another reader need not wait for its lease to end.',
  role: 'writer',
  effect: 'stores',
  input: z.strictObject({ id: fields.name }),
  output: z.object({}),

  async execute({ id }, runtime) {
    await runtime.read((context) => heldTask(context, id));
    await releaseTask(runtime, id);
    return { data: {}, text: () => 'Given back. Its turns are still unread.' };
  },
});
