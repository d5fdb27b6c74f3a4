import { wordingKey } from '../../analysis/compare/rules/compare.ts';
import { announcesChange, isCorrection } from '../../language/change-words.ts';
import { findEntities } from '../../language/entities.ts';
import { familyTerms } from '../../language/families.ts';
import { foldName, foldPredicate } from '../../language/names.ts';
import { searchTerms } from '../../language/terms.ts';
import type { Validity } from '../../language/time/statement.ts';
import { keyOf, newId } from '../../shared/ids.ts';
import type { Entity, Kind, StoredFact } from '../../store/records.ts';
import { branchName } from '../../timeline/branches.ts';
import { FOREVER } from '../../timeline/intervals.ts';
import type { Basis, Triple } from '../../timeline/log.ts';
import { personScope, projectScope, type Scope } from '../../timeline/scope.ts';
import type { Context } from '../call/operation.ts';

/** A longer object is a value, not the name of something. */
const MAX_ENTITY_LENGTH = 80;

export interface Draft
  extends Pick<StoredFact, 'extractor' | 'quotes' | 'cites' | 'branch' | 'portable' | 'things' | 'keywords'> {
  readonly text: string;
  readonly subject?: string;
  readonly predicate?: string;
  readonly object?: string;
  readonly negated?: boolean;
  readonly exclusive?: boolean;
  readonly kind: Kind;
  readonly reason?: string;
  readonly project?: string;
  readonly personal?: boolean;
  readonly author: string;
  readonly basis: Basis;
  readonly confidence: number;
  readonly learnedAt: number;
  readonly validity: Validity;
  readonly replaces?: readonly StoredFact[];
  readonly source?: { readonly key: string; readonly sessionId: string; readonly place: number };
}

/** A fact that is about to be stored, with what the indexes need of it. */
export interface NewFact {
  readonly fact: StoredFact;
  readonly entities: readonly Entity[];
  readonly terms: readonly string[];
}

export function scopeOf({ project, personal, author }: Pick<Draft, 'project' | 'personal' | 'author'>): Scope {
  if (personal) return personScope(author);
  return project === undefined ? 'dataset' : projectScope(project);
}

export function compose(draft: Draft, { caller, calendar }: Context): NewFact {
  const { text, subject, predicate, object, kind, reason, project, author, basis, confidence, learnedAt } = draft;
  const { validFrom, validTo = FOREVER, rest } = draft.validity;
  const [scope, triple] = [scopeOf(draft), tripleOf(draft)];
  const gist = rest.trim() || text;
  return withIndexTerms({
    id: newId('f'),
    text,
    gist: gist === text ? undefined : gist,
    subject,
    predicate,
    object,
    triple,
    kind,
    reason,
    project,
    scope,
    claim: keyOf(triple ? [scope, triple.question, triple.answer, triple.negated] : [scope, wordingKey(gist)]),
    author,
    basis,
    confidence,
    validFrom: validFrom ?? learnedAt,
    validTo,
    startGiven: validFrom !== undefined,
    learnedAt,
    recordedAt: calendar.now,
    recordedBy: caller.user,
    announces: announcesChange(text),
    corrects: isCorrection(text),
    replaces: (draft.replaces ?? []).map(({ id, claim }) => ({ id, claim })),
    source: draft.source?.key,
    sessionId: draft.source?.sessionId,
    place: draft.source?.place ?? 0,
    extractor: draft.extractor,
    quotes: draft.quotes,
    cites: draft.cites,
    branch: draft.branch && branchName(draft.branch),
    portable: draft.portable,
    things: draft.things,
    keywords: draft.keywords,
  });
}

export function withIndexTerms(draft: Omit<StoredFact, 'mentions'>): NewFact {
  const entities = entitiesOf(draft);
  const fact = { ...draft, mentions: entities.map(({ key }) => key) };
  return { fact, entities, terms: indexTermsOf(fact) };
}

export function indexTermsOf(fact: StoredFact): string[] {
  const { text, subject, predicate, object, reason, keywords = [], mentions } = fact;
  const words = searchTerms([text, subject, predicate, object, reason, ...keywords].join('\n'));
  return [...new Set([...words, ...familyTerms(mentions)])];
}

type Structure = Pick<Draft, 'subject' | 'predicate' | 'object' | 'negated' | 'exclusive'>;

export function tripleOf({ subject, predicate, object, negated = false, exclusive }: Structure): Triple | undefined {
  if (subject === undefined || predicate === undefined || object === undefined) return undefined;
  const question = keyOf([foldName(subject), foldPredicate(predicate)]);
  return { question, answer: keyOf([foldName(object)]), negated, exclusive };
}

export function entitiesOf({
  text,
  subject,
  object,
  things = [],
}: Pick<Draft, 'text' | 'subject' | 'object' | 'things'>): Entity[] {
  const named = object !== undefined && object.length <= MAX_ENTITY_LENGTH && /\p{L}/u.test(object) ? [object] : [];
  const entities = new Map<string, Entity>();
  for (const name of [...(subject === undefined ? [] : [subject]), ...named, ...findEntities(text), ...things]) {
    const key = foldName(name);
    if (!entities.has(key)) entities.set(key, { key, name });
  }
  return [...entities.values()];
}

/** A fact with no subject of its own is about everything that it mentions. */
export function subjectsOf({ subject, mentions }: StoredFact): readonly string[] {
  return subject === undefined ? mentions : [foldName(subject)];
}
