import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { call, Refusal, type ResultOf } from '../../lib/api.ts';
import { done } from '../../lib/notices.ts';
import { count, sentence } from '../../lib/words.ts';
import { Badge } from '../../parts/fact.tsx';
import { Field, Form, type Values } from '../../parts/fields.tsx';
import { Card, Figures } from '../../parts/layout.tsx';
import { Failure } from '../../parts/states.tsx';

const TARGETS = {
  containing: { label: 'Anything containing', phrase: 'anything containing' },
  author: { label: 'A person', phrase: 'the person' },
  sessionId: { label: 'A session’s id', phrase: 'the session' },
  id: { label: 'A fact’s id', phrase: 'the fact' },
};

interface Erasure {
  readonly by: keyof typeof TARGETS;
  readonly value: string;
  readonly result: ResultOf<'forget'>;
  /** Why the last confirmation was refused. */
  readonly refusal?: Error;
}

/** The target stays out of the URL: it may be the very secret that is to be erased. */
export function Erase(): JSX.Element {
  const [erasure, setErasure] = useState<Erasure | undefined>(undefined);
  // Counts edits, so that a slow preview of what the form no longer says is never shown.
  const edits = useRef(0);
  const drop = (): void => {
    edits.current++;
    setErasure(undefined);
  };
  const preview = async (by: Erasure['by'], value: string, refusal?: Error): Promise<void> => {
    const asked = edits.current;
    const result = await call('forget', { [by]: value });
    if (edits.current === asked) setErasure({ by, value, result, refusal });
  };
  const submit = ({ by, value = '' }: Values): Promise<void> => {
    drop();
    return preview(by as Erasure['by'], value);
  };
  const erase = async ({ by, value, result }: Erasure): Promise<void> => {
    try {
      setErasure({ by, value, result: await call('forget', { [by]: value, confirm: true, seen: result.version }) });
      done('Erased.');
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'conflict') throw error;
      await preview(
        by,
        value,
        new Error('What matches has changed since the preview, so nothing was erased. This is what matches now.'),
      );
    }
  };
  return (
    <>
      <Card
        title="Erase for good"
        about="For a leaked secret or a person’s request. It reaches all of history. For a fact that is merely outdated, end it instead."
      >
        <Form submit="Preview" onSubmit={submit} inline>
          <Field label="Erase by">
            <select name="by" onInput={drop}>
              {Object.entries(TARGETS).map(([name, { label }]) => (
                <option key={name} value={name}>
                  {label}
                </option>
              ))}
            </select>
          </Field>
          <Field label="Text, name or id" wide>
            <input name="value" autocomplete="off" onInput={drop} required />
          </Field>
        </Form>
      </Card>
      <Failure error={erasure?.refusal} />
      {erasure && <Outcome erasure={erasure} erase={() => erase(erasure)} />}
    </>
  );
}

function Outcome({ erasure: { by, value, result }, erase }: { erasure: Erasure; erase(): Promise<void> }): JSX.Element {
  const { confirmed, erased, items, unlisted, repeats, receipt, scrubbed } = result;
  const figures = {
    Facts: erased.facts,
    Messages: erased.messages,
    Contradictions: erased.contradictions,
    Things: erased.entities,
    Rulings: erased.rulings,
    Aliases: erased.aliases,
    Quotes: erased.quotes,
    'Other records': erased.auditEntries + erased.otherRecords,
  };
  const target = `${TARGETS[by].phrase} “${value}”`;
  const nothing = Object.values(figures).every((amount) => amount === 0);
  const bytes = scrubbed ? 'The bytes have left the store’s files.' : 'Its bytes may remain in the store’s files.';
  return (
    <Card
      title={confirmed ? 'Erased' : nothing ? `Nothing matches “${value}”` : `Erasing ${target} would take this`}
      about={confirmed ? `Receipt ${receipt}. ${bytes} Backups keep their copies.` : 'Nothing has been changed yet.'}
    >
      <Figures figures={figures} />
      <ul class="items capped" aria-label="What would go" tabIndex={items.length > 0 ? 0 : undefined}>
        {items.map(({ type, text, why }, index) => (
          <li key={index} class="item">
            <div class="item-body">
              <p>{text}</p>
              <p class="meta">{sentence(why)}</p>
            </div>
            <Badge>{type}</Badge>
          </li>
        ))}
      </ul>
      {unlisted > 0 && <p class="card-note">And {unlisted.toLocaleString('en')} more, which are not listed.</p>}
      {repeats.length > 0 && (
        <p class="card-note">
          The same is said in {count(repeats.length, 'other fact')}. Erase by text to reach those too.
        </p>
      )}
      {!confirmed && !nothing && <Form submit={`Erase ${target} for good`} onSubmit={erase} danger inline />}
    </Card>
  );
}
