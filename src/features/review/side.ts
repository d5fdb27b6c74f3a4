import { z } from 'zod';
import * as shapes from '../../core/call/shapes.ts';
import { excerpt } from '../../core/view/excerpt.ts';
import { inline } from '../../core/view/lines.ts';
import { presentMessage } from '../../core/view/present.ts';
import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { searchTerms } from '../../language/terms.ts';
import { isDocument } from '../../shared/ids.ts';
import type { StoredFact, StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';

/** Actions lie between the turns, so more places are read than turns are shown. */
const PLACES_EACH_WAY = 8;
const CHARACTERS = { source: 600, other: 280 } as const;

const excerpts = z.array(shapes.message.extend({ source: z.boolean().describe('The fact came from this one.') }));

/** A fact as a reviewer needs to see it. */
export const side = z.object({
  fact: shapes.fact,
  context: excerpts.describe('Excerpts of the source message and of the turns before and after it.'),
  document: z.string().optional().describe('The path of the file that states it.'),
});

type Excerpts = z.output<typeof excerpts>;

/** Only the first `inContext` get excerpts. */
export async function sidesOf(
  view: ReadView,
  facts: readonly shapes.Fact[],
  inContext: number = facts.length,
): Promise<z.output<typeof side>[]> {
  const stored = await visibleFacts(
    view,
    facts.map(({ id }) => id),
  );
  const contexts = await excerptsOf(
    view,
    facts.slice(0, inContext).flatMap(({ id }) => stored.get(id) ?? []),
  );
  return facts.map((fact) => {
    return { fact, context: contexts.get(fact.id) ?? [], document: documentOf(stored.get(fact.id)?.sessionId) };
  });
}

/** The path of the document that a session holds. Its id has the project and the repository before that. */
export function documentOf(sessionId: string | undefined): string | undefined {
  return isDocument(sessionId) ? sessionId?.split(':').at(-1) : undefined;
}

/** By fact id. A fact that was not read from a message has none. */
async function excerptsOf(view: ReadView, facts: readonly StoredFact[]): Promise<Map<string, Excerpts>> {
  const { store, viewer } = view;
  const keys = [...new Set(facts.flatMap(({ source }) => source ?? []))];
  const sources = keys.length === 0 ? [] : (await store.messages(keys)).filter(({ scope }) => isInView(scope, viewer));
  const spans = sources.map(({ sessionId, place }) => ({
    sessionId,
    first: place - PLACES_EACH_WAY,
    last: place + PLACES_EACH_WAY,
  }));
  const turns = (spans.length === 0 ? [] : await store.turns(spans))
    .filter(({ role, scope }) => role !== 'tool' && isInView(scope, viewer))
    .sort((a, b) => a.place - b.place);

  const around = (source: StoredMessage, fact: StoredFact): Excerpts => {
    // A document's sections are stored in the order in which they were added, so they have no neighbours.
    const near = turns.filter(
      ({ sessionId, place }) =>
        sessionId === source.sessionId && !isDocument(sessionId) && Math.abs(place - source.place) <= PLACES_EACH_WAY,
    );
    const before = near.findLast(({ place }) => place < source.place);
    const after = near.find(({ place }) => place > source.place);
    return [before ?? [], source, after ?? []].flat().map((message) => ({
      ...presentMessage(message),
      source: message === source,
      text:
        message === source
          ? inline(excerpt(message.text, searchTerms(fact.text)), CHARACTERS.source)
          : inline(message.text, CHARACTERS.other),
    }));
  };
  return new Map(
    facts.flatMap((fact): [string, Excerpts][] => {
      const source = sources.find(({ key }) => key === fact.source);
      return source ? [[fact.id, around(source, fact)]] : [];
    }),
  );
}
