import type { AliasEntry } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';

export const MAX_ALIASES = 500;

/** Part of a longer name is not the name: "pay" is neither in "pay-api" nor in "pay.ts". */
const [NAME_STARTS, NAME_ENDS] = [String.raw`(?<![\p{L}\p{N}_][-./]?)`, String.raw`(?![-./]?[\p{L}\p{N}_])`];

export function aliasKey(spelling: string): string {
  return spelling.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}

/** A team's own other names for things. Stored keys never depend on them, so one can be taken back. */
export class Aliases {
  /** For each spelling, all of its group, the usual name first. */
  private readonly groups = new Map<string, string[]>();
  private readonly pattern: RegExp | undefined;

  constructor(entries: readonly Pick<AliasEntry, 'alias' | 'name'>[] = []) {
    for (const { alias, name } of entries) {
      const group = this.groups.get(aliasKey(name)) ?? [name];
      group.push(alias);
      this.groups.set(aliasKey(name), group).set(aliasKey(alias), group);
    }
    const longestFirst = [...this.groups.keys()].sort((a, b) => b.length - a.length);
    const choices = longestFirst.map((key) => key.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replaceAll(' ', '\\s+'));
    if (choices.length > 0) this.pattern = new RegExp(`${NAME_STARTS}(?:${choices.join('|')})${NAME_ENDS}`, 'giu');
  }

  /** The other names of whatever the text names. */
  spellingsOf(text: string): string[] {
    if (!this.pattern) return [];
    const found = new Set((text.match(this.pattern) ?? []).map(aliasKey));
    const all = new Set([...found].flatMap((key) => this.groups.get(key) ?? []));
    return [...all].filter((spelling) => !found.has(aliasKey(spelling)));
  }

  /** A name with all that mean the same, such as one person's in git, GitHub and Slack. */
  groupOf(name: string): readonly string[] {
    return this.groups.get(aliasKey(name)) ?? [name];
  }

  /** The text with everything called by its usual name. */
  unified(text: string): string {
    return this.pattern ? text.replace(this.pattern, (found) => this.groups.get(aliasKey(found))?.[0] ?? found) : text;
  }
}

export const NO_ALIASES: Aliases = new Aliases();

export function listAliases(store: Reader): Promise<AliasEntry[]> {
  return store.listEntries('aliases', { order: 'oldest', limit: MAX_ALIASES });
}

export async function loadAliases(store: Reader): Promise<Aliases> {
  const entries = await listAliases(store);
  return entries.length === 0 ? NO_ALIASES : new Aliases(entries);
}
