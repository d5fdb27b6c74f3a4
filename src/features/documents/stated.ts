import { refuse } from '../../core/call/arguments.ts';
import type { Context } from '../../core/call/operation.ts';
import { compose, type NewFact } from '../../core/write/compose.ts';
import type { Clocks } from './clocks.ts';
import { type Appearance, factId } from './past.ts';
import { type Placement, sectionKey } from './sections.ts';
import type { Version } from './version.ts';

export interface Stated {
  /** Each claim of the version once, ready to be stored if it is new. */
  readonly facts: NewFact[];
  /** Still in the document, but not to be stored again: they, or their sections, were erased. */
  readonly barred: Set<string>;
  /** The sections that hold no erased fact. */
  readonly sections: string[];
  /** By claim, the headings and globs that a fact's text starts with. */
  readonly contexts: ReadonlyMap<string, string | undefined>;
}

/** The claims that a commit put in or took out. Undefined for a version that is given whole. */
export function changedClaims(
  context: Context,
  version: Version,
  { project, author }: Placement,
): Set<string> | undefined {
  if (!version.dropped) return undefined;
  if (!version.historic) refuse('dropped is for a past commit. Set historic, or send all the facts without it.');
  const draft = { kind: 'fact', project, author, basis: 'stated', confidence: 1, learnedAt: 0 } as const;
  const texts = [...version.dropped, ...(version.facts ?? []).map(({ text }) => text)];
  return new Set(texts.map((text) => compose({ ...draft, text, validity: { rest: text } }, context).fact.claim));
}

export async function statedIn(
  context: Context,
  version: Version,
  { sessionId, project, author }: Placement,
  { learnedAt, validFrom }: Clocks,
  past: readonly Appearance[],
): Promise<Stated> {
  const keys = version.sections.map((text) => sectionKey(sessionId, text));
  const appearances = new Map<string, number>();
  for (const { fact } of past) appearances.set(fact.claim, (appearances.get(fact.claim) ?? 0) + 1);
  const idsOf = (claim: string): string[] =>
    Array.from({ length: (appearances.get(claim) ?? 0) + 1 }, (_, appearance) => factId(sessionId, claim, appearance));

  const all = (version.facts ?? []).map(
    ({ section, kind = 'fact', context: _context, droppedLater: _later, ...given }, place): NewFact => {
      const key = keys[section] ?? refuse(`facts[${place}].section: there is no section ${section}. Count from 0.`);
      const standing = { kind, project, author, basis: version.basis ?? 'stated', confidence: 1, learnedAt };
      const validity = { validFrom, rest: given.text };
      const made = compose({ ...given, ...standing, validity, source: { key, sessionId, place } }, context);
      return { ...made, fact: { ...made.fact, id: idsOf(made.fact.claim).at(-1) as string } };
    },
  );

  const asked = new Set([...keys, ...all.flatMap(({ fact }) => idsOf(fact.claim))]);
  const erased = new Set((await context.store.entries('erased', [...asked])).map(({ key }) => key));
  const barred = all.filter(({ fact }) => [fact.source as string, ...idsOf(fact.claim)].some((key) => erased.has(key)));
  const tainted = new Set(barred.map(({ fact }) => fact.source));
  const firsts = new Map<string, NewFact>();
  for (const made of all) if (!firsts.has(made.fact.claim)) firsts.set(made.fact.claim, made);
  return {
    facts: [...firsts.values()],
    barred: new Set(barred.map(({ fact }) => fact.claim)),
    contexts: new Map(all.map(({ fact }, place) => [fact.claim, version.facts?.[place]?.context])),
    sections: version.sections.filter((_, index) => !tainted.has(keys[index])),
  };
}
