import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkAuthor, checkMayChange, projectToWrite } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineWrite } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { learnedAtOf, startOf } from '../../core/call/times.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { factLine } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { readViewOf, requireFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { clashLines } from '../../core/write/clashes.ts';
import { compose, type NewFact } from '../../core/write/compose.ts';
import { receiptFor } from '../../core/write/receipt.ts';
import { reconcile } from '../../core/write/reconcile.ts';
import type { Calendar } from '../../language/time/calendar.ts';
import { findValidity, type Validity } from '../../language/time/statement.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { StoredFact } from '../../store/records.ts';
import { isPersonal } from '../../timeline/scope.ts';
import { nearFacts, nearLines } from './near.ts';

const input = z.strictObject({
  text: fields.prose.describe('One statement that stands alone'),
  subject: fields.name.optional().describe('What it is about: "api"'),
  predicate: fields.name.optional().describe('Which property: "cache". Reuse earlier wording'),
  object: fields.prose.optional().describe('Its value: "Valkey"'),
  exclusive: z.boolean().optional().describe('true if only one value can hold at a time, false if many can'),
  negated: z.boolean().optional().describe('It denies this object'),
  kind: shapes.kind.optional(),
  reason: fields.prose.optional().describe('Why'),
  project: fields.name.optional().describe('Repository; omit if team-wide'),
  branch: fields.branch,
  personal: z.boolean().optional().describe('For its author only'),
  validFrom: fields.time.optional().describe('When it became true, if known. Announces a change'),
  validTo: fields.time.optional().describe('First moment it no longer holds'),
  learnedAt: fields.time.optional().describe('When it was said; default now'),
  author: fields.name.optional(),
  basis: shapes.basis.optional().describe('inferred if you concluded it yourself'),
  replaces: z.array(fields.name).max(LIMITS.replaces).optional().describe('Ids of facts it takes over from'),
});

type Input = z.output<typeof input>;

export const remember = defineWrite({
  title: 'Remember a fact',
  description:
    'Store a decision, rule, preference or lasting fact as soon as the user states, changes or confirms one. ' +
    'Not for one-off tasks or secrets. Give subject, predicate, object and exclusive whenever you can, so that ' +
    'changes and disagreements are tracked exactly. The reply shows clashes and near facts.',
  role: 'writer',
  frequent: true,
  positional: 'text',
  input,
  output: z.object({
    fact: shapes.fact,
    statement: z.string().describe("The id of this statement itself. A repeat's differs from its fact's."),
    contradictions: z.array(shapes.contradiction),
    overrides: z.array(shapes.fact),
    near: z.array(shapes.fact).describe('Facts that hold and may be on the same matter, though no clash was found.'),
    assumed: z.array(z.string()).optional().describe('How doubtful dates in the text were read'),
  }),

  async run(given, context) {
    const { caller, calendar } = context;
    const view = readViewOf(context);
    const author = given.author ?? caller.user;
    checkStructure(given);
    const learnedAt = learnedAtOf('learnedAt', given.learnedAt, calendar);
    const replaces = await requireFacts(view, 'replaces', given.replaces ?? []);
    const validity = validityOf(given, learnedAt, calendar);
    const composed = compose(
      {
        ...given,
        kind: given.kind ?? 'fact',
        project: projectToWrite(caller, given.project, given.personal),
        author,
        basis: given.basis ?? 'stated',
        confidence: 1,
        learnedAt,
        validity,
        replaces,
      },
      context,
    );
    const fresh = withEarlierReplaced(await reconcile(context.store, composed), replaces);
    const { assumed } = validity;
    checkAuthor(caller, fresh.fact);
    checkMayChange(caller, replaces);
    checkReplaced(fresh.fact, replaces);

    const effects = await append(context, {
      facts: [fresh],
      ledgerWrites: [auditEntry(context, { ids: [fresh.fact.id] })],
    });
    const receipt = await receiptFor(view, [fresh.fact], effects);
    const fact = receipt.facts[0] as shapes.Fact;
    const near = await nearFacts(view, fresh.fact, effects.candidates[0] ?? [], receipt);
    return {
      data: {
        fact,
        statement: fresh.fact.id,
        contradictions: receipt.contradictions,
        overrides: receipt.overrides,
        near,
        assumed,
      },
      text() {
        const heading = fact.id === fresh.fact.id ? 'Remembered' : 'Already known; your statement supports';
        const lines = [...(assumed ?? []), ...clashLines(receipt), ...nearLines(near)];
        return withinBudget(`${heading}: ${factLine(fact)}`, lines, leftOut(lines));
      },
    };
  },
});

/** Only a branch's last word is merged, so it also replaces what the fact before it on that branch did. */
function withEarlierReplaced(fresh: NewFact, replaced: readonly StoredFact[]): NewFact {
  const { fact } = fresh;
  const earlier = replaced
    .filter(({ branch, scope }) => branch !== undefined && branch === fact.branch && scope === fact.scope)
    .flatMap(({ replaces, basis }) => (basis === 'stated' ? replaces : []))
    .filter(({ claim }) => claim !== fact.claim);
  const replaces = new Map([...fact.replaces, ...earlier].map((named) => [named.id, named]));
  return { ...fresh, fact: { ...fact, replaces: [...replaces.values()] } };
}

function checkStructure({ subject, predicate, object, exclusive, negated }: Input): void {
  const missing = Object.entries({ subject, predicate, object }).flatMap(([name, value]) => (value ? [] : [name]));
  const needing = Object.entries({ predicate, object, exclusive, negated }).find(([, value]) => value)?.[0];
  if (missing.length > 0 && needing) {
    refuse(`${needing} needs ${missing.join(' and ')} too. Give subject, predicate and object, or the text alone.`);
  }
}

/** Dates given as arguments come first; a date in the text counts from when it was said. */
function validityOf(given: Input, learnedAt: number, calendar: Calendar): Validity {
  const worded = findValidity(given.text, { ...calendar, now: learnedAt });
  if (given.validFrom === undefined && given.validTo === undefined) return worded;
  const validFrom = startOf('validFrom', given.validFrom, calendar) ?? worded.validFrom;
  const start = validFrom ?? learnedAt;
  const validTo = startOf('validTo', given.validTo, calendar);
  if (validTo !== undefined && validTo <= start) {
    refuse(
      `validTo: ${quote(given.validTo)} begins at ${iso(validTo)}, which is not after the fact's start, ${iso(start)}. ` +
        'Give the first moment at which it no longer holds, and validFrom if it began earlier.',
    );
  }
  const wordedEnd = worded.validTo !== undefined && worded.validTo > start ? worded.validTo : undefined;
  return { validFrom, validTo: validTo ?? wordedEnd, rest: worded.rest };
}

function checkReplaced(fact: StoredFact, replaced: readonly StoredFact[]): void {
  const foreign = replaced.find(({ scope }) => scope !== fact.scope && (isPersonal(fact.scope) || isPersonal(scope)));
  if (!foreign) return;
  refuse(
    `replaces: ${foreign.id} and this fact are not seen by the same people, because one of them is personal. ` +
      'Leave replaces out; a personal fact overrides a shared one by itself.',
  );
}
