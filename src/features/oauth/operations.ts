import { z } from 'zod';
import { quote } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { type Caller, meets, SERVER_DATASET } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation } from '../../core/call/operation.ts';
import { inline, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { scanLedger } from '../../core/view/scan.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import { ROLES } from '../../store/records.ts';
import { auditDetails, clientOf, grantStatus, revoked, type StoredGrant } from './grants.ts';

const grant = z.object({
  id: z.string(),
  user: z.string(),
  role: z.enum(ROLES),
  client: z.string().describe('The name that the application gave itself.'),
  resource: z.string().optional().describe('The MCP endpoint that it is for. Left out for the dashboard.'),
  status: z.enum(['active', 'revoked', 'expired']),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
});

type Listed = z.output<typeof grant>;

export const grantList = defineOperation({
  title: 'List grants',
  description: "List the applications that you have signed in to. An admin of all datasets sees everybody's.",
  role: 'reader',
  effect: 'reads',
  input: z.strictObject({}),
  output: z.object({ grants: z.array(grant) }),

  execute: (_, { read }) =>
    read(async (context) => {
      const grants: Listed[] = [];
      for await (const stored of scanLedger(context.store, 'grants')) {
        const isUnderWay = stored.secrets.every(({ use }) => use === 'ticket');
        if (!isUnderWay && mayManage(context.caller, stored)) grants.push(await present(context, stored));
      }
      grants.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
      return { data: { grants }, text: () => grants.map(line).join('\n') || 'No grants.' };
    }, SERVER_DATASET),
});

export const grantRevoke = defineOperation({
  title: 'Revoke a grant',
  description: "Sign an application out, from its next call on. An admin of all datasets may revoke anybody's.",
  role: 'reader',
  effect: 'stores',
  positional: 'id',
  input: z.strictObject({ id: fields.name.describe('As grant list shows it') }),
  output: z.object({ grant }),

  execute: ({ id }, { write }) =>
    write(async (context) => {
      const [stored] = await context.store.entries('grants', [id]);
      if (!stored || !mayManage(context.caller, stored))
        throw new HithertoError('not_found', `id: there is no grant ${quote(id)}. grant list shows ids.`);
      const entry = { ...revoked(stored, context.calendar.now), revision: stored.revision + 1 };
      await append(context, { ledgerWrites: [{ ledger: 'grants', entry }, auditEntry(context, auditDetails(entry))] });
      const listed = await present(context, entry);
      return { data: { grant: listed }, text: () => line(listed) };
    }, SERVER_DATASET),
});

function mayManage(caller: Caller, { user }: StoredGrant): boolean {
  return user.toLowerCase() === caller.user.toLowerCase() || meets(caller, { role: 'admin', serverWide: true });
}

async function present({ store, calendar }: Context, stored: StoredGrant): Promise<Listed> {
  return {
    id: stored.key,
    user: stored.user,
    role: stored.role,
    client: clientOf(stored),
    resource: stored.consent?.resource,
    status: await grantStatus(store, stored, calendar.now),
    createdAt: iso(stored.createdAt),
    expiresAt: iso(stored.at),
  };
}

function line({ id, status, user, role, client, resource, createdAt }: Listed): string {
  const place = resource ? ` at ${resource}` : '';
  return inline(`${id} ${status}: ${user}, ${role}, in ${client}${place} (since ${when(createdAt)})`);
}
