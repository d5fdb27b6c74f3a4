import { z } from 'zod';
import { refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import * as fields from '../../core/call/fields.ts';
import { defineOperation } from '../../core/call/operation.ts';
import { count, inline } from '../../core/view/lines.ts';
import { LIMITS } from '../../shared/limits.ts';
import { type Erasure, erase, planErasure } from './erase.ts';

const SAMPLES = 5;
const MIN_CONTAINED = 3;

export const NOT_SCRUBBED =
  "No query returns it now, but its bytes may remain in the store's files: Neo4j keeps them in its logs, and SQLite until other processes let go of it.";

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
  }),
  output: z.object({
    confirmed: z.boolean().describe('False for a preview, which changes nothing.'),
    erased: z.object({
      facts: z.int(),
      messages: z.int(),
      entities: z.int(),
      contradictions: z.int(),
      rulings: z.int().describe('Those that lose a note or a name, or go with their topic.'),
      auditEntries: z.int().describe('Those that lose a name or a session id.'),
    }),
    samples: z.array(z.string()).describe('In a preview, some of the texts that would go.'),
    repeats: z.array(z.string()).describe('Ids of facts that say the same and are not erased.'),
    receipt: z.string().optional().describe("The audit entry's id."),
    scrubbed: z.boolean().optional().describe("Whether the bytes have left the store's files."),
  }),

  async execute({ confirm, ...target }, { read, write, store }) {
    const given = Object.keys(target);
    if (given.length !== 1) refuse('Give exactly one of id, sessionId, author and containing.');
    if ((target.containing?.length ?? MIN_CONTAINED) < MIN_CONTAINED) {
      refuse(`containing needs at least ${MIN_CONTAINED} characters, or it would match nearly everything.`);
    }
    if (!confirm) {
      const erasure = await read((context) => planErasure(context, target));
      const { facts, messages } = erasure.found;
      const samples = [...facts.slice(0, SAMPLES), ...messages.slice(0, SAMPLES)].flatMap(
        ({ text }) => inline(text, 200) || [],
      );
      const lines = [`Preview only. This would erase ${summary(erasure)}.`, ...samples.map((text) => `- ${text}`)];
      return {
        data: { confirmed: false, ...outcome(erasure), samples },
        text: () =>
          [...lines, ...repeatsLine(erasure), 'To erase, repeat the call with confirm. It cannot be undone.'].join(
            '\n',
          ),
      };
    }

    const { erasure, receipt } = await write(async (context) => {
      const erasure = await planErasure(context, target);
      // The entry says by what kind of target, and never which.
      const { entry } = auditEntry(context, { detail: `by ${given[0]}: ${summary(erasure)}` });
      await erase(context, erasure, { ledger: 'audit', entry });
      return { erasure, receipt: entry.key };
    });
    // The erasure is committed, so a scrub that fails is reported and not thrown. The store tries again.
    const scrubbed = await store.scrub().catch(() => false);
    const closing = scrubbed ? "The bytes have left the store's files." : NOT_SCRUBBED;
    return {
      data: { confirmed: true, ...outcome(erasure), samples: [], receipt, scrubbed },
      text: () =>
        [
          `Erased ${summary(erasure)}. Receipt: ${receipt}.`,
          ...repeatsLine(erasure),
          `${closing} Backups and exports keep their copies.`,
        ].join('\n'),
    };
  },
});

function outcome({ counts, repeats }: Erasure): { erased: Erasure['counts']; repeats: string[] } {
  return { erased: counts, repeats: repeats.slice(0, LIMITS.page).map(({ id }) => id) };
}

function summary({ counts }: Erasure): string {
  return [
    count(counts.facts, 'fact'),
    count(counts.messages, 'message'),
    count(counts.contradictions, 'contradiction'),
  ].join(', ');
}

function repeatsLine({ repeats }: Erasure): string[] {
  if (repeats.length === 0) return [];
  const ids = repeats.slice(0, SAMPLES).map(({ id }) => id);
  return [
    `The same is said in ${count(repeats.length, 'other fact')} (${ids.join(', ')}). To reach those too, use containing.`,
  ];
}
