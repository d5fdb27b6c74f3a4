import type { Content, DocumentFact } from './document.ts';
import { type Block, type Outline, type Part, sectionsOf, withSubparts } from './markdown.ts';
import type { Fields } from './record-fields.ts';
import { nameOf, statusInEnglish } from './record-languages.ts';
import { plain, shortened } from './text.ts';

const DECISION_CHARACTERS = 600;
const SUMMARY_CHARACTERS = 3000;
const REASON_CHARACTERS = 400;
const OPTION_CHARACTERS = 150;

export const DECISION =
  /^(?:the|our|final|proposed|revised|updated|theexisting)?(?:decisions?(?:outcome|made|taken|summary|andrationale)?|what(?:didwedecide|wedecided)|(?:chosen|preferred|selected)(?:option|solution|approach)|resolution)$/;
/** One of several decisions in a record, with its own title. */
export const TITLED_DECISION = /^(?:\d+\. )?decision(?: #?\d+)?(?: ?[:–—] ?| - )(?=\S)/i;
const FALLBACK =
  /^(?:outcome|solution|conclusion|summary(?:(?:and)?motivation)?|tldr|what|abstract|recommendation)$|proposal|proposed\w{0,15}$/;
const RATIONALE = /^(?:rationale|reasons?|reasoning|justification|why)$/;
export const CONTEXT = /^(?:context|background|problem|motivation|issue)/;

/** A title that is a decision by itself, unlike "Logging" or "Which database?". */
export const STATES_DECISION =
  /^(?:we|use|adopt|add|allow|avoid|build|deploy|do not|don't|drop|host|introduce|keep|make|migrate|move|prefer|remove|replace|require|run|split|standardi[sz]e|stop|store|switch|write) [^?]*$/i;
/** "In the context of X, facing Y, we decided for Z, to achieve..." */
const Y_STATEMENT = /^\W*in the context of\b.{1,1500}?\bwe (?:have )?(?:decided|chose|opted)\b/i;
const PROPOSES =
  /(?<=^|[.;:] )(?:[^.;:]{0,40}, )?(?:this (?:rfc|[a-z]{1,2}ep|adr|proposal|document|enhancement|change) \w+s|we (?:propose|will|decided))\b/i;
const STATES_PROBLEM = /^.{0,400}?\b(?:today|currently|right now|at present|however|has been|have been|but)\b/i;
const TURNED_DOWN =
  'rejected|declined|discarded|dismissed|ruled out|turned down|super[sc]eded|not (?:chosen|selected|adopted)';
const TAKEN = 'chosen|selected|accepted|adopted|preferred|going with';
const markedAs = (words: string, sign: string): RegExp =>
  new RegExp(`(?:^\\W*|[([:–—-] ?\\W*)(?:${words})(?:\\W*$|[:)\\],]| (?:option|alternative))|${sign}`, 'i');
const REJECTED = markedAs(TURNED_DOWN, '❌');
const CHOSEN = markedAs(TAKEN, '✅');
/** A paragraph that gives the verdict on its section: "Rejected, because nobody knows it." */
const VERDICT_LINE = new RegExp(
  `^\\W*(?:(?:verdict|status): )?(?:(${TURNED_DOWN})|${TAKEN})(?:[.,]|$| because\\b)`,
  'i',
);
/** In prose, only a mark at the start or in brackets counts: a decision may well speak of what is rejected. */
const REJECTED_PROSE =
  /^❌|^\W*(?:rejected|discarded|not chosen)(?: options?| alternatives?)?\W*(?::|$)|^[^.]{0,150}(?:\((?:rejected|discarded|not chosen)\b|[:–—-] rejected\b)/i;
const ALTERNATIVES =
  /^(?:\w+ )?(?:alternatives?|options)(?: (?:that )?(?:we )?(?:considered|rejected|turned down))?:?$|^considered\b|^why not\b|^pros and cons/i;
const OPTION =
  /\b(?:option|alternative|solution|approach|opção|opción|variante) ?#?(\d{1,2}|[A-H]|one|two|three|four|five)\b/i;

const CARDINALS = ['one', 'two', 'three', 'four', 'five'];
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];
const OPTION_BY_PLACE = new RegExp(`\\b(${ORDINALS.join('|')}) (?:option|alternative)\\b`);
const OPTION_BY_NUMBER = /(?<=\b(?:option:|choose|chose|picked) )["“#]?(\d{1,2}|[A-H])(?:\)|["”]?(?=[,.](?!\d)|$))/i;

/** A record's decision as a fact: its title and the opening of what was decided, with the reason that it gives. */
export function contentOf(outline: Outline, title: string, fields: Fields): Required<Omit<Content, 'leftOut'>> {
  const { parts } = outline;
  const { sections, sectionOf } = sectionsOf(outline);
  const named = (pattern: RegExp): Part | undefined =>
    parts.find((part) => pattern.test(nameOf(part.heading)) && verdictOn(part) !== 'rejected');
  const inline = (...names: string[]): string => plain(names.map((name) => fields.get(name)).find(Boolean) ?? '');
  const rationale = proseUnder(parts, named(RATIONALE), REASON_CHARACTERS) || inline('rationale', 'reason', 'why');
  const context = proseUnder(parts, named(CONTEXT), REASON_CHARACTERS) || inline('context');

  const facts = decisionsIn(parts, named, inline('decision')).map(({ part, words }): DocumentFact => {
    const decision = withOptionNamed(words, parts);
    const because = /\bbecause:? (?!of )(.+)/.exec(decision)?.[1];
    const reason = shortened(rationale || because || context, REASON_CHARACTERS) || undefined;
    const opening = title.replace(/[.:]$/, '');
    const text =
      opening === '' || decision.startsWith(`${opening}.`) || decision === opening
        ? decision
        : `${opening}: ${decision}`;
    return { text, section: sectionOf(part), kind: 'decision', reason };
  });
  if (facts.length === 0 && STATES_DECISION.test(title)) {
    facts.push({
      text: title,
      section: 0,
      kind: 'decision',
      reason: shortened(rationale || context, REASON_CHARACTERS) || undefined,
    });
  }
  return { sections, facts: sections.length > 0 ? facts : [] };
}

interface Decision {
  readonly part: Part;
  readonly words: string;
}

/** Each place where records put their decision, the surest first. */
function decisionsIn(parts: readonly Part[], named: (pattern: RegExp) => Part | undefined, inline: string): Decision[] {
  const under = (part: Part | undefined): Decision[] => {
    const words = proseUnder(parts, part, DECISION_CHARACTERS);
    return part && words ? [{ part, words }] : [];
  };
  const titled = (): Decision[] =>
    parts
      .filter(({ heading, level }) => level > 1 && TITLED_DECISION.test(heading))
      .map((part) => {
        const words = [part.heading.replace(TITLED_DECISION, ''), ...under(part).map(({ words }) => words)];
        return { part, words: words.join(': ') };
      });
  const labelled = (): Decision[] =>
    inline && !named(DECISION) ? [{ part: parts[0] as Part, words: shortened(inline, DECISION_CHARACTERS) }] : [];
  const chosenOption = (): Decision[] => {
    const options = named(/^(?:considered)?(?:options|alternatives)/);
    const isMarked = options && withSubparts(parts, options).some(({ heading }) => CHOSEN.test(heading));
    return isMarked ? under(options) : [];
  };
  // A summary often opens with how things are today, which is what the proposal ends.
  const summary = (): Decision[] => {
    const part = named(FALLBACK);
    const whole = proseUnder(parts, part, SUMMARY_CHARACTERS);
    const start = STATES_PROBLEM.test(whole) ? whole.search(PROPOSES) : -1;
    return part && start > 0 ? [{ part, words: shortened(whole.slice(start), DECISION_CHARACTERS) }] : under(part);
  };
  const statements = yStatementsIn(parts);
  const ways = [
    () => (statements.length > 1 ? statements : []),
    () => under(named(DECISION)),
    titled,
    labelled,
    () => statements,
    summary,
    chosenOption,
  ];
  for (const way of ways) {
    const found = way();
    if (found.length > 0) return found;
  }
  return [];
}

/** Each is one sentence, though often set out as a list or in several paragraphs. */
export function yStatementsIn(parts: readonly Part[]): Decision[] {
  return parts.flatMap((part) =>
    part.blocks.flatMap((block, index) => {
      if (block.type === 'code' || !/^\W*in the context of\b/i.test(block.lines[0] ?? '')) return [];
      const pieces = part.blocks.slice(index, index + 8).map(({ lines }) => plain(lines.join(' ')));
      const last = pieces.findIndex((piece) => piece.endsWith('.'));
      const words = pieces.slice(0, last < 0 ? undefined : last + 1).join(' ');
      return Y_STATEMENT.test(words) ? [{ part, words: shortened(words, 2 * DECISION_CHARACTERS) }] : [];
    }),
  );
}

/** What a section's heading, or a line of its own, says became of the option that it describes. */
function verdictOn({ heading, blocks, verbatim, level }: Part): 'chosen' | 'rejected' | undefined {
  const title = statusInEnglish(heading);
  if (REJECTED.test(title) || /^#+ ~~[^~]+~~/.test(verbatim[0] ?? '')) return 'rejected';
  if (CHOSEN.test(title)) return 'chosen';
  const lines =
    level > 2 ? blocks.filter(({ type }) => type === 'paragraph').map(({ lines }) => plain(lines[0] ?? '')) : [];
  const verdict = lines.map((line) => VERDICT_LINE.exec(line)).find(Boolean);
  return verdict ? (verdict[1] ? 'rejected' : 'chosen') : undefined;
}

/** The opening of a section on one line. It goes on into subsections only if it says too little itself. */
function proseUnder(parts: readonly Part[], top: Part | undefined, limit: number): string {
  if (!top) return '';
  const [, ...below] = withSubparts(parts, top);
  const isRejected = (part: Part): boolean => verdictOn(part) === 'rejected';
  const siblings = below.filter(({ level }) => level === below[0]?.level);
  const left = siblings.filter((part) => !isRejected(part) && !ALTERNATIVES.test(part.heading));
  const isLastLeft = left.length === 1 && siblings.some((part) => isRejected(part) && !ALTERNATIVES.test(part.heading));
  const chosen =
    below.find((part) => verdictOn(part) === 'chosen') ??
    (isLastLeft && !/consequen/i.test(left[0]?.heading ?? '') ? left[0] : undefined);
  let text = proseOf(top.blocks, '', limit);
  if (chosen && (text === '' || text.endsWith(':') || below.some(isRejected))) {
    return shortened(proseOf(chosen.blocks, `${text} ${chosen.heading}:`.trim(), limit), limit).replace(/:$/, '');
  }
  // Of several options with none marked as chosen, the first is no likelier than the rest.
  const hasOptions = below.filter((part) => OPTION.test(part.heading) && !isRejected(part)).length > 1;
  let skipBelow = Number.POSITIVE_INFINITY;
  for (const part of below) {
    if (text !== '' && !text.endsWith(':')) break;
    if (part.level > skipBelow) continue;
    const isNotDecided =
      isRejected(part) || ALTERNATIVES.test(part.heading) || (hasOptions && OPTION.test(part.heading));
    skipBelow = isNotDecided ? part.level : Number.POSITIVE_INFINITY;
    if (!isNotDecided) text = proseOf(part.blocks, text, limit);
  }
  return shortened(text, limit);
}

/** Adds blocks to a text, without the options that they mark as rejected. */
function proseOf(blocks: readonly Block[], opening: string, limit: number): string {
  let text = opening;
  /** Set below a line such as "Rejected:", to the indent beyond which its items lie. */
  let rejectedBeyond: number | undefined;
  /** Set from a bold line that names a rejected option to the next bold line. */
  let inRejectedOption = false;
  for (const { type, lines, indent, checkbox } of blocks) {
    if (text.length > limit) break;
    const isBold = type === 'paragraph' && lines[0]?.startsWith('**') === true;
    if (inRejectedOption && !isBold) continue;
    if (type === 'item' && rejectedBeyond !== undefined && indent > rejectedBeyond) continue;
    const isCommand = lines.length === 1 && text.endsWith(':');
    const words = type !== 'code' ? plain(lines.join(' ')) : isCommand ? `\`${lines[0]}\`` : '';
    const isRejected =
      REJECTED_PROSE.test(statusInEnglish(words.slice(0, 2 * OPTION_CHARACTERS))) || ALTERNATIVES.test(words);
    rejectedBeyond = isRejected ? (type === 'item' ? indent : -1) : undefined;
    inRejectedOption = isBold && isRejected && !words.endsWith(':');
    const isUnticked = checkbox === 'open' && blocks.some((other) => other.checkbox === 'ticked');
    if (words && !isRejected && !isUnticked) text = joined(text, words);
  }
  return text;
}

function joined(text: string, words: string): string {
  return text === '' ? words : `${text}${/(?:[.:;,!?]|because)$/.test(text) ? '' : ';'} ${words}`;
}

/** "Option 2" means nothing away from its record, so the option's name is put after it. */
function withOptionNamed(decision: string, parts: readonly Part[]): string {
  const [mention = '', written = ''] =
    OPTION.exec(decision) ?? OPTION_BY_PLACE.exec(decision) ?? OPTION_BY_NUMBER.exec(decision) ?? [];
  const key = String(Math.max(ORDINALS.indexOf(written), CARDINALS.indexOf(written)) + 1 || written);
  const rest = decision.slice(decision.indexOf(mention) + mention.length);
  if (!mention || /^[a-h]$/.test(key) || /^["”*_]*(?: ?[:(–—]| - )/.test(rest)) return decision;
  const name = shortened(optionName(key, parts)?.replace(/\.$/, '') ?? '', OPTION_CHARACTERS);
  return name && !decision.includes(name) ? decision.replace(mention, () => `${mention} (${name})`) : decision;
}

/** The only list among the blocks is numbered, and is announced as the ways to go. */
function listsWays(blocks: readonly Block[]): boolean {
  const first = blocks.findIndex(({ type }) => type === 'item');
  const items = blocks.filter(({ type, indent }) => type === 'item' && indent === 0);
  const isOneList = blocks
    .slice(first, blocks.indexOf(items.at(-1) as Block))
    .every(({ type, indent }) => type === 'item' || indent > 0);
  const lead = blocks[first - 1]?.lines.at(-1) ?? '';
  return (
    isOneList && items.every(({ isNumbered }) => isNumbered) && /\b(?:options|ways|alternatives|choices)\b/i.test(lead)
  );
}

function optionName(key: string, parts: readonly Part[]): string | undefined {
  const lists = [
    ...parts.filter(({ heading }) => /option|alternativ|solutions/.test(nameOf(heading)) && !OPTION.test(heading)),
    ...parts.filter(({ heading, blocks }) => CONTEXT.test(nameOf(heading)) && listsWays(blocks)),
  ];
  const titles = parts.flatMap(({ heading, blocks }) => [heading, ...blocks.map(({ lines }) => plain(lines[0] ?? ''))]);
  const labelled = new RegExp(`^\\W*(?:${OPTION.source.replace(/\(\\d.*/, '')})${key}(?: ?[:.)–—]| -) ?(.+)`, 'i');
  const byLabel = titles.map((text) => labelled.exec(text)?.[1]).find(Boolean);
  const untitled = parts.find(({ heading }) => OPTION.exec(heading)?.[0] === heading && heading.endsWith(` ${key}`));
  if (byLabel || untitled || !lists[0]) return byLabel ?? (untitled && proseOf(untitled.blocks, '', OPTION_CHARACTERS));
  const row = lists[0].blocks.find((block) => plain(block.row?.cells[0] ?? '') === key)?.row;
  if (row) return plain(row.cells[1] ?? '');
  const items = lists[0].blocks.filter(({ type, indent }) => type === 'item' && indent === 0);
  const subsections = withSubparts(parts, lists[0]).filter(({ level }) => level === (lists[0] as Part).level + 1);
  // An item that only says "Option 3:" has its name on the line below.
  const nameOfItem = (item: Block): string => {
    const [own = '', below = ''] =
      lists[0]?.blocks.slice(lists[0].blocks.indexOf(item)).map(({ lines }) => plain(lines.join(' '))) ?? [];
    return OPTION.exec(own)?.[0] === own.replace(/:$/, '') ? below : own;
  };
  const options = items.length > 0 ? items.map(nameOfItem) : subsections.map(({ heading }) => heading);
  return options[/\d/.test(key) ? Number(key) - 1 : 'ABCDEFGH'.indexOf(key)]?.replace(/^\w[.)] /, '');
}
