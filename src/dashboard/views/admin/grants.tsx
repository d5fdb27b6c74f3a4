import type { JSX } from 'preact';
import { call } from '../../lib/api.ts';
import { day } from '../../lib/dates.ts';
import { useLoad } from '../../lib/load.ts';
import { done } from '../../lib/notices.ts';
import { Act } from '../../parts/fields.tsx';
import { Card, Table } from '../../parts/layout.tsx';

/** The applications that people have signed in to by OAuth. It shows nothing while there are none. */
export function Grants(): JSX.Element | null {
  const grants = useLoad(() => call('grant_list', {})).data?.grants.filter(({ status }) => status === 'active') ?? [];
  if (grants.length === 0) return null;
  return (
    <Card
      title="Connected apps"
      about="Each acts in a person’s name until it is signed out. An app chooses its own name."
    >
      <Table label="Connected apps" heads={['App', 'Person', 'Role', 'Since', 'Until', '']}>
        {grants.map(({ id, client, user, role, createdAt, expiresAt }) => (
          <tr key={id}>
            <td>{client}</td>
            <td>{user}</td>
            <td>{role}</td>
            <td>{day(createdAt)}</td>
            <td>{day(expiresAt)}</td>
            <td>
              <Act class="quiet" run={() => call('grant_revoke', { id }).then(() => done(`Signed out ${client}.`))}>
                Sign it out
              </Act>
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
