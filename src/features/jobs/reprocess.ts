import { z } from 'zod';
import { quote } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineWrite } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { loadAliases, NO_ALIASES } from '../../core/search/aliases.ts';
import { count } from '../../core/view/lines.ts';
import { listed, Pager } from '../../core/view/paging.ts';
import { scanLog } from '../../core/view/scan.ts';
import { append } from '../../core/write/append.ts';
import { findCandidates } from '../../core/write/candidates.ts';
import { withIndexTerms } from '../../core/write/compose.ts';
import { findingOn, judge } from '../../core/write/detect.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { StoredFact, StoredMessage } from '../../store/records.ts';
import type { Writer } from '../../store/store.ts';
import type { Finding } from '../../timeline/log.ts';
import { isDocument } from '../documents/version.ts';
import { newGuesses } from './reextract.ts';

const PAGE = 200;

const reprocessed = z.object({
  messages: z.int().describe('How many were read.'),
  facts: z.int().describe('How many new ones they gave.'),
  links: z.int().describe('Repeats and clashes that aliases showed.'),
  jobs: z.int().describe('Always 0: a reader takes unread turns by itself.'),
});

export function reprocessedLine({ messages, facts, links }: z.output<typeof reprocessed>): string {
  return `Read ${count(messages, 'message')}: ${count(facts, 'new fact')}, and ${count(links, 'link')} through aliases.`;
}

export const reprocess = defineWrite({
  title: 'Reprocess stored messages',
  description:
    'Run the built-in rules over unread messages again, and compare stored facts under ' +
    "today's aliases. It only adds, and leaves alone what somebody has ruled on. It does a page at a time.",
  role: 'admin',
  input: z.strictObject({
    sessionId: fields.name.optional().describe('Only this session'),
    cursor: fields.paging.cursor,
  }),
  output: reprocessed.extend({ cursor: shapes.cursor }),

  async run(input, context) {
    if (input.sessionId !== undefined && input.cursor === undefined) await checkSession(context, input.sessionId);
    const pager = new Pager(input, context.calendar.now);
    const page = await pager.read(
      (['messages', 'facts'] as const).map((kind) =>
        listed<StoredMessage | StoredFact, StoredMessage | StoredFact>(
          async function* (start) {
            for await (const { seq, record } of scanLog(context.store, kind, start && start.at - 1)) {
              yield { record, position: { at: seq, key: '' } };
            }
          },
          (record) => [record],
        ),
      ),
      PAGE,
    );
    // A document's facts come from its layout, and importing it again is what rereads that.
    const chosen = page.items.filter(
      ({ sessionId, recordedAt }) =>
        recordedAt < pager.now && !isDocument(sessionId) && (input.sessionId ?? sessionId) === sessionId,
    );
    const messages = chosen.filter((item) => 'role' in item).filter(({ role }) => role !== 'tool');
    const counts = await reread(
      context,
      messages,
      chosen.filter((item) => 'claim' in item).filter(({ erased }) => !erased),
    );
    const data = { ...counts, cursor: page.cursorAfter(page.items.length) };
    return { data, text: () => reprocessedLine(data) + (data.cursor ? ` Go on with the cursor ${data.cursor}.` : '') };
  },
});

async function checkSession({ store }: Context, sessionId: string): Promise<void> {
  if ((await store.lastMessages(sessionId, 1)).length > 0) return;
  throw new HithertoError(
    'not_found',
    `sessionId: there are no messages of ${quote(sessionId)} in this dataset. explain shows a fact's session.`,
  );
}

async function reread(
  context: Context<Writer>,
  messages: readonly StoredMessage[],
  stored: readonly StoredFact[],
): Promise<z.output<typeof reprocessed>> {
  const facts = await newGuesses(context, messages);
  const findings = await findingsThroughAliases(context, stored);

  if (facts.length + findings.length > 0) {
    const noted = auditEntry(context, {
      ids: facts.map(({ fact }) => fact.id),
      detail: count(messages.length, 'message'),
    });
    await append(context, { facts, findings, detect: true, ledgerWrites: [noted] });
  }
  return { messages: messages.length, facts: facts.length, links: findings.length, jobs: 0 };
}

/** What the detector finds between stored facts only because of an alias, and has not logged yet. */
async function findingsThroughAliases({ store }: Context, stored: readonly StoredFact[]): Promise<Finding[]> {
  const aliases = await loadAliases(store);
  const named = stored.filter(
    ({ text, subject, object }) => aliases.spellingsOf([text, subject, object].join('\n')).length > 0,
  );
  const pairs = (await findCandidates(store, named.map(withIndexTerms), aliases)).flatMap((candidates, index) =>
    candidates.flatMap(({ fact: other }) => {
      const fact = named[index] as StoredFact;
      const comparison = isDocument(other.sessionId) ? undefined : judge(fact, other, aliases);
      const isNews = comparison && comparison.relation !== judge(fact, other, NO_ALIASES)?.relation;
      return isNews ? { claims: [fact.claim, other.claim].sort(), finding: findingOn(other, fact, comparison) } : [];
    }),
  );
  const claims = await store.claims([...new Set(pairs.flatMap((pair) => pair.claims))]);
  const logged = new Set<string>();
  for (const { facts, findings } of (await store.logs([...new Set(claims.map(({ topic }) => topic))])).values()) {
    const claimOf = new Map(facts.map(({ id, claim }) => [id, claim]));
    for (const { first, second } of findings) logged.add([claimOf.get(first), claimOf.get(second)].sort().join());
  }
  return pairs
    .filter((pair) => !logged.has(pair.claims.join()) && logged.add(pair.claims.join()))
    .map(({ finding }) => finding);
}
