import { isTool } from '../../../language/families.ts';
import { type Cues, few, isCode, ownHeading } from './cues.ts';
import { type Edit, isValue } from './edit.ts';
import type { Exchange } from './exchange.ts';
import { type Place, placeOf } from './place.ts';
import { roleWords } from './replacement.ts';
import { isTopical } from './statement.ts';
import { stemsOf } from './tokens.ts';
import { COLLECTING, LISTING, SETTINGS } from './vocabulary.ts';

/** Nothing but values differs, and in one way wherever it does. */
export function isAlone({ differences, lost, gained }: Edit): boolean {
  const ways = new Set(differences.map(({ before, after }) => `${stemsOf(before)}>${stemsOf(after)}`));
  return (
    ways.size === 1 &&
    lost.prose.length + gained.prose.length === 0 &&
    differences.every(({ before, after }) => [before, after].every((side) => side.length > 0 && side.every(isValue)))
  );
}

/** The text says what job the exchanged tools do: "type checking with MyPy". */
function namesRole({ before }: Exchange, { kept }: Edit): boolean {
  const role = roleWords(before);
  return kept.some(({ stem }) => role.has(stem));
}

/** "Shard 1" and "tenant 12", but not "Python 3", "port 80" or "has 12". */
function numbersThing({ before }: Exchange, place: Place): boolean {
  const noun = place.before.at(-1);
  if (noun === undefined || noun === place.verb || noun.inCode || !isTopical(noun)) return false;
  return before.every(({ word }) => /^\d+$/.test(word)) && !isTool(noun.word) && !SETTINGS.has(noun.word);
}

/** What is said of one service, or for one case, leaves room to say it of another. */
function picksCase({ zone, verb, after, before }: Place, { before: swapped }: Exchange): boolean {
  if (zone === 'heading') return !swapped.some(isCode);
  if (zone !== 'rest' || before.slice(-3).some(({ word, inCode }) => word === 'for' && !inCode)) return true;
  return verb === undefined && before[0]?.kind === 'article' && after.some(({ kind }) => kind === 'word');
}

/** Two files of one folder may well share a description. One in another folder has more likely moved there. */
function changesFolder({ kind, before, after }: Exchange): boolean {
  const [from, to] = [before, after].map((side) => stemsOf(side).replace(/[^/]*$/, ''));
  return kind === 'path' && from !== to;
}

export function exchangeCues(exchange: Exchange, edit: Edit): Cues {
  const { lost, gained, kept } = edit;
  const { kind } = exchange;
  const place = placeOf(lost.tokens, exchange.before);
  const verb = place.verb?.stem ?? '';
  const areRivals = /^(?:runner|tool|moved path|figure)$/.test(kind);
  const isOfCode = [...exchange.before, ...exchange.after].every(isCode);
  const isKey =
    (!areRivals || kind === 'figure') &&
    [lost, gained].every(({ heading }) => heading.some(isCode)) &&
    [lost, gained].some((side) => ownHeading(side).some(isCode));
  const isSentence = !place.isEntry && place.zone !== 'heading';
  const isInRole =
    kind === 'tool' && namesRole(exchange, edit) && Math.min(lost.prose.length, gained.prose.length) === 0;
  const isVersion =
    kind === 'figure' && exchange.hasSameLead && exchange.before.some(({ word }) => /\d\.\d/.test(word));
  const context = few(kept.filter((token) => !isCode(token)).length);
  const isToolInCode = kind === 'tool' && isOfCode;
  const alone = isAlone(edit);
  return {
    [`exchange of ${kind}`]: true,
    'exchange of rivals': areRivals,
    'exchange of a version': isVersion,
    'exchange of tools in their role': isInRole,
    'exchange within code': isOfCode,
    'exchange in place': exchange.isInPlace,
    'exchange alone': alone,
    'exchange of code alone, amid kept words': alone && isOfCode ? context : 0,
    'exchange of the key': isKey,
    'exchange of the key for a neighbour': isKey && !changesFolder(exchange),
    'exchange of the number of a thing': kind === 'figure' && !isOfCode && numbersThing(exchange, place),
    'exchange of the subject or case':
      picksCase(place, exchange) && !isInRole && !isVersion && !/^(?:runner|moved path)$/.test(kind) && !isToolInCode,
    'exchange in a ban': place.isNegated || placeOf(gained.tokens, exchange.after).isNegated,
    'exchange in the past': place.isPast,
    'exchange in an open list':
      !place.isEntry && (LISTING.has(verb) || COLLECTING.has(verb)) && !place.preposition && !isVersion,
    'exchange in a short sentence': isSentence && kept.length <= 4 && !isInRole && !isVersion,
    'exchange in a bare sentence': isSentence && !isOfCode && !isInRole && !isVersion,
  };
}
