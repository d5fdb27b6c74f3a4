import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { foldName } from '../../language/names.ts';
import { searchTerms } from '../../language/terms.ts';
import { isInView } from '../../timeline/scope.ts';

// A file is one thing by its path and by its bare name, unless several files have that name. Stored keys are as they
// were written, so this is worked out on reading, from the paths that the viewer can see.

const FILE = /^\S*[\w-]\.[a-z]\w{0,11}$/;
const ABSOLUTE = /^(?:\/|~|[a-z]:)/;
/** The latest facts and actions that have a file's name, in which its paths are looked for. */
const MAX_MENTIONS = 200;

export interface Names {
  /** The keys that mean the thing, the one to call it by first. */
  readonly keys: readonly string[];
  /** The files that an ambiguous name could mean. */
  readonly candidates?: readonly string[];
}

/** For each entity's key, all that mean the same. Only a file has more than its own. */
export async function namesOfEach(view: ReadView, keys: readonly string[]): Promise<Map<string, Names>> {
  const files = keys.filter((key) => FILE.test(key));
  const known = await pathsNamed(view, [...new Set(files.map(bareName))]);
  return new Map(keys.map((key) => [key, files.includes(key) ? namesOfFile(key, known) : { keys: [key] }]));
}

export async function namesOf(view: ReadView, name: string): Promise<Names> {
  const key = foldName(name);
  return (await namesOfEach(view, [key])).get(key) as Names;
}

function tidy(path: string): string {
  return path.replaceAll('\\', '/').replace(/^\.\//, '');
}

function bareName(path: string): string {
  return tidy(path).split('/').at(-1) as string;
}

async function pathsNamed(view: ReadView, names: readonly string[]): Promise<string[]> {
  const { store, viewer, knownAt } = view;
  const queries = names
    .map(
      (name) => ({ anyOf: [], allOf: searchTerms(name).slice(0, 1), order: 'arrival', limit: MAX_MENTIONS }) as const,
    )
    .filter(({ allOf }) => allOf.length > 0);
  if (queries.length === 0) return [];
  const claims = (await store.searchClaims(queries)).flat().filter(({ scope }) => isInView(scope, viewer));
  const ids = claims.map(({ fact }) => fact);
  const facts = [...(await visibleFacts(view, ids)).values()].filter(({ learnedAt }) => learnedAt <= knownAt);
  const paths = facts.flatMap(({ mentions }) => mentions);
  for (const query of queries)
    paths.push(...(await store.searchMessages(query, { knownAt, viewer })).flatMap(({ files = [] }) => files));
  return [...new Set(paths)].filter((path) => FILE.test(path));
}

function namesOfFile(key: string, known: readonly string[]): Names {
  const paths = [...new Set([key, ...known])].filter((path) => bareName(path) === bareName(key)).sort();
  const endsIn = (path: string, tail: string): boolean => `/${tidy(path)}`.endsWith(`/${tidy(tail)}`);
  // Each person's checkout gives a file another absolute path.
  const isCopy = (path: string): boolean =>
    ABSOLUTE.test(path) && paths.some((other) => !ABSOLUTE.test(other) && other.includes('/') && endsIn(path, other));
  const own = [...new Set(paths.filter((path) => !isCopy(path)).map(tidy))];
  const files = own.filter((path) => !own.some((other) => other !== path && endsIn(other, path)));
  const meant = (path: string): string[] => files.filter((file) => endsIn(file, path) || endsIn(path, file));

  const [file, ...others] = meant(key);
  if (file === undefined || others.length > 0) return { keys: [key], candidates: file ? [file, ...others] : undefined };
  return { keys: [...new Set([file, ...paths.filter((path) => meant(path).join() === file)])] };
}
