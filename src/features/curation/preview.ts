import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import type { Appended, Context, Reply, Runtime } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { factLine } from '../../core/view/lines.ts';
import { rowPresenter } from '../../core/view/present.ts';
import { readViewOf } from '../../core/view/view.ts';
import { HithertoError } from '../../shared/errors.ts';
import { keyOf } from '../../shared/ids.ts';
import type { IndexedRow } from '../../store/records.ts';
import type { Writer } from '../../store/store.ts';
import { contains, instant } from '../../timeline/intervals.ts';
import { isInView } from '../../timeline/scope.ts';
import { isDisputed } from '../../timeline/view.ts';

// Showing what a write would do before it is made, and refusing it if it would then do something else.

const consequence = z.object({ change: z.enum(['disputed', 'stops', 'returns']), fact: shapes.fact });

type Consequence = z.output<typeof consequence>;

const PHRASES: Record<Consequence['change'], string> = {
  disputed: 'In dispute',
  stops: 'Stops holding',
  returns: 'Holds again',
};

export const previewInput = {
  preview: z.boolean().optional().describe('Give the consequences and store nothing'),
  seen: fields.name.optional().describe("The preview's version. If the consequences differ, the call is refused"),
};

export const previewOutput = {
  consequences: z.array(consequence).describe('How it changes what holds now.'),
  version: z.string().describe('Of the consequences; "none" if there are none. Give it as seen.'),
};

type Previewed = z.output<z.ZodObject<typeof previewOutput>>;

/** Makes a write for real and rolls it back, so that a preview cannot differ from the thing itself. */
export async function dryRun<T>({ write }: Runtime, work: (context: Context<Writer>) => Promise<T>): Promise<T> {
  const rollback = new Error('A dry run is never committed.');
  let outcome: T | undefined;
  try {
    await write(async (context) => {
      outcome = await work(context);
      throw rollback;
    });
  } catch (error) {
    if (error !== rollback) throw error;
  }
  return outcome as T;
}

/** Runs a write, or only previews it, and adds its consequences to the reply. */
export function writeOrPreview<Data>(
  runtime: Runtime,
  { preview, seen }: { readonly preview?: boolean; readonly seen?: string },
  write: (context: Context<Writer>) => Promise<Reply<Data>>,
): Promise<Reply<Data & Previewed>> {
  const work = async (context: Context<Writer>): Promise<Reply<Data & Previewed>> => {
    const appended: Appended[] = [];
    const note = async (_: Context, one: Appended): Promise<[]> => {
      appended.push(one);
      return [];
    };
    const reply = await write({ ...context, subscribers: [...context.subscribers, note] });
    const consequences = await consequencesOf(context, appended);
    // By text, as a new fact has another id each time.
    const listed = consequences.map(({ change, fact }) => [change, fact.text, fact.project].join()).sort();
    const version = listed.length === 0 ? 'none' : keyOf(listed, 12);
    if (seen !== undefined && seen !== version) {
      throw new HithertoError(
        'conflict',
        'This would do more than you were shown. Nothing was stored. Look at it again.',
      );
    }
    const lines = consequences.map(({ change, fact }) => `- ${PHRASES[change]}: ${factLine(fact)}`);
    const heading = `Preview only (version ${version}).${lines.length === 0 ? ' No other fact would change.' : ''}`;
    return {
      data: { ...reply.data, consequences, version },
      text: () => (preview ? [heading, ...lines].join('\n') : reply.text()),
    };
  };
  return preview ? dryRun(runtime, work) : runtime.write(work);
}

/** Compares what holds now, as it was known just before the write and as it is known after it. */
async function consequencesOf(context: Context, appended: readonly Appended[]): Promise<Consequence[]> {
  const view = readViewOf(context);
  const { store, viewer, knownAt: now } = view;
  const topics = new Set(appended.flatMap(({ rows }) => rows.map(({ topic }) => topic)));
  const added = new Set(appended.flatMap(({ facts }) => facts.map(({ id }) => id)));
  const holding = async (knownAt: number): Promise<IndexedRow[]> => {
    const rows: IndexedRow[] = [];
    for (const topic of topics) rows.push(...(await store.rows({ topic }, knownAt)));
    return rows.filter((row) => contains(row, now) && isInView(row.scope, viewer));
  };
  const [before, after] = [await holding(now - 1), await holding(now)];
  const match = (row: IndexedRow, others: readonly IndexedRow[]): IndexedRow | undefined =>
    others.find(({ claims }) => claims.some((claim) => row.claims.includes(claim)));
  const disputed = (row?: IndexedRow): boolean => row !== undefined && isDisputed(row, viewer, now, instant(now));

  const changes = before.flatMap((row): [Consequence['change'], IndexedRow][] =>
    match(row, after) ? [] : [['stops', row]],
  );
  for (const row of after) {
    const old = match(row, before);
    if (disputed(row) && !disputed(old)) changes.push(['disputed', row]);
    else if (!old && !added.has(row.id)) changes.push(['returns', row]);
  }
  const present = await rowPresenter(view, [...before, ...after]);
  return changes.map(([change, row]) => ({ change, fact: present(row) }));
}
