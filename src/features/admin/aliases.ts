import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkAllProjects } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineRead, defineWrite } from '../../core/call/operation.ts';
import { aliasKey, listAliases, MAX_ALIASES } from '../../core/search/aliases.ts';
import { inline } from '../../core/view/lines.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { AliasEntry } from '../../store/records.ts';

const shape = z.object({ alias: z.string(), name: z.string() });

type Alias = z.output<typeof shape>;

export const aliasAdd = defineWrite({
  title: 'Add an alias',
  description:
    'Make a second name mean the same as the usual one, in search and when new facts are compared. reprocess ' +
    'compares the facts that are already stored.',
  role: 'reviewer',
  positional: 'alias',
  input: z.strictObject({ alias: fields.name, name: fields.name.describe('The usual name') }),
  output: z.object({ alias: shape }),

  async run({ alias, name: given }, context) {
    checkAllProjects(context.caller, context.action);
    const key = aliasKey(alias);
    const others = (await listAliases(context.store)).filter((other) => other.key !== key);
    const name = others.find((other) => other.key === aliasKey(given))?.name ?? given;
    const follower = others.find((other) => aliasKey(other.name) === key);
    if (!/[\p{L}\p{N}]/u.test(key)) refuse(`alias: ${quote(alias)} is not a name. Use letters or digits.`);
    if (follower)
      refuse(`alias: ${quote(alias)} is the usual name of ${quote(follower.alias)}. Remove that alias first.`);
    if (key === aliasKey(name))
      refuse('alias and name are the same. Case and spacing never matter, so none is needed.');
    if (others.length >= MAX_ALIASES) refuse(`The limit is ${MAX_ALIASES} aliases. Remove one first.`);

    const entry: AliasEntry = { key, at: context.calendar.now, alias, name };
    await append(context, { ledgerWrites: [{ ledger: 'aliases', entry }, auditEntry(context, {})] });
    return { data: { alias: { alias, name } }, text: () => `Added: ${line(entry)}` };
  },
});

export const aliasList = defineRead({
  title: 'List aliases',
  description: "List the team's own aliases.",
  role: 'reader',
  input: z.strictObject({}),
  output: z.object({ aliases: z.array(shape) }),

  async run(_, { store }) {
    const aliases = (await listAliases(store)).map(({ alias, name }) => ({ alias, name }));
    return { data: { aliases }, text: () => aliases.map(line).join('\n') || 'No aliases.' };
  },
});

export const aliasRemove = defineWrite({
  title: 'Remove an alias',
  description: 'Stop using an alias. The repeats and contradictions that were found through it stay.',
  role: 'reviewer',
  positional: 'alias',
  input: z.strictObject({ alias: fields.name }),
  output: z.object({ alias: shape }),

  async run(given, context) {
    checkAllProjects(context.caller, context.action);
    const [entry] = await context.store.entries('aliases', [aliasKey(given.alias)]);
    if (!entry)
      throw new HithertoError('not_found', `alias: there is no ${quote(given.alias)}. alias list shows them.`);
    await append(context, {
      removals: [{ ledger: 'aliases', key: entry.key }],
      ledgerWrites: [auditEntry(context, {})],
    });
    return { data: { alias: { alias: entry.alias, name: entry.name } }, text: () => `Removed: ${line(entry)}` };
  },
});

function line({ alias, name }: Alias): string {
  return `${inline(alias)} means ${inline(name)}`;
}
