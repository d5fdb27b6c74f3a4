import { chunksOf, extractWithLanguageModel } from '../../analysis/extract/llm/extract.ts';
import { extractWithModels } from '../../analysis/extract/local/extract.ts';
import { masked } from '../../core/call/masking.ts';
import type { Runtime } from '../../core/call/operation.ts';
import type { Outcome } from '../../core/jobs/queue.ts';
import { NO_ALIASES } from '../../core/search/aliases.ts';
import { iso } from '../../core/view/present.ts';
import { findingOn, judge } from '../../core/write/detect.ts';
import type { LanguageModel } from '../../models/llm/client.ts';
import type { LocalModels } from '../../models/ports.ts';
import type { Job } from '../../store/model-records.ts';
import type { StoredMessage } from '../../store/records.ts';
import type { Finding } from '../../timeline/log.ts';
import { withoutRecalledLines } from '../sessions/envelope.ts';
import { type Exchange, type Extraction, turnsOf } from '../sessions/found.ts';
import { exchangesOf, type LateFact, lateFacts } from '../sessions/later.ts';

/** Sure only if a person said it and the model found it unmistakable. */
const LLM_CONFIDENCE = { sure: 0.85, unsure: 0.6 } as const;

function exchangesIn({ messages }: Job, { read }: Runtime): Promise<Exchange[]> {
  return read(async ({ store }) =>
    exchangesOf(
      store,
      (await store.messages(messages)).sort((a, b) => a.place - b.place),
    ),
  );
}

export async function extractLocally(job: Job, runtime: Runtime, local: LocalModels): Promise<Outcome> {
  const exchanges = await exchangesIn(job, runtime);
  const found = await extractWithModels(exchanges.map(turnsOf), local);
  const readings = exchanges.map(({ message }, index) => ({ source: message.key, extractions: found[index] ?? [] }));
  return async (context) => ({ facts: (await lateFacts(context, readings)).map(({ fresh }) => fresh) });
}

/** Makes one call. If the messages need more, the job goes back into the queue for the next. */
export async function extractByLlm(job: Job, runtime: Runtime, model: LanguageModel): Promise<Outcome> {
  const exchanges = await exchangesIn(job, runtime);
  const turnOf = ({ key, role, author, at, text }: StoredMessage) => ({
    key,
    role,
    author,
    at: iso(at),
    text: withoutRecalledLines(text),
  });
  const [chunks, done] = [chunksOf(exchanges.map(({ message }) => turnOf(message))), job.done ?? 0];
  const chunk = chunks[done];
  if (!chunk) return async () => ({});
  const before = exchanges.find(({ message }) => message.key === chunk[0]?.key)?.previous;
  const { facts } = await extractWithLanguageModel(model, chunk, { before: before && turnOf(before) });

  const quotes = new Map<Extraction, string>();
  const readings = facts.map(({ source, quote, certain, ...said }) => {
    const confidence = certain && said.basis === 'stated' ? LLM_CONFIDENCE.sure : LLM_CONFIDENCE.unsure;
    const finding = { ...masked(said, new Set()), confidence };
    quotes.set(finding, quote);
    return { source, extractions: [finding] };
  });
  return async (context) => {
    // A reading that clashes with the message's own words is a misreading.
    const late = (await lateFacts(context, readings)).filter(({ fresh, siblings }) =>
      siblings.every((known) => judge(fresh.fact, known, NO_ALIASES)?.relation !== 'clash'),
    );
    return {
      facts: late.map(({ fresh }) => fresh),
      findings: rewordings(late, quotes),
      detect: true,
      rest: done + 1 < chunks.length ? { ...job, at: 0, done: done + 1, attempts: 0 } : undefined,
    };
  };
}

/** Where the model and the built-in extractor each made one fact of the same words, the two are one row. */
function rewordings(late: readonly LateFact[], quotes: ReadonlyMap<Extraction, string>): Finding[] {
  const bare = (text = ''): string =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  const matches = late.flatMap(({ fresh, finding, siblings }) => {
    const quote = bare(quotes.get(finding));
    const overlapping = siblings.filter(
      ({ text, triple }) => !triple && (bare(text).includes(quote) || quote.includes(bare(text))),
    );
    return overlapping.map((known) => ({ known, fact: fresh.fact }));
  });
  return matches
    .filter(
      (match) =>
        !matches.some((other) => other !== match && (other.known === match.known || other.fact === match.fact)),
    )
    .map(({ known, fact }) => findingOn(known, fact, { relation: 'same' }));
}
