import type { JSX } from 'preact';
import { call } from '../../lib/api.ts';
import { useLoad } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { done } from '../../lib/notices.ts';
import { Act, Field, Form, type Values } from '../../parts/fields.tsx';
import { Card, Table } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';

export function Aliases(): JSX.Element {
  const loaded = useLoad(() => call('alias_list', {}));
  const mayChange = !useMe().projects;
  const add = async ({ alias = '', name = '' }: Values): Promise<void> => {
    const before = loaded.data?.aliases.find((known) => known.alias.toLowerCase() === alias.toLowerCase());
    const added = (await call('alias_add', { alias, name })).alias;
    done(`${added.alias} now means ${added.name}.`, () =>
      before ? call('alias_add', before) : call('alias_remove', { alias: added.alias }),
    );
  };
  const remove = async (alias: string): Promise<void> => {
    const removed = await call('alias_remove', { alias });
    done(`Removed ${alias}.`, () => call('alias_add', removed.alias));
  };
  return (
    <Card
      title="Aliases"
      about="The team’s other names for things. They count in search, and when new facts are compared."
    >
      <Await loaded={loaded}>
        {({ aliases }) =>
          aliases.length === 0 ? (
            <p class="card-note">None yet. Well-known ones, such as Postgres for PostgreSQL, are built in.</p>
          ) : (
            <Table label="Aliases" heads={['Alias', 'Usual name', '']}>
              {aliases.map(({ alias, name }) => (
                <tr key={alias}>
                  <td>{alias}</td>
                  <td>{name}</td>
                  <td>
                    {mayChange && (
                      <Act class="quiet" run={() => remove(alias)}>
                        Remove
                      </Act>
                    )}
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Await>
      {mayChange && (
        <Form submit="Add alias" onSubmit={add} inline clears>
          <Field label="Alias">
            <input name="alias" required />
          </Field>
          <Field label="Usual name">
            <input name="name" required />
          </Field>
        </Form>
      )}
    </Card>
  );
}
