import type { JSX } from 'preact';
import { call, type Fact, type ResultOf } from '../../lib/api.ts';
import { done } from '../../lib/notices.ts';
import { quoted } from '../../lib/words.ts';
import { DateInput, Field, Form, type Values } from '../../parts/fields.tsx';
import { Dialog } from '../../parts/layout.tsx';

export const KINDS: readonly Fact['kind'][] = ['decision', 'rule', 'preference', 'fact'];

/** Says what became of a new fact: it may have won, lost or opened a dispute. */
function announce({ fact, statement, contradictions, masked }: ResultOf<'remember'>): void {
  const rival = (edge: (typeof contradictions)[number]): string =>
    (edge.first.id === fact.id ? edge.second : edge.first).text;
  const disputed = contradictions.find(({ status }) => status === 'open');
  const [closed] = contradictions;
  let outcome = '';
  if (disputed) outcome = ` It disagrees with ${quoted(rival(disputed))} and waits in the inbox.`;
  else if (closed)
    outcome = ` It ${closed.winner === fact.id ? 'replaces' : 'is replaced by'} ${quoted(rival(closed))}`;
  const heading = fact.id === statement ? 'Remembered.' : 'Already known, and now you support it.';
  done(`${heading}${masked ? ' A secret in it was masked.' : ''}${outcome}`, () => call('withdraw', { id: statement }));
}

export function AddFact({ project, onClose }: { project?: string; onClose(): void }): JSX.Element {
  const add = async ({ text = '', kind, ...rest }: Values): Promise<void> => {
    announce(await call('remember', { text, kind: kind as Fact['kind'], ...rest }));
    onClose();
  };
  return (
    <Dialog title="Add a fact" onClose={onClose}>
      <Form submit="Remember" onSubmit={add}>
        <Field label="Statement" hint="One sentence that stands alone." wide>
          <textarea name="text" rows={2} required />
        </Field>
        <Field label="Why (optional)" wide>
          <input name="reason" />
        </Field>
        <Field label="Kind">
          <select name="kind">
            {KINDS.map((kind) => (
              <option key={kind}>{kind}</option>
            ))}
          </select>
        </Field>
        <Field label="Project">
          <input name="project" defaultValue={project} placeholder="Team-wide" />
        </Field>
        <Field label="True since (optional)">
          <DateInput name="validFrom" />
        </Field>
        <Field label="No longer true from (optional)">
          <DateInput name="validTo" />
        </Field>
      </Form>
    </Dialog>
  );
}
