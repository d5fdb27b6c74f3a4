import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkDatasetName, DEFAULT_DATASET, SERVER_DATASET } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineOperation } from '../../core/call/operation.ts';
import { expiryOf } from '../../core/call/times.ts';
import { hashOf, newSecret, statusOf } from '../../core/call/tokens.ts';
import { inline, when } from '../../core/view/lines.ts';
import { iso, isoIfSet } from '../../core/view/present.ts';
import { scanLedger } from '../../core/view/scan.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import { ROLES, type StoredToken } from '../../store/records.ts';

const MAX_NAMES = 100;
const EVERY = '*';

const token = z.object({
  id: z.string(),
  user: z.string(),
  role: z.enum(ROLES),
  datasets: z.array(z.string()).optional().describe('Left out if it has them all.'),
  projects: z.array(z.string()).optional().describe('Left out if it has them all.'),
  status: z.enum(['active', 'revoked', 'expired']),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().optional(),
  revokedAt: z.iso.datetime().optional(),
});

type Token = z.output<typeof token>;

const forAdmins = { role: 'admin', serverWide: true } as const;

export const tokenCreate = defineOperation({
  title: 'Create a token',
  description: 'Create a token, which is shown only this once. From the first token on, every call needs one.',
  ...forAdmins,
  effect: 'stores',
  input: z.strictObject({
    user: fields.name.describe('The person, as shown beside their facts'),
    role: z.enum(ROLES),
    dataset: z.array(fields.name).max(MAX_NAMES).optional().describe("'*' for all. Default: main, or all for an admin"),
    project: z.array(fields.name).max(MAX_NAMES).optional().describe('Only these projects. Default: all'),
    expires: fields.time.optional().describe('A date, or a length such as 90d or 12h. Default: never'),
  }),
  output: z.object({ secret: z.string(), token }),

  execute({ user, role, dataset = [role === 'admin' ? EVERY : DEFAULT_DATASET], project, expires }, { write }) {
    for (const name of dataset) if (name !== EVERY) checkDatasetName(name);
    const [datasets, projects] = [dataset, project].map((names) =>
      !names || names.includes(EVERY) ? undefined : [...new Set(names)],
    );
    if (projects && role === 'admin')
      refuse('project: an admin erases and exports whole datasets. Use the role reviewer.');
    return write(async (context) => {
      const { id, secret } = newSecret();
      const { now } = context.calendar;
      const expiresAt = expiryOf('expires', expires, context.calendar);
      const entry = { key: id, at: now, hash: hashOf(secret), user, role, datasets, projects, expiresAt };
      const noted = auditEntry(context, { ids: [id], detail: `${role} token for ${user}` });
      await append(context, { ledgerWrites: [{ ledger: 'tokens', entry }, noted] });
      return { data: { secret, token: present(entry, now) }, text: () => secret };
    }, SERVER_DATASET);
  },
});

export const tokenList = defineOperation({
  title: 'List tokens',
  description: 'List every token, without its secret.',
  ...forAdmins,
  effect: 'reads',
  input: z.strictObject({}),
  output: z.object({ tokens: z.array(token) }),

  execute: (_, { read }) =>
    read(async ({ store, calendar }) => {
      const tokens: Token[] = [];
      for await (const stored of scanLedger(store, 'tokens')) tokens.push(present(stored, calendar.now));
      return { data: { tokens }, text: () => tokens.map(line).join('\n') || 'No tokens.' };
    }, SERVER_DATASET),
});

export const tokenRevoke = defineOperation({
  title: 'Revoke a token',
  description: 'Revoke a token. It is refused from its next call on.',
  ...forAdmins,
  effect: 'stores',
  positional: 'id',
  input: z.strictObject({ id: fields.name.describe('As token list shows it') }),
  output: z.object({ token }),

  execute: ({ id }, { write }) =>
    write(async (context) => {
      const { now } = context.calendar;
      const [stored] = await context.store.entries('tokens', [id]);
      if (!stored) throw new HithertoError('not_found', `id: there is no token ${quote(id)}. token list shows ids.`);
      const entry = { ...stored, revokedAt: stored.revokedAt ?? now };
      const noted = auditEntry(context, { ids: [id], detail: `${stored.role} token of ${stored.user}` });
      await append(context, { ledgerWrites: [{ ledger: 'tokens', entry }, noted] });
      const revoked = present(entry, now);
      return { data: { token: revoked }, text: () => line(revoked) };
    }, SERVER_DATASET),
});

function present(stored: StoredToken, now: number): Token {
  const { key: id, user, role, datasets, projects } = stored;
  return {
    id,
    user,
    role,
    datasets: datasets && [...datasets],
    projects: projects && [...projects],
    status: statusOf(stored, now),
    createdAt: iso(stored.at),
    expiresAt: isoIfSet(stored.expiresAt),
    revokedAt: isoIfSet(stored.revokedAt),
  };
}

function line({ id, user, role, datasets = [EVERY], projects, status, expiresAt }: Token): string {
  const limits = [
    `datasets ${datasets.join(', ')}`,
    projects && `projects ${projects.join(', ')}`,
    expiresAt && `expires ${when(expiresAt)}`,
  ];
  return inline(`${id} ${status}: ${user}, ${role} (${limits.filter(Boolean).join('; ')})`);
}
