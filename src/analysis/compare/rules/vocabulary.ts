import { stemmer } from 'stemmer';

function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

function stems(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/).map(stemmer));
}

// These are matched against a token's word.

export const ARTICLES = words('the a an our its their your');
export const COPULAS = words('is are be am');
export const MODALS = words('must should shall can may will would could might do does');
export const NEGATIONS = words('not never no avoid nobody cannot');
export const PREPOSITIONS = words(`in on at to for from with by as of into under over via through inside within across
  per after before during against between about every than outside without using`);
export const CONDITIONS = words('if when whenever unless while until where once except that which who whose');
export const PRONOUNS = words('we you i they it');
export const HEDGES = words('some sometimes might could maybe perhaps probably often occasionally also too another');
export const PAST = words('was were had did took ran got saw went spent');
/** Words before a number that make it a setting, where "shard 2" or "ticket 14" would only name one of many. */
export const SETTINGS = words(`port version timeout limit length size width level maximum minimum max min default ttl
  threshold coverage interval depth count least most`);
/** Nouns that pick out one thing, so that "the default theme is X" has one answer whatever X is. */
export const SINGULAR_ROLES = words('default primary main current owner lead maintainer name codename manager');

// These are matched against a token's stem.

export const USING = stems('use prefer choose pick adopt');
export const NEEDING = stems('depend require need pin target rely');
/** Verbs that take any number of objects at once. */
export const LISTING = stems(`support expose include import call contain provide offer accept handle allow export emit
  publish subscribe consume read own maintain know like test check cover serve talk connect integrate has have
  ignore skip mock review document install update add remove delete commit edit fix create exist work open`);
/** The listing verbs whose objects are never rivals, however alike the sentences around them. */
export const COLLECTING = stems('support expose include import export depend contain accept emit provide has have');
/** Verbs whose "in", "to", "on" or "by" gives the answer ("logs go to S3") instead of a scope ("use tabs in Go"). */
export const PLACING = stems(`live run store keep kept put place host locate deploy listen go goes write written save
  send sent default set limit cap pin build built manage own maintain base license happen start ship release
  define track format lint indent merge branch point expire meet rotate retain lead led power back`);
/** Verbs that give a thing its one version or amount: "depends on react 18", "expires after 2 hours". */
export const FIXING =
  stems(`use prefer depend require need pin target rely set default limit cap expire keep kept retain
  rotate retry wait listen indent wrap allow`);
/** Verbs that only link a thing to its value, and may be reworded freely. */
export const LINKING = stems(
  'use prefer choose pick adopt live run store keep kept host locate set written base go goes',
);
export const OTHER_VERBS = stems(
  'retry return wait take ensure make see follow squash push log cache name wrap implement',
);

/** A word that denies another: "disabled" is "not enabled". */
export const OPPOSITES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    disable: 'enable',
    forbidden: 'allow',
    forbid: 'allow',
    prohibited: 'allow',
    banned: 'allow',
    disallow: 'allow',
    optional: 'require',
    exclude: 'include',
    unsupported: 'support',
    unsafe: 'safe',
    unavailable: 'available',
    unfrozen: 'frozen',
    unpinned: 'pinned',
    immutable: 'mutable',
    stateless: 'stateful',
    discouraged: 'encouraged',
    reject: 'accept',
    false: 'true',
    off: 'on',
  }).map(([word, opposite]) => [stemmer(word), stemmer(opposite)]),
);

export const SYNONYMS: ReadonlyMap<string, string> = new Map(
  Object.entries({ permitted: 'allow', mandatory: 'require', has: 'have', using: 'use' }).map(([word, usual]) => [
    word,
    stemmer(usual),
  ]),
);
