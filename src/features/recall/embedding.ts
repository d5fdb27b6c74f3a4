import type { Context, Runtime } from '../../core/call/operation.ts';
import { withoutTimePhrase } from '../../core/call/times.ts';
import { NO_ALIASES } from '../../core/search/aliases.ts';
import type { Meaning } from '../../core/search/nearest.ts';
import { clipped } from '../../core/search/passages.ts';
import { Query } from '../../core/search/query.ts';
import { indexOf } from '../../core/search/vector-index.ts';
import { type PagedInput, Pager } from '../../core/view/paging.ts';

/** Long enough for the model to load on a busy machine. */
const PATIENCE_MS = 10_000;

/** Undefined if there is no model, or the query only names things. */
export function textToEmbed({ models, calendar }: Runtime, text = ''): string | undefined {
  const query = models.local && new Query(withoutTimePhrase(text, calendar()), NO_ALIASES);
  return query && !query.isLiteral ? clipped(query.text) : undefined;
}

/** Runs a read with the query's vector. The model runs before the transaction; if it fails or is late, words must do. */
export async function readWithMeaning<Result>(
  runtime: Runtime,
  input: PagedInput & { readonly query?: string },
  read: (context: Context, meaning?: Meaning) => Promise<Result>,
): Promise<Result> {
  const { local } = runtime.models;
  const text = textToEmbed(runtime, input.query);
  const [vector] = (local && text !== undefined && (await inTime(() => local.embed([text])))) || [];
  if (!local || !vector) return runtime.read((context) => read(context));

  const index = indexOf(local, runtime.caller.dataset);
  const { isBehind, result } = await runtime.read(async (context) => {
    const isBehind = !(await index.catchUp(context.store));
    const meaning = { vector, model: local.embedder, index, upTo: new Pager(input, context.calendar.now).now };
    return { isBehind, result: await read(context, index.size > 0 ? meaning : undefined) };
  });
  // If this fails, the next search starts it again.
  if (isBehind) index.load(runtime).catch(() => {});
  return result;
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
