import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, type ResultOf, signIn } from '../../lib/api.ts';
import { Cell, useCell } from '../../lib/cell.ts';
import { day } from '../../lib/dates.ts';
import { useLoad } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { done } from '../../lib/notices.ts';
import { Badge } from '../../parts/fact.tsx';
import { Copy, Field, Form, NamesInput, namesIn, type Values } from '../../parts/fields.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Card, Dialog, Table } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';

type Token = ResultOf<'token_list'>['tokens'][number];

const ROLES: readonly Token['role'][] = ['writer', 'reader', 'reviewer', 'admin'];

/** Outside the tree, which is built anew when the first token signs its maker in. */
const created = new Cell<ResultOf<'token_create'> | undefined>(undefined);

export function Tokens(): JSX.Element {
  const loaded = useLoad(() => call('token_list', {}));
  const fresh = useCell(created);
  const [revoking, setRevoking] = useState<Token | undefined>(undefined);
  return (
    <>
      <Create />
      <Await loaded={loaded}>
        {({ tokens }) =>
          tokens.length > 0 && (
            <Card title="Tokens">
              <Table
                label="Tokens"
                heads={['Person', 'Role', 'Datasets', 'Projects', 'Created', 'Expires', 'Status', '']}
              >
                {tokens.toReversed().map((token) => (
                  <Row key={token.id} token={token} onRevoke={() => setRevoking(token)} />
                ))}
              </Table>
            </Card>
          )
        }
      </Await>
      {fresh && (
        <Dialog title={`${fresh.token.user}’s token`} onClose={() => created.set(undefined)}>
          <p class="about">Copy it now. Only its hash is stored, so it cannot be shown again.</p>
          <pre class="reply secret">{fresh.secret}</pre>
          <Copy label="Copy the token" text={() => fresh.secret} />
        </Dialog>
      )}
      {revoking && (
        <Revoke
          token={revoking}
          last={isLastAdmin(revoking, loaded.data?.tokens ?? [])}
          onClose={() => setRevoking(undefined)}
        />
      )}
    </>
  );
}

function Create(): JSX.Element {
  const me = useMe();
  const first = !me.token;
  const [role, setRole] = useState<Token['role']>('writer');
  const datasets = useLoad(() => call('dataset_list', {})).data?.datasets.map(({ name }) => name) ?? [];
  const projects = useLoad(() => call('projects', {})).data?.projects ?? [];
  const create = async ({ user = '', dataset, project, expires }: Values): Promise<void> => {
    const made = await call('token_create', {
      user,
      role: first ? 'admin' : role,
      dataset: namesIn(dataset) ?? ['*'],
      project: namesIn(project),
      expires: expires?.toLowerCase() === 'never' ? undefined : expires,
    });
    created.set(made);
    setRole('writer');
    if (first) await signIn(made.secret);
    done(`Created a token for ${user}.`);
  };
  return (
    <Card title={first ? 'Create the first token' : 'New token'}>
      {first && (
        <div class="banner past">
          <Icon name="warn" />
          <p>
            This server is open to anybody on this machine. From the first token on, every agent and person needs one.
            The first is an admin’s, and signs you in.
          </p>
        </div>
      )}
      <Form submit="Create token" onSubmit={create} inline clears>
        <Field label="Person" wide>
          <input name="user" required />
        </Field>
        {!first && (
          <>
            <Field label="Role">
              <select value={role} onChange={({ currentTarget }) => setRole(currentTarget.value as Token['role'])}>
                {ROLES.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </Field>
            <Field label="Datasets">
              <NamesInput
                key={role === 'admin'}
                name="dataset"
                known={[...new Set([me.dataset, ...datasets])]}
                defaultValue={role === 'admin' ? 'All' : me.dataset}
                required
              />
            </Field>
            <Field label="Projects">
              <NamesInput name="project" known={projects} disabled={role === 'admin'} />
            </Field>
            <Field label="Expires">
              <input name="expires" placeholder="Never, or: 90d" size={12} />
            </Field>
          </>
        )}
      </Form>
    </Card>
  );
}

function Row({ token, onRevoke }: { token: Token; onRevoke(): void }): JSX.Element {
  const { id, user, role, datasets, projects, createdAt, expiresAt, status } = token;
  return (
    <tr>
      <td>
        <b>{user}</b> <code>{id}</code>
      </td>
      <td>{role}</td>
      <td>{datasets?.join(', ') ?? 'all'}</td>
      <td>{projects?.join(', ') ?? 'all'}</td>
      <td>{day(createdAt)}</td>
      <td>{expiresAt ? day(expiresAt) : 'never'}</td>
      <td>
        <Badge tone={status === 'active' ? 'good' : undefined}>{status}</Badge>
      </td>
      <td>
        {status === 'active' && (
          <button type="button" class="quiet" onClick={onRevoke}>
            Revoke
          </button>
        )}
      </td>
    </tr>
  );
}

/** No other token could make tokens. */
function isLastAdmin(token: Token, tokens: readonly Token[]): boolean {
  const admins = tokens.filter(({ role, datasets, status }) => role === 'admin' && !datasets && status === 'active');
  return admins.length === 1 && admins[0]?.id === token.id;
}

function Revoke({ token: { id, user }, last, onClose }: { token: Token; last: boolean; onClose(): void }): JSX.Element {
  const own = useMe().token === id;
  const revoke = async (): Promise<void> => {
    await call('token_revoke', { id });
    done(`Revoked ${user}’s token.`);
    onClose();
  };
  return (
    <Dialog title={`Revoke ${user}’s token?`} onClose={onClose}>
      <p class="about">
        It is refused from its next call on, for good.{own && ' You are signed in with it, and will be signed out.'}
      </p>
      {last && (
        <div class="banner bad">
          <Icon name="warn" />
          <p>
            <b>This is the last token of a full admin.</b> The server stays closed. Unless it has{' '}
            <code>HITHERTO_ADMIN_TOKEN</code>, a new one can then be made only with <code>hitherto token create</code>{' '}
            on its machine.
          </p>
        </div>
      )}
      <Form submit={last ? 'Revoke the last admin token' : 'Revoke it'} onSubmit={revoke} danger />
    </Dialog>
  );
}
