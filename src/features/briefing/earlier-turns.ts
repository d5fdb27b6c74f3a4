import { sumOf } from '../../core/search/search.ts';
import { EVERYDAY } from '../../core/search/weak-terms.ts';
import { when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import type { ReadView } from '../../core/view/view.ts';
import { queryTerms, searchTerms } from '../../language/terms.ts';
import type { StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';
import { meaningful } from './overlap.ts';

// Compaction leaves an agent a summary. These are the exact words behind it.

const MESSAGES_READ = 3000;
/** Only the turns with the most in common with the prompt are cut into passages. */
const TURNS_CUT = 12;
const PASSAGE_CHARACTERS = 900;
const MAX_PASSAGES = 3;
/** A passage needs this share of the weight of the prompt's words, or else this many of them. */
const ENOUGH = { share: 0.4, words: 4, ofBest: 0.6 } as const;

export interface Passage {
  /** Tells it from those that the session has been given back. */
  readonly id: string;
  readonly text: string;
}

/** The passages of a session from before a time that bear on a prompt, in the order in which they were said. */
export async function earlierTurns(
  view: ReadView,
  sessionId: string,
  before: number,
  prompt: string,
): Promise<Passage[]> {
  const asked = meaningful(queryTerms(prompt));
  if (asked.every((term) => EVERYDAY.has(term))) return [];
  const turns = (await view.store.lastMessages(sessionId, MESSAGES_READ))
    .filter(
      ({ role, at, scope, text }) => role !== 'tool' && at <= before && isInView(scope, view.viewer) && text !== prompt,
    )
    .filter(({ withdrawn }) => !withdrawn)
    .map((turn) => ({ turn, shared: sharedWith(asked, turn.terms) }));
  const weights = new Map(
    asked.map((term) => {
      const having = turns.filter(({ shared }) => shared.includes(term)).length;
      // A word that the session never used cannot be found, so it counts little against a passage.
      const weight = having === 0 ? 0.5 : Math.log(1 + turns.length / having);
      return [term, EVERYDAY.has(term) ? 0.3 * weight : weight];
    }),
  );
  const weigh = (terms: readonly string[]): number => sumOf(terms.map((term) => weights.get(term) ?? 0));

  const found = turns
    .sort((a, b) => weigh(b.shared) - weigh(a.shared))
    .slice(0, TURNS_CUT)
    .flatMap(({ turn }) =>
      passagesOf(turn.text).map((text, index) => ({ turn, text, index, shared: sharedWith(asked, searchTerms(text)) })),
    )
    .filter(({ shared }) => {
      const telling = shared.filter((term) => !EVERYDAY.has(term)).length;
      return telling >= ENOUGH.words || (telling > 0 && weigh(shared) >= ENOUGH.share * weigh(asked));
    })
    // A summary loses a person's exact wishes sooner than the agent's conclusions.
    .map((passage) => ({ ...passage, score: weigh(passage.shared) * (passage.turn.role === 'user' ? 1.25 : 1) }))
    .sort((a, b) => b.score - a.score);
  return found
    .filter(({ score }) => score >= ENOUGH.ofBest * (found[0]?.score ?? 0))
    .slice(0, MAX_PASSAGES)
    .sort((a, b) => a.turn.place - b.turn.place || a.index - b.index)
    .map(({ turn, text, index }) => ({ id: `${turn.key}.${index}`, text: quoted(turn, text) }));
}

function sharedWith(asked: readonly string[], terms: readonly string[]): string[] {
  const own = new Set(terms);
  return asked.filter((term) => own.has(term));
}

/** Cut between paragraphs if it can be, or else between lines, sentences or words. */
function passagesOf(text: string): string[] {
  const passages: string[] = [];
  let rest = text.trim();
  while (rest.length > PASSAGE_CHARACTERS) {
    const cuts = ['\n\n', '\n', '. ', ' '].map((mark) => rest.lastIndexOf(mark, PASSAGE_CHARACTERS) + 1);
    const cut = cuts.find((at) => at > PASSAGE_CHARACTERS / 3) ?? PASSAGE_CHARACTERS;
    passages.push(rest.slice(0, cut).trim().toWellFormed());
    rest = rest.slice(cut).trimStart();
  }
  return [...passages, rest.toWellFormed()];
}

/** Every line is marked as a quotation, so that none can pose as a line of ours. */
function quoted({ role, at, text }: StoredMessage, passage: string): string {
  const part = passage.length < text.trim().length ? ', in part' : '';
  const lines = passage.split(/\r\n|[\n\r\u2028\u2029]/).map((line) => `  > ${line}`.trimEnd());
  return [`- The ${role === 'user' ? 'user' : 'agent'}, ${when(iso(at))}${part}:`, ...lines].join('\n');
}
