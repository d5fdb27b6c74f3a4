import { z } from 'zod';
import { refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import * as fields from '../../core/call/fields.ts';
import { defineOperation, type Reply } from '../../core/call/operation.ts';
import { withinBudget } from '../../core/view/budget.ts';
import { count, inline } from '../../core/view/lines.ts';
import { HithertoError } from '../../shared/errors.ts';
import { keyOf } from '../../shared/ids.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { LedgerWrite } from '../../store/records.ts';
import { type Erasure, erase, findTraces, planErasure, sweepTraces } from './erase.ts';
import { lastPreviewOf } from './previews.ts';
import { LogScan, type Target } from './target.ts';

const SAMPLES = 5;
const MAX_LISTED = 2000;
const MIN_CONTAINED = 3;
const EXCERPT = { before: 60, length: 200 } as const;

export const NOT_SCRUBBED =
  "No query returns it now, but its bytes may remain in the store's files: Neo4j keeps them in its logs, and SQLite until other processes let go of it.";

const item = z.object({
  type: z.enum(['fact', 'alias', 'quote', 'ruling', 'message']).describe('A quote is taken off a fact that stays.'),
  text: z.string(),
  why: z.string(),
});

const output = z.object({
  confirmed: z.boolean().describe('False for a preview, which changes nothing.'),
  erased: z.object({
    facts: z.int(),
    messages: z.int(),
    entities: z.int(),
    contradictions: z.int(),
    rulings: z.int().describe('Those that lose a note or a name, or go with their topic.'),
    auditEntries: z.int().describe('Those that lose a name or a session id.'),
    aliases: z.int(),
    quotes: z.int().describe('Facts that stay, and lose a quote.'),
    otherRecords: z.int().describe('Uses, votes, summaries and the like that go or lose a name.'),
  }),
  items: z.array(item).describe(`In a preview, what would go and why: the first ${MAX_LISTED}.`),
  unlisted: z.int().describe('How many more items there are.'),
  version: z.string().optional().describe('Of a preview. Give it as seen, with confirm.'),
  samples: z.array(z.string()).describe('In a preview, some of the texts that would go.'),
  repeats: z.array(z.string()).describe('Ids of facts that say the same and are not erased.'),
  receipt: z.string().optional().describe("The audit entry's id."),
  scrubbed: z.boolean().optional().describe("Whether the bytes have left the store's files."),
});

type Output = z.output<typeof output>;
type Item = z.output<typeof item>;

export const forget = defineOperation({
  title: 'Erase for good',
  description:
    'Erase facts and messages for good, from all history, by one of id, sessionId, author or containing. Without ' +
    'confirm it only previews. Only when the user asks for erasure; for a fact that is outdated or wrong, use retire.',
  role: 'admin',
  effect: 'erases',
  positional: 'id',
  input: z.strictObject({
    id: fields.name.optional(),
    sessionId: fields.name.optional(),
    author: fields.name.optional(),
    containing: z.string().trim().max(LIMITS.factText).optional(),
    confirm: z.boolean().optional(),
    seen: fields.name.optional().describe("The preview's version: erase only what it listed"),
  }),
  output,

  async execute({ confirm, seen: named, ...target }, runtime) {
    const given = Object.keys(target);
    if (given.length !== 1) refuse('Give exactly one of id, sessionId, author and containing.');
    if ((target.containing?.length ?? MIN_CONTAINED) < MIN_CONTAINED) {
      refuse(`containing needs at least ${MIN_CONTAINED} characters, or it would match nearly everything.`);
    }
    const scan = new LogScan(target);
    await scan.run(runtime);
    const { planned, clock } = await runtime.read(async (context) => ({
      planned: await planErasure(context, scan),
      clock: context.store.clock,
    }));
    const traces = await findTraces(runtime, planned.erased);
    const shown = lastPreviewOf(runtime, target);
    if (!confirm) {
      shown.set(versionOf(target, planned, traces));
      return preview(target, planned, traces);
    }

    const seen = named ?? shown.version;
    const { erasure, receipt, overtaken } = await runtime.write(async (context) => {
      const overtaken = context.store.clock !== clock;
      const erasure = overtaken ? await planErasure(context, scan) : planned;
      const counts = summary(countsOf(erasure, traces));
      if (seen !== undefined && seen !== versionOf(target, erasure, traces)) {
        throw new HithertoError(
          'conflict',
          `This is not what the preview showed: it would now erase ${counts}. Nothing was erased. Preview it again.`,
        );
      }
      // The entry says by what kind of target, and never which.
      const { entry } = auditEntry(context, { detail: `by ${given[0]}: ${counts}` });
      await erase(context, erasure, traces, { ledger: 'audit', entry });
      return { erasure, receipt: entry.key, overtaken };
    });
    shown.clear();
    if (overtaken) await sweepTraces(runtime, erasure.erased);
    // The erasure is committed, so a scrub that fails is reported and not thrown. The store tries again.
    const scrubbed = await runtime.store.scrub().catch(() => false);
    const erased = countsOf(erasure, traces);
    const lines = [
      `Erased ${summary(erased)}. Receipt: ${receipt}.`,
      ...repeatsLine(erasure),
      `${scrubbed ? "The bytes have left the store's files." : NOT_SCRUBBED} Backups and exports keep their copies.`,
    ];
    const unshown = { items: [], unlisted: 0, samples: [] };
    return {
      data: { confirmed: true, erased, ...unshown, repeats: repeatIds(erasure), receipt, scrubbed },
      text: () => lines.join('\n'),
    };
  },
});

function preview(target: Target, erasure: Erasure, traces: readonly LedgerWrite[]): Reply<Output> {
  const all = itemsOf(erasure, traces);
  const items = all.slice(0, MAX_LISTED).map((one) => ({ ...one, text: excerptOf(one.text, target.containing) }));
  const samples = ['fact', 'message'].flatMap((wanted) =>
    items.flatMap(({ type, text }) => (type === wanted ? text : [])).slice(0, SAMPLES),
  );
  const [erased, version] = [countsOf(erasure, traces), versionOf(target, erasure, traces)];
  const [by, value] = Object.entries(target)[0] as [string, string];
  const heading = [
    `Preview only. Erasing by ${by} "${inline(value, 100)}" would erase ${summary(erased)}.`,
    ...repeatsLine(erasure),
    `To erase exactly this, repeat the call with confirm and seen ${version} (--confirm --seen ${version}). It cannot be undone.`,
  ];
  const lines = items.map(({ type, text, why }) => `- ${type}: ${text} (${inline(why)})`);
  const rest = (shown: number): string | undefined =>
    shown < all.length ? `And ${all.length - shown} more. The JSON result lists up to ${MAX_LISTED}.` : undefined;
  const unlisted = all.length - items.length;
  return {
    data: { confirmed: false, erased, items, unlisted, version, samples, repeats: repeatIds(erasure) },
    text: () => withinBudget(heading.join('\n'), lines, rest),
  };
}

function itemsOf({ found, unquoted, rulings }: Erasure, traces: readonly LedgerWrite[]): Item[] {
  const listed = (type: Item['type'], text: string, why: string): Item => ({ type, text, why });
  return [
    ...[...found.facts.values()].flatMap(({ record, why }) => (record.erased ? [] : listed('fact', record.text, why))),
    ...traces.flatMap(({ ledger, entry }) =>
      ledger === 'aliases' ? listed('alias', `${entry.alias} means ${entry.name}`, 'it contains it') : [],
    ),
    ...unquoted.map(({ text }) => listed('quote', text, 'the fact stays, and loses a quote from a message that goes')),
    ...rulings.map(({ by, note }) =>
      listed(
        'ruling',
        note ? `${by}: ${note}` : `A ruling by ${by}`,
        'it loses its note or name, or goes with its fact',
      ),
    ),
    ...[...found.messages.values()].map(({ record, why }) => listed('message', record.text, why)),
  ];
}

/** The start of a text, or the part of it that holds the words. */
function excerptOf(text: string, words = ''): string {
  const start = text.toLowerCase().indexOf(words.toLowerCase()) - EXCERPT.before;
  return inline(
    start > 0 && text.length > EXCERPT.length ? `…${text.slice(start).toWellFormed()}` : text,
    EXCERPT.length,
  );
}

/** Changes with the target, and with anything that a preview lists. */
function versionOf(target: Target, { found, unquoted, rulings }: Erasure, traces: readonly LedgerWrite[]): string {
  const aliases = traces.flatMap(({ ledger, entry }) => (ledger === 'aliases' ? entry.key : []));
  const ids = [...found.facts.keys(), ...found.messages.keys(), ...[...unquoted, ...rulings].map(({ id }) => id)];
  return keyOf([target, ids.sort(), aliases.sort()], 12);
}

function countsOf(erasure: Erasure, traces: readonly LedgerWrite[]): Output['erased'] {
  const { found, entities, contradictions, rulings, unquoted } = erasure;
  const [auditEntries = 0, aliases = 0] = ['audit', 'aliases'].map(
    (name) => traces.filter(({ ledger }) => ledger === name).length,
  );
  return {
    facts: [...found.facts.values()].filter(({ record }) => !record.erased).length,
    messages: found.messages.size,
    entities: entities.length,
    contradictions,
    rulings: rulings.length,
    auditEntries,
    aliases,
    quotes: unquoted.length,
    otherRecords: traces.length - auditEntries - aliases + found.recordedMessages.length,
  };
}

function summary({ facts, messages, contradictions, aliases, quotes }: Output['erased']): string {
  return [
    count(facts, 'fact'),
    count(messages, 'message'),
    count(contradictions, 'contradiction'),
    ...(aliases > 0 ? [aliases === 1 ? '1 alias' : `${aliases} aliases`] : []),
    ...(quotes > 0 ? [`quotes of ${count(quotes, 'other fact')}`] : []),
  ].join(', ');
}

function repeatIds({ repeats }: Erasure): string[] {
  return repeats.slice(0, LIMITS.page).map(({ id }) => id);
}

function repeatsLine({ repeats }: Erasure): string[] {
  if (repeats.length === 0) return [];
  const ids = repeats.slice(0, SAMPLES).map(({ id }) => id);
  return [
    `The same is said in ${count(repeats.length, 'other fact')} (${ids.join(', ')}). To reach those too, use containing.`,
  ];
}
