import type { Contradiction, Fact } from '../../core/call/shapes.ts';
import { BYTES_PER_TOKEN } from '../../core/view/budget.ts';
import { withFewHeadings } from '../../core/view/headings.ts';
import { count, factLine } from '../../core/view/lines.ts';

const ENDING_BYTES = 70;

/** A fact, or both sides of a dispute: they are shown together or not at all. */
export interface Item {
  readonly heading: string;
  readonly facts: readonly Fact[];
  readonly dispute?: Contradiction;
}

export interface Section {
  readonly items: readonly Item[];
  /** The most of the budget that it takes while later sections want room. */
  readonly share: number;
}

export function isPartyTo({ first, second }: Contradiction, user: string | undefined): boolean {
  return [...first.authors, ...second.authors].some((author) => author.toLowerCase() === user?.toLowerCase());
}

export function disputeItem(dispute: Contradiction, user: string | undefined): Item {
  const heading = isPartyTo(dispute, user)
    ? 'Disputed, and this user said one side (tell them, and ask which is right):'
    : 'Disputed (ask the user which is right):';
  return { heading, facts: [dispute.first, dispute.second], dispute };
}

/** Without the characters that show as nothing. They could split a tag, or carry words that no reviewer has seen. */
export function visible(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, '');
}

export function factsOf(items: readonly Item[]): Fact[] {
  return [...new Map(items.flatMap(({ facts }) => facts).map((fact) => [fact.id, fact])).values()];
}

/** As many items as fit, in the sections' order. Room that one section leaves goes to the others. */
export function fitted(sections: readonly Section[], maxTokens: number, project: string | undefined): Item[] {
  const budget = maxTokens * BYTES_PER_TOKEN - ENDING_BYTES;
  const [chosen, headings] = [new Set<Item>(), new Set<string>()];
  let room = budget;
  for (const rationed of [true, false]) {
    for (const { items, share } of sections) {
      const floor = rationed ? room - share * budget : 0;
      for (const item of items.filter((other) => !chosen.has(other))) {
        const first = !headings.has(item.heading);
        const size = Buffer.byteLength(`${first ? `${item.heading}\n` : ''}${linesOf(item, project)}\n`);
        if (size > room || (room - size < floor && !first)) continue;
        room -= size;
        chosen.add(item);
        headings.add(item.heading);
      }
    }
  }
  return sections.flatMap(({ items }) => items.filter((item) => chosen.has(item)));
}

export function digestLines(items: readonly Item[], project: string | undefined): string[] {
  return items.flatMap((item, index) => [
    ...(item.heading === items[index - 1]?.heading ? [] : [item.heading]),
    linesOf(item, project),
  ]);
}

export function tokensOf(items: readonly Item[], project: string | undefined): number {
  return digestLines(items, project).reduce((bytes, line) => bytes + Buffer.byteLength(line) + 1, 0) / BYTES_PER_TOKEN;
}

export function omittedLines(omitted: number, atLeast: boolean): string[] {
  return omitted === 0 ? [] : [`Left out: ${atLeast ? 'at least ' : ''}${count(omitted, 'fact')}. Search with recall.`];
}

function linesOf({ facts, dispute }: Item, project: string | undefined): string {
  // The project is named once, above. Who else agreed, and the time of day, are for `explain`.
  const lines = facts.map((fact) =>
    factLine({
      ...fact,
      text: withFewHeadings(fact),
      project: project === undefined ? fact.project : undefined,
      ...(!dispute && { authors: fact.authors.slice(0, 1) }),
      ...(!dispute && !fact.validTo && { validFrom: `${fact.validFrom.slice(0, 10)}T00:00:00.000Z` }),
    }),
  );
  return `- ${lines.join(`\n  against (${dispute?.id}) `)}`;
}
