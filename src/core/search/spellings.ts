import { SPELLING_GROUPS } from '../../language/known-aliases.ts';
import { queryTerms } from '../../language/terms.ts';
import { Aliases } from './aliases.ts';
import { FILLER } from './weak-terms.ts';

// Stored terms are as they were written, so aliases fold on the side of the question.

const MAX_SPELLINGS = 40;
const MAX_NAMES = 8;

const WELL_KNOWN = new Aliases(
  SPELLING_GROUPS.flatMap(([name = '', ...others]) => others.map((alias) => ({ alias, name }))),
);

/** The other names, the team's and the well-known ones, of whatever the text names. */
export function otherSpellings(text: string, team: Aliases): string[] {
  const teams = team.spellingsOf(text);
  // "golang" should not find every "go", nor "TypeScript" every .ts file.
  const known = WELL_KNOWN.spellingsOf([text, ...teams].join('\n')).filter((spelling) =>
    queryTerms(spelling).some((term) => !FILLER.has(term)),
  );
  return [...new Set([...teams, ...known])].slice(0, MAX_SPELLINGS);
}

/** The text with everything called by its usual name. */
export function unified(text: string, team: Aliases): string {
  return WELL_KNOWN.unified(team.unified(text));
}

/** A name, and then the other names for the whole of it. */
export function namesFor(name: string, team: Aliases): string[] {
  const usual = (spelling: string): string => unified(spelling, team).toLowerCase().trim();
  const others = otherSpellings(name, team).filter((spelling) => usual(spelling) === usual(name));
  return [...new Set([name, team.unified(name), ...others])].slice(0, MAX_NAMES);
}
