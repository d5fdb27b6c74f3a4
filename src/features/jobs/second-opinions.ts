import { judgeWithLanguageModel } from '../../analysis/compare/llm/judge.ts';
import { compareWithModels } from '../../analysis/compare/local/compare.ts';
import { masked } from '../../core/call/masking.ts';
import type { Context, Runtime } from '../../core/call/operation.ts';
import { CALL_SIZE, judgingJobs } from '../../core/jobs/enqueue.ts';
import type { Outcome } from '../../core/jobs/queue.ts';
import { loadAliases } from '../../core/search/aliases.ts';
import { nearestClaims } from '../../core/search/nearest.ts';
import { indexOf } from '../../core/search/vector-index.ts';
import { iso } from '../../core/view/present.ts';
import { judge, textsInQuestion } from '../../core/write/detect.ts';
import type { LanguageModel } from '../../models/llm/client.ts';
import type { LocalModels } from '../../models/ports.ts';
import type { Job } from '../../store/model-records.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { type Finding, SURE } from '../../timeline/log.ts';
import { compareStatements } from '../../timeline/order.ts';

// Models open and close review items. They never retire or merge a fact: nobody is there to be told, as a writer is.

const LOCAL_DETECTOR = 'local models';
const LLM_DETECTOR = 'language model';
const LLM_CONFIDENCE = 0.79;
const MAX_LOCAL_CONFIDENCE = 0.78;
const NEAREST = 5;

const COMPATIBLE = { relation: 'compatible', confidence: 1, reason: 'both can hold' } as const;

interface Pair {
  readonly earlier: StoredFact;
  readonly later: StoredFact;
  /** The unsure clash that stands between them, if one does. */
  readonly doubted?: Finding;
}

type Clash = Pick<Finding, 'confidence' | 'reason'>;

/** Compares new facts with those nearest in meaning, and looks again at their unsure clashes. */
export async function compare(job: Job, { read, caller }: Runtime, local: LocalModels): Promise<Outcome> {
  const facts = await read(({ store }) => spokenFacts(store, job.facts));
  const vectors = facts.length === 0 ? [] : await local.embed(facts.map(({ gist, text }) => gist ?? text));
  await indexOf(local, caller.dataset).load({ read });
  const asked = await read(async (context) => {
    const aliases = await loadAliases(context.store);
    const near = (await nearPairs(context, facts, vectors)).filter(
      ({ earlier, later }) => !judge(earlier, later, aliases),
    );
    const doubted = await doubtedPairs(context, job.facts, [LOCAL_DETECTOR, LLM_DETECTOR]);
    return distinct([...near, ...doubted]).flatMap((pair) => {
      const texts = textsInQuestion(pair.earlier, pair.later, aliases);
      return texts ? [{ pair, texts }] : [];
    });
  });
  const found = await compareWithModels(
    asked.map(({ texts }) => texts),
    local,
  );
  const opinions = asked.map(({ pair }, index): [Pair, Clash | undefined] => {
    const clash = found[index]?.relation === 'clash' ? found[index] : undefined;
    return [pair, clash && { reason: clash.reason, confidence: Math.min(clash.confidence, MAX_LOCAL_CONFIDENCE) }];
  });
  return async (context) => {
    const findings = await findingsOf(context, opinions, LOCAL_DETECTOR);
    return { findings, ledgerWrites: await judgingJobs(context, findings) };
  };
}

/** Asks a language model about one call's worth of unsure clashes. */
export async function judgeDoubts(job: Job, { read }: Runtime, model: LanguageModel): Promise<Outcome> {
  const doubted = await read((context) => doubtedPairs(context, job.facts, [LLM_DETECTOR]));
  const pairs = doubted.filter(({ earlier, later }) => [earlier, later].every(({ id }) => job.facts.includes(id)));
  const asked = pairs.slice(0, CALL_SIZE['llm-judge']);
  const side = ({ text, validFrom, author }: StoredFact) => ({ text, validFrom: iso(validFrom), author });
  const sides = asked.map(({ earlier, later }) => ({ earlier: side(earlier), later: side(later) }));
  const answers = asked.length === 0 ? [] : (await judgeWithLanguageModel(model, sides)).opinions;
  const opinions = asked.flatMap((pair, index): [Pair, Clash | undefined][] => {
    const answer = answers[index];
    if (!answer) return [];
    const reason = masked(answer.reason, new Set());
    return [[pair, answer.relation === 'clash' ? { reason, confidence: LLM_CONFIDENCE } : undefined]];
  });
  return async (context) => ({ findings: await findingsOf(context, opinions, LLM_DETECTOR) });
}

async function spokenFacts(store: Reader, ids: readonly string[]): Promise<StoredFact[]> {
  return (await store.facts({ ids: [...new Set(ids)] })).filter(({ erased }) => !erased);
}

function pairOf(a: StoredFact, b: StoredFact, doubted?: Finding): Pair {
  return compareStatements(a, b) < 0 ? { earlier: a, later: b, doubted } : { earlier: b, later: a, doubted };
}

function nameOf({ earlier, later }: Pair): string {
  return [earlier.claim, later.claim].sort().join();
}

/** Of two on the same claims, the last. */
function distinct(pairs: readonly Pair[]): Pair[] {
  return [...new Map(pairs.map((pair) => [nameOf(pair), pair])).values()];
}

async function nearPairs(context: Context, facts: readonly StoredFact[], vectors: Float32Array[]): Promise<Pair[]> {
  // One more, because the nearest is the fact itself.
  const nearest = await nearestClaims(context, vectors, NEAREST + 1);
  const claims = await context.store.claims([...new Set(nearest.flat().map(({ claim }) => claim))]);
  const others = await spokenFacts(
    context.store,
    claims.map(({ fact }) => fact),
  );
  return facts.flatMap((fact, index) =>
    others
      .filter((other) => nearest[index]?.some(({ claim }) => claim === other.claim))
      .map((other) => pairOf(fact, other)),
  );
}

/** The unsure clashes of these facts that nobody has ruled on, leaving out those that these detectors found. */
async function doubtedPairs(
  { store, calendar }: Context,
  ids: readonly string[],
  except: readonly string[],
): Promise<Pair[]> {
  const findings = (await store.edges({ facts: [...new Set(ids)] }, calendar.now))
    .flatMap(({ clash, ruling }) => (clash.ground === 'text' && !ruling ? clash.verdict : []))
    .filter(({ confidence, detector }) => confidence < SURE && !except.includes(detector));
  const facts = await spokenFacts(
    store,
    findings.flatMap(({ first, second }) => [first, second]),
  );
  return distinct(
    findings.flatMap((finding) => {
      const [a, b] = facts.filter(({ id }) => id === finding.first || id === finding.second);
      return a && b ? pairOf(a, b, finding) : [];
    }),
  );
}

/** The opinions that are still news: facts may have been erased or ruled on while the model worked. */
async function findingsOf(
  context: Context,
  opinions: readonly [Pair, Clash | undefined][],
  detector: string,
): Promise<Finding[]> {
  const news = opinions.filter(([{ doubted }, clash]) =>
    clash ? clash.confidence > (doubted?.confidence ?? 0) : doubted,
  );
  if (news.length === 0) return [];
  const ids = news.flatMap(([{ earlier, later }]) => [earlier.id, later.id]);
  const present = new Set((await spokenFacts(context.store, ids)).map(({ id }) => id));
  const standing = new Map((await doubtedPairs(context, ids, [])).map((pair) => [nameOf(pair), pair.doubted]));
  return news.flatMap(([pair, clash]): Finding[] => {
    const { earlier, later, doubted } = pair;
    if (!present.has(earlier.id) || !present.has(later.id) || Boolean(doubted) !== standing.has(nameOf(pair)))
      return [];
    const finding = clash ? ({ relation: 'clash', ...clash } as const) : COMPATIBLE;
    return [
      {
        first: earlier.id,
        second: later.id,
        ...finding,
        detector,
        learnedAt: Math.max(earlier.learnedAt, later.learnedAt),
      },
    ];
  });
}
