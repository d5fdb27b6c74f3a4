import { z } from 'zod';
import * as shapes from '../../core/call/shapes.ts';
import { excerpt } from '../../core/view/excerpt.ts';
import { inline } from '../../core/view/lines.ts';
import { presentMessage } from '../../core/view/present.ts';
import type { ReadView } from '../../core/view/view.ts';
import { searchTerms } from '../../language/terms.ts';
import type { StoredFact, StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';

/** Actions lie between the turns, so more places are read than turns are shown. */
const PLACES_EACH_WAY = 8;
const CHARACTERS = { source: 600, other: 280 } as const;

export const surroundings = z
  .array(shapes.message.extend({ source: z.boolean().describe('The fact came from this one.') }))
  .describe('Excerpts of the source message and of the turns before and after it.');

type Surroundings = z.output<typeof surroundings>;

/** By fact id. A fact that was not read from a message has none. */
export async function surroundingsOf(view: ReadView, facts: readonly StoredFact[]): Promise<Map<string, Surroundings>> {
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

  const around = (source: StoredMessage, fact: StoredFact): Surroundings => {
    const near = turns.filter(
      ({ sessionId, place }) => sessionId === source.sessionId && Math.abs(place - source.place) <= PLACES_EACH_WAY,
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
    facts.flatMap((fact): [string, Surroundings][] => {
      const source = sources.find(({ key }) => key === fact.source);
      return source ? [[fact.id, around(source, fact)]] : [];
    }),
  );
}
