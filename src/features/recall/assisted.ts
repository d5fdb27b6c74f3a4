import type { Context, Runtime } from '../../core/call/operation.ts';
import { withoutTimePhrase } from '../../core/call/times.ts';
import { NO_ALIASES } from '../../core/search/aliases.ts';
import { clipped, messagePassage } from '../../core/search/passages.ts';
import { Query } from '../../core/search/query.ts';
import { indexOf } from '../../core/search/vector-index.ts';
import { type PagedInput, Pager } from '../../core/view/paging.ts';
import type { LocalModels } from '../../models/ports.ts';
import type { Candidate, Shortlist } from './message-search.ts';
import type { Hints } from './sought.ts';
import { inFirstPerson } from './speakers.ts';

/** Long enough for a model to load on a busy machine. */
const PATIENCE_MS = 10_000;
/** How many messages the reranker reads, and how much of each. */
const RERANKED = { messages: 20, length: 500 } as const;
/** Past this many searches at once, the later ones would wait longer for the reranker than it is worth. */
const MAX_RERANKING = 4;

let reranking = 0;

/** One reading of a page. */
export interface Pass {
  /** Unset if the page did not get as far as a search of the messages. */
  readonly shortlist?: Shortlist;
}

/**
 * Reads a page with the query's vector, and again if the messages that it reached call for another vector or the
 * reranker. The models run between the transactions, and one that fails or is late is done without.
 */
export async function withModels<Result extends Pass>(
  runtime: Runtime,
  input: PagedInput & { readonly query?: string },
  pass: (context: Context, hints: Hints) => Promise<Result>,
): Promise<Result> {
  const { local } = runtime.models;
  const byWords = (): Promise<Result> => runtime.read((context) => pass(context, {}));
  if (!local) return byWords();
  const query = new Query(withoutTimePhrase(input.query ?? '', runtime.calendar()), NO_ALIASES);
  const vectorOf = async (text: string): Promise<Float32Array | undefined> =>
    (await inTime(() => local.embed([clipped(text)])))?.[0];
  const vector = query.isLiteral ? undefined : await vectorOf(query.text);
  if (!vector) return byWords();

  const index = indexOf(local, runtime.caller.dataset);
  const first = await runtime.read(async (context) => {
    const isBehind = !(await index.catchUp(context.store));
    const whole = { vector, model: local.embedder, index, upTo: new Pager(input, context.calendar.now).now };
    return { isBehind, whole, result: await pass(context, { facts: whole, messages: whole }) };
  });
  // If this fails, the next search starts it again.
  if (first.isBehind) index.load(runtime).catch(() => {});

  let { result } = first;
  let hints: Hints = { facts: first.whole, messages: first.whole };
  const reworded = inFirstPerson(query.text, result.shortlist?.speakers ?? []);
  const asSpoken = reworded === query.text ? undefined : await vectorOf(reworded);
  if (asSpoken) {
    hints = { ...hints, messages: { ...first.whole, vector: asSpoken } };
    result = await runtime.read((context) => pass(context, hints));
  }
  const logits = query.isLong ? undefined : await rerank(local, query.text, result.shortlist?.candidates ?? []);
  return logits ? runtime.read((context) => pass(context, { ...hints, logits })) : result;
}

async function rerank(
  local: LocalModels,
  question: string,
  candidates: readonly Candidate[],
): Promise<Map<string, number> | undefined> {
  const read = candidates.slice(0, RERANKED.messages);
  if (!local.rerank || read.length < 2 || reranking >= MAX_RERANKING) return undefined;
  const passages = read.map(({ message }) => messagePassage(message).slice(0, RERANKED.length).toWellFormed());
  const logits = await inTime(async () => {
    reranking++;
    try {
      return await local.rerank?.(clipped(question), passages);
    } finally {
      reranking--;
    }
  });
  return logits && new Map(read.map(({ message }, index) => [message.key, logits[index] ?? 0]));
}

async function inTime<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), PATIENCE_MS);
  });
  try {
    return await Promise.race([work(), late]);
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
