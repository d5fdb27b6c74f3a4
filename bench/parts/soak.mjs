// Whether memory stays level under a long mixed load. BENCH_MINUTES sets its length.
import { iso } from '../support/corpus.mjs';
import { against, mb, report } from '../support/report.mjs';
import { memoryOf } from '../support/server.mjs';
import { embeddedStore, withEmbedded } from '../support/stores.mjs';
import { recalls, writes } from '../support/tasks.mjs';
import { p50, timed } from '../support/timing.mjs';
import { firstOf, ordinarySession } from '../support/transcripts.mjs';

const SIZE = 100_000;
const MINUTES = Number(process.env.BENCH_MINUTES ?? 20);
const [CLIENTS, SPELLS] = [5, 10];
/** Memory counts as level if the last spell's is within this of the middle one's. The caches fill before that. */
const MAX_GROWTH = 1.05;

export const prepare = () => embeddedStore(SIZE);

/** A new session: its brief, some turns, and some questions and changes. */
function sessionOf(server, facts, number) {
  const messages = firstOf(ordinarySession([], number), 12).map((message) => ({ ...message, at: iso(Date.now()) }));
  const project = `repo${1 + (number % 20)}`;
  const task = (name, input, expected) => ({
    about: name,
    run: () => server.call(name, { project, ...input }),
    isRight: (reply) => reply.includes(expected),
  });
  return [
    task('brief', {}, '[f_'),
    task('ingest_session', { sessionId: `soak${number}`, messages }, 'Stored 12 new messages'),
    ...writes(server, facts, 2, 2 * number),
    ...recalls(server, facts, 8, 2 * number + 1),
  ];
}

export function measure() {
  return withEmbedded(SIZE, async (server, facts) => {
    const sizes = [];
    let [sessions, calls] = [0, 0];
    const sampler = setInterval(() => sizes.push(memoryOf(server.child, 'VmRSS')), 1000);
    const end = performance.now() + MINUTES * 60_000;
    const client = async () => {
      while (performance.now() < end) {
        const times = await timed(sessionOf(server, facts, 1000 + sessions++));
        calls += times.length;
      }
    };
    await Promise.all(Array.from({ length: CLIENTS }, client)).finally(() => clearInterval(sampler));

    const startOf = (spell) => Math.floor((spell * sizes.length) / SPELLS);
    const levels = Array.from({ length: SPELLS }, (_, spell) => p50(sizes.slice(startOf(spell), startOf(spell + 1))));
    const isLevel = levels.at(-1) <= MAX_GROWTH * levels[SPELLS / 2 - 1];
    const figures = `${levels.map(Math.round).join(', ')} MB; peak ${mb(memoryOf(server.child, 'VmHWM'))}`;
    report(`Memory in each tenth of ${MINUTES} minutes and ${calls} calls`, figures, against('level', isLevel));
  });
}
