import { type Extent, withoutCode } from './extents.ts';
import { COUNT, pattern } from './vocabulary.ts';

// What a question asks of the past, where it gives no date.

/** "Before the Postgres migration": a time that only the memory can place. */
export interface EventPhrase extends Extent {
  readonly relation: 'before' | 'after' | 'since' | 'while' | 'at';
  /** The event, without the word that leads to it. */
  readonly words: string;
  /** It names the end of something: "before we dropped Prisma". */
  readonly isEnding: boolean;
  /** Bare keywords do not tell "cache before Valkey" from "lint before commit", so only a recorded change counts. */
  readonly isTentative: boolean;
}

/** `earlier` wants what has ended, `first` the oldest, `change` how something came about, and `ending` how it went. */
export type Retrospect = 'earlier' | 'first' | 'change' | 'ending';

/** A longer query is a pasted prompt, whose words about the past are not its question. */
const MAX_LENGTH = 300;

/** They say that something happened, and not what. */
const CHANGING = String.raw`migrat\w+|mov(?:e|ed|ing)|switch\w*|adopt\w*|chang\w+|introduc\w+|upgrad\w+|replac\w+|renam\w+|rewr\w+|drop\w*|stop\w*|remov\w+|retir\w+|abandon\w*|deprecat\w+|ditch\w*|start\w*|began|chose|picked|decided|went|left|leaving`;
export const EVENT_WORDS = pattern(
  String.raw`\b(?:${CHANGING}|us(?:e|ed|ing)|g[ao](?:t|ve)|rid|off|away|up|came|along|arrived|landed|transition|cutover|rollout|still|era|days|period|years)\b(?![-./]\w)`,
  'g',
);
const ENDING =
  /\b(?:drop(?:ped|ping)?|stop(?:ped|ping)?|remov(?:ed|al|ing)|retir(?:ed|ing)|abandon(?:ed|ing)|deprecated|ditch(?:ed|ing)|g(?:ave|iving) up|got rid|left|leaving|(?:mov|migrat|switch)(?:ed|ing) (?:us )?(?:off|away))\b/i;

const CLAUSE = String.raw`[^,;?!\n]{1,80}?(?=[,;?!\n]|\.\s|\.?$| (?:about|regarding) | (?:but|and) (?:before|after|until|since) )`;
const NAME = String.raw`[\w.+#-]*\w`;
/** In each, the group that took part names the relation. The first that fits a place wins. */
const EVENT_FORMS = [
  `between (?<after>[^,;?!\\n]{1,80}?)(?= and )|(?<=\\bbetween [^,;?!\\n]{1,80} )and (?<before>${CLAUSE})`,
  `(?:before|prior to|until|ahead of|leading up to) (?<before>${CLAUSE})`,
  `(?:after|(?<!\\bthe )following) (?<after>${CLAUSE})|since (?<since>${CLAUSE})`,
  `(?:(?:at|around) the time of|when(?= we (?:first )?(?:${CHANGING})\\b)) (?<at>${CLAUSE})`,
  `(?:while|during|back when|when(?= (?:we (?:were|used|had|still)|the \\w+ (?:was|were|ran) (?:on|still))\\b)) (?<while>${CLAUSE})`,
  `in the (?<while>${NAME} (?:days|era|years))\\b`,
  `(?:at|in|as of) (?<at>(?:the )?(?:launch|kick-?off|go-live|v\\d${NAME}|v\\d|version \\d[\\d.]*\\d))(?! ?\\w)`,
  `pre-(?!commit|push|release|prod)(?<before>${NAME})|post-(?!commit|merge|mortem)(?<since>${NAME})`,
].map((source) => pattern(String.raw`(?<![\w-])(?:${source})`, 'g'));

/** Only a question in the past has an event in it. "What must run before a release?" asks for a rule. */
const ASKS_ABOUT_PAST = pattern(
  String.raw`(?:^|[,.;] |\b(?:me|us|know|remember|recall) )\W*(?:(?:what|which|who|where|how|why)\b[^,.;?]{0,40}?\b)?` +
    String.raw`(?:did|was|were|had|ha(?:s|ve) (?:we|changed|been|\w+ (?:decided|changed))|changed|happened|held|came|we (?:used|ran|decided|chose)|new(?= since))\b|^\W*(?:changes|decisions)\b`,
);
/** "We used to wait until the build ended. What do we do now?" What comes before such a question is only its background. */
const THEN_ASKS_NOW = /[.;] [^.;?]*\b(?:now|nowadays|currently|these days|today|still)\b[^.;?]*\?\s*$/i;
const IS_SENTENCE = /\b(?:what|which|who|where|how|why|when|is|are|do|does|can|should|must|i|we|you)\b/i;
/** "After a rename" and "before pushing" happen again and again. */
const RECURRING = pattern(
  String.raw`^(?:an?|each|every|any|you|i|it|they|he|she|that|this|then|now|all|(?!(?:${CHANGING}|using) \w)\w+ing(?! (?:to|from)\b))\b`,
);

const FATE =
  /\b(?:happened to|became of|what replaced|(?:was|were) \w+ replaced|remove|rename|retire|abandon|ditch|leave|give up|get rid|(?:move|switch|migrate) (?:away|from|off))\b/i;
const GONE = /\bwhy\b.*\b(?:no longer|any ?more)\b|^\W*why not\b/i;

const FIRST = pattern(
  String.raw`\b(?:originally|initially|at first|at the (?:start|beginning)(?! of)|to begin with|in the early days|over (?:time|the years)|` +
    String.raw`(?<=\b(?:was|were) (?:the|our) )(?:very )?(?:first|original|initial|earliest)(?= \w))\b`,
);
const EARLIER = pattern(
  String.raw`\b(?:previously|formerly|in the past|back (?:then|in the day)|(?<!\b(?:is|are|be|been|was|were|get|gets|being) )used to|(?<=\bdid (?:\w+ ){1,4})use to(?: be)?|` +
    String.raw`(?:before|earlier)(?: that| this| then)?(?= ?[?.]? ?$)|(?<=\b(?:was|were) (?:the|our) )(?:previous|former|old|earlier|prior)(?= \w)|^(?:previous|former)(?= \w)|` +
    String.raw`predecessors?|(?<=^what )preceded|(?<=^what did [^?]{1,40} )(?:replace|supersede)(?= ?\??$)|(?<=^what (?:was|got) )(?:replaced|superseded) by)\b`,
);
const CHANGE = pattern(
  String.raw`\b(?:(?:why|when) (?:did|didn't|was|were|has|have|had)|since when|how long (?:have|has|did|was|were)|` +
    `who (?:${CHANGING}|ended|made the|proposed)|whose (?:idea|decision|call)|how (?:has|have|did) [^?]{1,60}? (?:changed?|evolved?)|` +
    String.raw`what (?:happened to|became of|replaced)|(?:did|have|has|was|were) (?:\w+ )?(?:ever|always|try|tried)|` +
    String.raw`(?:have we|has (?:\w+ ){0,2}\w+) (?:used|had)|history of)\b`,
);
/** "What was the cache at the hackathon?" Whatever that is, it is not now. */
const STATE_AT = pattern(
  String.raw`^\W*(?:what|which|where|who|how)\b[^?]{0,30}?\b(?:(?:was|were)(?! (?:decided|agreed|chosen|settled))|did we (?:use|have|run))\b[^?]{0,80}? (?:at|on|in|around|over|when|back|as of) \w`,
);

const TEAM_UNIT = '(?:sprint|release|iteration|milestone|cycle|semester|term|season|offsite|retro|stand-?up)s?';
const HOLIDAY = "christmas|xmas|easter|thanksgiving|halloween|black friday|new year(?:'s)?(?: day| eve)?|holidays";
const UNPLACEABLE = pattern(
  String.raw`\b(?:(?:last|previous|past) (?:(?:\d+|two|three|few) )?${TEAM_UNIT}|(?:this|next) (?:sprint|iteration)|` +
    String.raw`(?:(?:${COUNT}|several|many|some) )?(?!moment|second|minute)\w+ ago|(?:${COUNT}) ${TEAM_UNIT} back|a while back|` +
    String.raw`the other (?:day|week)|(?:in|during) (?:sprint|iteration|week) \d+|(?:in|during|over) (?:summer|autumn|winter)|` +
    String.raw`(?:(?:last|this|the) )?(?:fiscal|financial) (?:year|quarter)|in FY ?\d+|` +
    String.raw`(?:around|at|over|before|after|since|during|last) (?:the )?(?:${HOLIDAY})(?: \d{4})?)\b`,
);
/** In the present tense these speak of a rule: "may we deploy over the weekend?" */
const UNPLACEABLE_IN_PAST = pattern(
  String.raw`\b(?:recently|lately|(?:over|at|on|during) the weekend|on (?:${HOLIDAY})(?: \d{4})?|at the turn of the year|` +
    String.raw`when (?:i|you) (?:joined|started|left)|in the (?:last|past) \d+[a-z]+|in (?:the )?\w+ (?:of )?20\d\d|in the 20\d0s)\b`,
);

const NOBODY =
  /^(?:we|you|they|he|she|it|who|what|that|this|been|was|were|team|someone|anyone|everyone|people|us|our|the)$/i;
const PERSON = String.raw`(?<name>\p{L}[\p{L}\p{M}\d._@-]*(?: \p{Lu}\p{L}+)?)`;
const DECIDE = 'decided?|cho(?:ose|se|sen)|agreed?|settled?|ruled?|record(?:ed)?|proposed?|pick(?:ed)?|changed?';
const DECISIONS = '(?:[Dd]ecisions|[Rr]ules|[Cc]hanges|[Ff]acts)';
const DECIDER = [
  String.raw`\b(?:[Hh]as|[Hh]ave|[Dd]id|[Hh]ad) ${PERSON} (?:${DECIDE})\b`,
  String.raw`\b${DECISIONS} (?:has|have|did) ${PERSON} (?:made|make|add(?:ed)?|set|taken?)\b`,
  String.raw`\b(?:[Ee]verything|[Aa]ll|[Ww]hat|[Tt]hings|${DECISIONS})(?: that)? ${PERSON} (?:has )?(?:decided|chose|made)\b`,
  String.raw`\b(?:${DECISIONS}|[Dd]ecided)(?: made)? (?:by|from) ${PERSON}`,
  String.raw`(?<![\p{L}\d])(?:${PERSON}['’]s|(?<own>[Mm]y)) ${DECISIONS}\b`,
].map((source) => new RegExp(source, 'u'));

/** One, or the two ends of a stretch: "after the migration but before Valkey". */
export function findEvents(query: string): EventPhrase[] {
  const isTentative = query.length <= MAX_LENGTH && !ASKS_ABOUT_PAST.test(query);
  if (query.length > MAX_LENGTH || (isTentative && IS_SENTENCE.test(query))) return [];
  const found: EventPhrase[] = [];
  const background = THEN_ASKS_NOW.exec(query)?.index ?? 0;
  for (const form of EVENT_FORMS) {
    if (query.search(form) < 0) continue;
    for (const { 0: text, index: start, groups = {} } of query.matchAll(form)) {
      const [relation, words] = Object.entries(groups).find(([, value]) => value) as [EventPhrase['relation'], string];
      const end = start + text.length;
      if (start < background) continue;
      if (RECURRING.test(words) || found.some((other) => other.start < end && start < other.end)) continue;
      found.push({ start, end, relation, words, isEnding: ENDING.test(words), isTentative });
    }
  }
  found.sort((a, b) => a.start - b.start);
  const opening = found.find(({ relation }) => relation === 'after' || relation === 'since');
  const closing = found.find(({ relation }) => relation === 'before');
  return opening && closing ? [opening, closing] : found.slice(0, 1);
}

/** The extent is that of the words which only ask for the past. It may be empty. */
export function findRetrospect(query: string): (Extent & { readonly wants: Retrospect }) | undefined {
  const prose = query.length > MAX_LENGTH ? '' : withoutCode(query);
  const first = extentOf(FIRST, prose);
  const earlier = extentOf(EARLIER, prose);
  if (first) return { ...first, wants: 'first' };
  if (earlier) return { ...earlier, wants: 'earlier' };
  if (GONE.test(prose)) return { start: 0, end: 0, wants: 'ending' };
  if (!CHANGE.test(prose)) return undefined;
  return { start: 0, end: 0, wants: ENDING.test(prose) || FATE.test(prose) ? 'ending' : 'change' };
}

/** Whether it asks how things stood at some other time, which it may name in words that nothing else here reads. */
export function asksPastState(query: string): boolean {
  return query.length <= MAX_LENGTH && STATE_AT.test(query);
}

/** Words that mean a time, but none that a calendar has. Look for them only where no date was found. */
export function findUnplaceableTime(query: string): string | undefined {
  const prose = query.length > MAX_LENGTH ? '' : withoutCode(query);
  return (UNPLACEABLE.exec(prose) ?? (ASKS_ABOUT_PAST.test(prose) ? UNPLACEABLE_IN_PAST.exec(prose) : null))?.[0];
}

/** The person whose decisions are asked for: "what has omar decided?" It may be "I", or no person at all. */
export function findDecider(query: string): string | undefined {
  const found = query.length > MAX_LENGTH ? [] : DECIDER.map((form) => form.exec(query)?.groups);
  const names = found.map((groups) => (groups?.own ? 'I' : groups?.name));
  return names.find((name) => name && !NOBODY.test(name))?.replace(/\.$/, '');
}

function extentOf(cue: RegExp, prose: string): Extent | undefined {
  const found = cue.exec(prose);
  return found ? { start: found.index, end: found.index + found[0].length } : undefined;
}
