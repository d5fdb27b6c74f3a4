import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { foldName } from '../../language/names.ts';
import { queryTerms } from '../../language/terms.ts';
import type { StoredFact } from '../../store/records.ts';
import { fileKey } from '../code/ledgers.ts';
import type { RatedRow } from '../usage/ratings.ts';
import { ruleRows, unfaded } from './eligible.ts';
import { meaningful } from './overlap.ts';
import { rowsWith } from './relevance.ts';
import { stakesOf } from './wording.ts';

const MAX_FACTS = 4;
const MENTIONS_READ = 30;
/** A rule for a whole folder is given only if it orders or forbids something. */
const LEAST_STAKES_FOR_FOLDER = 1;

/** Many folders have a file of this name, so the name alone does not tell which is meant. */
const COMMON_NAME = /^(?:index|main|mod|lib|init|__init__|types?|utils?|helpers?|common|constants|config|readme)\.\w+$/;
/** How a rule from a nested or path-limited rule file begins. */
const REACH = /^(?:In (\S+\/))?(?: > )?(?:For (.+?))?(?: > |: )/;

/** The few facts to know before changing these files: those that name one, then the rules for its folder or kind. */
export async function factsForFiles(view: ReadView, project: string, files: readonly string[]): Promise<RatedRow[]> {
  const { store, viewer, knownAt } = view;
  const paths = files.map((file) => file.replaceAll('\\', '/').toLowerCase());
  // `sync` ties facts to files by the symbols that they name too, and follows renames.
  const entries = await store.entries(
    'files',
    files.map((file) => fileKey(project, file)),
  );
  const anchored = [
    ...(
      await visibleFacts(
        view,
        entries.flatMap(({ facts }) => facts),
      )
    ).values(),
  ];
  const isAnchored = (fact: StoredFact): boolean => anchored.some(({ claim }) => claim === fact.claim);
  const closeness = (fact: StoredFact): number =>
    isAnchored(fact) ? 2 : Math.max(...paths.map((path) => closenessTo(path, fact)));
  const endings = paths.flatMap((path) => path.split('/').map((_, from, parts) => parts.slice(from).join('/')));
  const mentions = [...new Set(endings.map(foldName))];
  const naming = [...anchored, ...(await store.facts({ mentions, each: MENTIONS_READ, viewer }))];
  const rows = [
    ...(naming.length === 0 ? [] : await store.rows({ claims: naming.map(({ claim }) => claim) }, knownAt)),
    ...(await rowsWith(view, meaningful(queryTerms(paths.map((path) => path.split('/').at(-1)).join(' '))))),
    ...(await ruleRows(view, (rule) => closeness(rule) > 0)),
  ];
  return (await unfaded(view, rows))
    .map((one) => ({ one, closeness: closeness(one.head), stakes: stakesOf(one.head) }))
    .filter(({ closeness, stakes }) => closeness === 2 || (closeness === 1 && stakes >= LEAST_STAKES_FOR_FOLDER))
    .sort((a, b) => b.closeness - a.closeness || b.stakes - a.stakes || b.one.row.from - a.one.row.from)
    .slice(0, MAX_FACTS)
    .map(({ one }) => one);
}

/** 2 if the fact names the file, 1 if it names its folder or a pattern that fits it, and otherwise 0. */
function closenessTo(path: string, { text, things = [] }: StoredFact): number {
  const [, folder = '', globs] = REACH.exec(text) ?? [];
  if (!path.startsWith(folder.toLowerCase())) return 0;
  const names = [...things, ...(text.match(/[\w@*./-]+/g) ?? [])]
    .map((name) => name.toLowerCase().replace(/^\.\/|\.+$/g, ''))
    .filter((name) => /[./]/.test(name) || name === path);
  if (names.some((name) => name === path || (path.endsWith(`/${name}`) && !COMMON_NAME.test(name)))) return 2;
  if (globs)
    return globs
      .toLowerCase()
      .split(/,(?![^{]*})/)
      .some((glob) => fits(path, glob))
      ? 1
      : 0;
  const isAbove = (name: string): boolean =>
    /\w\/\w/.test(name) && `/${path}`.includes(`/${name.replace(/\/?\**$/, '')}/`);
  return folder || names.some(isAbove) ? 1 : 0;
}

/** Whether a path, or its end, fits a pattern with `*`, `**` and `{a,b}`. */
function fits(path: string, glob: string): boolean {
  const bare = glob.replace(/^[\s"'[]+|[\s"'\]]+$/g, '');
  const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}([^{]*)$/.exec(bare) ?? [];
  if (choices !== undefined) return choices.split(',').some((choice) => fits(path, before + choice + after));
  // The places in the path that the pattern can have reached. A regular expression could take exponential time.
  let reached = [0, ...[...path.matchAll(/\//g)].map(({ index }) => index + 1)];
  for (const part of bare.split(/(\*\*\/?|\*)/).filter(Boolean)) {
    const next = (part.startsWith('**') ? reached.slice(0, 1) : reached).flatMap((from) => {
      if (!part.startsWith('*')) return path.startsWith(part, from) ? from + part.length : [];
      const slash = part === '*' ? path.indexOf('/', from) : -1;
      return Array.from({ length: (slash < 0 ? path.length : slash) - from + 1 }, (_, step) => from + step);
    });
    reached = [...new Set(next)];
  }
  return reached.includes(path.length);
}
