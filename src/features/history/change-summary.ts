import type { Change, Fact, Ruling } from '../../core/call/shapes.ts';
import { BYTES_PER_TOKEN, withinBudget } from '../../core/view/budget.ts';
import { headingShortener, type Wording, wordingOf } from '../../core/view/headings.ts';
import { count, factLine, inline, rulingLine, when } from '../../core/view/lines.ts';
import { termOf } from '../../language/word-forms.ts';
import { isDocument } from '../../shared/ids.ts';
import { MAX_REPLY_TOKENS } from '../../shared/limits.ts';
import { SURE } from '../../timeline/log.ts';

// The text of `changes`: for each thing that changed, where it stood before and where it stands after.

const ROOM = MAX_REPLY_TOKENS * BYTES_PER_TOKEN - 500;
const MAX_STEPS_NAMED = 4;
const MAX_IDS_NAMED = 10;
/** Words whose coming or going never changes what a rule means. */
const IDLE = new Set('a an the please that just simply also'.split(' '));

export interface Described {
  readonly change: Change & {
    readonly effect?: 'withdrawn' | 'restored';
    readonly ruling?: Ruling;
    readonly guess?: boolean;
  };
  /** Of the fact's source. */
  readonly sessionId?: string;
}

/** The changes that follow from one another, oldest first. */
type Chain = Described[];

/** Sums up as many of the changes as fit, from the first on. `more` says how to go on after so many. */
export function summaryOf(
  heading: string,
  changes: readonly Described[],
  more: (count: number) => string | undefined,
): string {
  for (let covered = changes.length; ; covered = Math.floor(covered * 0.8)) {
    const lines = linesOf(changes.slice(0, covered));
    if (covered <= 1 || Buffer.byteLength([heading, ...lines].join('\n')) <= ROOM)
      return withinBudget(heading, lines, () => more(covered));
  }
}

function linesOf(changes: readonly Described[]): string[] {
  const chains = chainsOf(changes);
  const guesses = chains.filter((chain) => chain.at(-1)?.change.guess);
  const edits = chains.filter((chain) => !guesses.includes(chain) && isOnlyReworded(chain));
  const told = chains.filter((chain) => !guesses.includes(chain) && !edits.includes(chain));
  const folded = [
    edits.length > 0 && `${count(edits.length, 'fact')} changed only in wording or heading.`,
    guesses.length > 0 && `A reader withdrew ${count(guesses.length, 'guessed fact')}.`,
  ];
  const projects = new Set(changes.map(({ change }) => change.fact.project));
  const shorten = headingShortener();
  // A project that all of them share is named once.
  const [project] = projects.size === 1 && told.length > 1 ? projects : [];
  const show = (fact: Fact): Fact => ({ ...fact, text: shorten(fact), project: project ? undefined : fact.project });
  const lines = groupedByRenaming(told)
    .sort((a, b) => rankOf(a.first) - rankOf(b.first) || b.others.length - a.others.length)
    .map((group) => chainLine(group.first, show) + othersLine(group));
  return [...lines, ...folded, project && `All are in project ${inline(project)}.`].filter(
    (line) => typeof line === 'string',
  );
}

/** Chains in which one edit of a document put the same name for another. Most groups have only their first. */
interface Group {
  readonly first: Chain;
  readonly others: Chain[];
  readonly renaming?: string;
}

function groupedByRenaming(chains: readonly Chain[]): Group[] {
  const groups = new Map<unknown, Group>();
  for (const chain of chains) {
    const renaming = renamingIn(chain);
    const key = renaming ? `${chain.at(-1)?.change.at} ${renaming}` : chain;
    if (groups.has(key)) groups.get(key)?.others.push(chain);
    else groups.set(key, { first: chain, others: [], renaming });
  }
  return [...groups.values()];
}

/** "old/name → new/name", if that is all that differs. The same number changed in two rules is two changes. */
function renamingIn(chain: Chain): string | undefined {
  const { before, after } = netOf(chain);
  const { sessionId } = chain.at(-1) as Described;
  if (!before || !after || !isDocument(sessionId)) return undefined;
  const [was = [], now = []] = [before, after].map(
    (fact): string[] => wordingOf({ ...fact, sessionId }).body.match(/[^\s`"(),;]*[^\s`"(),;.:]/g) ?? [],
  );
  const edits = new Set(was.flatMap((word, place) => (word === now[place] ? [] : `${word} → ${now[place]}`)));
  const [edit = ''] = edits;
  return was.length === now.length && edits.size === 1 && !/^\W?\d/.test(edit) ? edit : undefined;
}

function othersLine({ others, renaming = '' }: Group): string {
  if (others.length === 0) return '';
  const ids = others.slice(0, MAX_IDS_NAMED).map((chain) => `[${chain.at(-1)?.change.fact.id}]`);
  const rest = others.length > ids.length ? ' …' : '';
  return `\n  the same (${inline(renaming)}) in ${count(others.length, 'more fact')}: ${ids.join(' ')}${rest}`;
}

function chainsOf(changes: readonly Described[]): Chain[] {
  const chains: Chain[] = [];
  const byFact = new Map<string, Chain>();
  for (const described of changes) {
    const { at, fact, previous } = described.change;
    // A rule that moves under another heading may arrive as one that ends and one that starts.
    const moved = isDocument(described.sessionId) ? `${at} ${fact.project} ${meaningOf(fact, true)}` : undefined;
    const twin = byFact.get(moved ?? '');
    const isMove = twin && (twin.at(-1)?.change.type === 'ended') !== (described.change.type === 'ended');
    const chain = byFact.get(previous?.id ?? '') ?? byFact.get(fact.id) ?? (isMove ? twin : undefined) ?? [];
    if (chain.length === 0) chains.push(chain);
    // At one moment the end comes first, so that the chain closes on what holds.
    chain.splice(isMove && chain === twin && described.change.type === 'ended' ? -1 : chain.length, 0, described);
    byFact.set(fact.id, chain);
    if (previous) byFact.delete(previous.id);
    if (moved) byFact.set(moved, chain);
  }
  return chains;
}

/** What held before the first change, and what holds after the last. */
function netOf(chain: Chain): { before?: Fact; after?: Fact } {
  const [{ change: first }, { change: last }] = [chain[0] as Described, chain.at(-1) as Described];
  const isGone = ({ type, effect }: Described['change']): boolean => type === 'ended' || effect === 'withdrawn';
  return { before: isGone(first) ? first.fact : first.previous, after: isGone(last) ? undefined : last.fact };
}

function isOnlyReworded(chain: Chain): boolean {
  const { before, after } = netOf(chain);
  if (!before || !after || before.id === after.id || chain.some(({ change }) => change.ruling)) return false;
  const hasHeadings = chain.every(({ sessionId }) => isDocument(sessionId));
  return chain.every(({ change }) => meaningOf(change.fact, hasHeadings) === meaningOf(before, hasHeadings));
}

/** A fact's words in order, without case, inflection, punctuation or, in a document, the headings before it. */
function meaningOf({ text, object = '', negated }: Fact, hasHeadings: boolean): string {
  const body = hasHeadings ? text.replace(/^[^\n]{1,600}?: /, '') : text;
  const words =
    body.toLowerCase().match(/[\p{L}\p{N}]+(?:[-./_:'][\p{L}\p{N}]+)*|(?<!\w)--?\w[\w-]*|[<>=!+#%$]+(?!\s*$)/gu) ?? [];
  return [...words.filter((word) => !IDLE.has(word)).map(termOf), object, negated].join(' ');
}

/** What is different now comes before what is gone, and that before what is new; last, what left no trace. */
function rankOf(chain: Chain): number {
  const { before, after } = netOf(chain);
  const isUnsure = (after ?? before ?? (chain[0] as Described).change.fact).confidence < SURE;
  const isReplaced = chain.some(({ change }) => change.previous);
  const rank = after ? (isReplaced ? 0 : after.kind === 'fact' ? 3 : 2) : before ? 1 : 4;
  return rank + (isUnsure ? 5 : 0);
}

function chainLine(chain: Chain, show: (fact: Fact) => Fact): string {
  const { at, type, fact, effect, ruling } = (chain.at(-1) as Described).change;
  const earlier = chain.flatMap(({ change }) => [change.previous ?? [], change.fact].flat());
  const [first, ...between] = [...new Map(earlier.map((step) => [step.id, step])).values()].filter(
    ({ id }) => id !== fact.id,
  );
  const line = factLine(show(effect === 'withdrawn' ? { ...fact, reason: undefined } : fact));
  const wording = (step: Fact): Wording => wordingOf({ ...step, sessionId: chain.at(-1)?.sessionId });
  const textOf = (step: Fact): string =>
    wording(step).headings === wording(fact).headings ? wording(step).body : show(step).text;
  const skipped = between.length - MAX_STEPS_NAMED;
  const through = between
    .slice(-MAX_STEPS_NAMED)
    .map((step) => `${when(step.validFrom)} [${step.id}] ${inline(textOf(step), 120)}`);
  const cameAndWent = type === 'ended' && netOf(chain).before === undefined;
  return [
    `- ${when(at)} ${effect ?? (cameAndWent ? 'started and ended' : type)}: ${line}`,
    first && `  was: [${first.id}] ${inline(textOf(first))}`,
    through.length > 0 && `  in between: ${[...(skipped > 0 ? [`${skipped} more`] : []), ...through].join('; ')}`,
    ruling && `  ${rulingLine(ruling)}`,
  ]
    .filter(Boolean)
    .join('\n');
}
