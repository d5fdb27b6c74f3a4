import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, refreshIfOvertaken } from '../../lib/api.ts';
import { useLoad } from '../../lib/load.ts';
import { done } from '../../lib/notices.ts';
import { href } from '../../lib/route.ts';
import { count } from '../../lib/words.ts';
import { Field, Form, type Values } from '../../parts/fields.tsx';
import { Card, Dialog, Table } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';
import { endpointOf } from './connect.tsx';

export function Datasets(): JSX.Element {
  const loaded = useLoad(() => call('dataset_list', {}));
  const [deleting, setDeleting] = useState<string | undefined>(undefined);
  const create = ({ name = '' }: Values): Promise<void> =>
    call('dataset_create', { name }).then(() => done(`Created ${name}.`));
  return (
    <Card title="Datasets" about="Each is a memory of its own. Nothing crosses from one to another.">
      <Await loaded={loaded}>
        {({ datasets }) => (
          <Table label="Datasets" heads={['Name', 'Facts', 'Messages', 'MCP endpoint', '']}>
            {datasets.map((dataset) => (
              <tr key={dataset.name}>
                <td>
                  <a href={href('decisions', undefined, {}, dataset.name)}>{dataset.name}</a>
                </td>
                <td>{dataset.facts?.toLocaleString('en')}</td>
                <td>{dataset.messages?.toLocaleString('en')}</td>
                <td>
                  <code>{endpointOf(dataset.name)}</code>
                </td>
                <td>
                  <button type="button" class="quiet" onClick={() => setDeleting(dataset.name)}>
                    Delete
                  </button>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Await>
      <Form submit="Create dataset" onSubmit={create} inline clears>
        <Field label="New dataset">
          <input name="name" placeholder="research" required />
        </Field>
      </Form>
      {deleting && <Delete name={deleting} onClose={() => setDeleting(undefined)} />}
    </Card>
  );
}

function Delete({ name, onClose }: { name: string; onClose(): void }): JSX.Element {
  // The list's counts may be old.
  const preview = useLoad(() => call('dataset_delete', { name }));
  const remove = async (seen: string | undefined, { typed }: Values): Promise<void> => {
    if (typed !== name) throw new Error(`That is not the dataset’s name. Type ${name} to delete it.`);
    await call('dataset_delete', { name, confirm: true, seen }).catch(refreshIfOvertaken);
    onClose();
    done(`Deleted ${name}.`);
  };
  return (
    <Dialog title={`Delete ${name}?`} onClose={onClose}>
      <Await loaded={preview}>
        {({ dataset: { facts = 0, messages = 0 }, version }) => (
          <div class="stack">
            <p class="about">
              Its {count(facts, 'fact')} and {count(messages, 'message')} go for good. This cannot be undone.
            </p>
            <Form submit="Delete for good" onSubmit={(values) => remove(version, values)} danger>
              <Field label="Type its name to confirm" wide>
                <input name="typed" autocomplete="off" required />
              </Field>
            </Form>
          </div>
        )}
      </Await>
    </Dialog>
  );
}
