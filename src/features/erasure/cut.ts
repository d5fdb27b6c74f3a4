import { ERASED_NAME, type Erased } from '../../core/call/ledger.ts';
import { newId } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';
import { factsNamedBy, type TopicLog } from '../../timeline/log.ts';
import { isPersonal, personScope, projectScope, type Scope } from '../../timeline/scope.ts';

const PLAIN_REASON = 'the texts cannot both be true';

type Going = Pick<Erased, 'facts' | 'messages' | 'isName' | 'isIn'>;

/**
 * A topic's log with the erased facts reduced to cuts: their clocks and no text, so that what they had replaced stays
 * ended. Undefined if nothing else is left in the topic.
 */
export function withCuts(log: TopicLog<StoredFact>, going: Going): TopicLog<StoredFact> | undefined {
  const { isName, isIn } = going;
  const isCut = ({ id, erased }: StoredFact): boolean => erased === true || going.facts.has(id);
  const survivors = log.facts.filter((fact) => !isCut(fact));
  if (survivors.length === 0) return undefined;

  const anonymize = anonymizer(survivors);
  const cutIds = new Set(log.facts.filter(isCut).map(({ id }) => id));
  // A finding's reason may quote any fact of the two claims, or the messages that such a fact quotes.
  const losesWords = (fact: StoredFact): boolean => isCut(fact) || withoutQuotes(fact, going) !== fact;
  const cutClaims = new Set(log.facts.filter(losesWords).map(({ claim }) => claim));
  const quoted = new Set(log.facts.filter(({ claim }) => cutClaims.has(claim)).map(({ id }) => id));

  return {
    facts: log.facts.map((fact) => {
      const replaces = fact.replaces.map(({ id, claim }) => ({ id, claim: anonymize(claim) }));
      if (isCut(fact)) return { ...cutOf(fact, anonymize), replaces };
      const restates = cutIds.has(fact.restates ?? '') ? undefined : fact.restates;
      const recordedBy = isName(fact.recordedBy) ? ERASED_NAME : fact.recordedBy;
      return { ...withoutQuotes(fact, going), replaces, restates, recordedBy };
    }),
    findings: log.findings.map((finding) =>
      quoted.has(finding.first) || quoted.has(finding.second) || isIn([finding.reason])
        ? { ...finding, reason: PLAIN_REASON }
        : finding,
    ),
    rulings: log.rulings.map((ruling) => {
      const theirs = isName(ruling.by);
      const tainted = theirs || isIn([ruling.note]) || factsNamedBy(ruling).some((id) => cutIds.has(id));
      return { ...ruling, by: theirs ? ERASED_NAME : ruling.by, note: tainted ? undefined : ruling.note };
    }),
  };
}

/** A quote is a piece of a message, so it goes with that message. */
function withoutQuotes(fact: StoredFact, { messages, isIn }: Going): StoredFact {
  const { quotes = [], cites = [] } = fact;
  const stays = (_: string, index: number): boolean => !messages.has(cites[index] ?? '') && !isIn([quotes[index]]);
  if (quotes.every(stays)) return fact;
  return quotes.some(stays)
    ? { ...fact, quotes: quotes.filter(stays), cites: cites.filter(stays) }
    : { ...fact, quotes: undefined, cites: undefined };
}

type Anonymize = (value: string) => string;

/**
 * The rules only compare names and keys with each other. So one that a survivor shares stays, and any other becomes
 * a random stand-in, which unlike a hash cannot be guessed at.
 */
function anonymizer(survivors: readonly StoredFact[]): Anonymize {
  const names = new Map<string, string>();
  for (const { author, sessionId, scope, claim, triple } of survivors) {
    for (const value of [author.toLowerCase(), sessionId, scope, claim, triple?.question, triple?.answer]) {
      if (value !== undefined) names.set(value, value);
    }
  }
  return (value) => {
    if (!names.has(value)) names.set(value, newId('x'));
    return names.get(value) as string;
  };
}

function cutOf(fact: StoredFact, anonymize: Anonymize): Omit<StoredFact, 'replaces'> {
  const { id, validFrom, validTo, startGiven, learnedAt, recordedAt, place, basis, confidence, triple } = fact;
  return {
    erased: true,
    ...{ id, validFrom, validTo, startGiven, learnedAt, recordedAt, place, basis, confidence },
    announces: fact.announces,
    corrects: fact.corrects,
    scope: anonymousScope(fact.scope, anonymize),
    claim: anonymize(fact.claim),
    triple: triple && { ...triple, question: anonymize(triple.question), answer: anonymize(triple.answer) },
    author: anonymize(fact.author.toLowerCase()),
    sessionId: fact.sessionId && anonymize(fact.sessionId),
    text: '',
    kind: 'fact',
    mentions: [],
    recordedBy: ERASED_NAME,
  };
}

function anonymousScope(scope: Scope, anonymize: Anonymize): Scope {
  const name = anonymize(scope);
  if (scope === 'dataset' || name === scope) return scope;
  return isPersonal(scope) ? personScope(name) : projectScope(name);
}
