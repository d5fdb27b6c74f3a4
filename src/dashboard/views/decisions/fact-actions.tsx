import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, type Fact, type InputOf } from '../../lib/api.ts';
import { day, isOver, isoDay, today } from '../../lib/dates.ts';
import { useLoad } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { done } from '../../lib/notices.ts';
import { go, href, route } from '../../lib/route.ts';
import { alsoChanged } from '../../lib/rulings.ts';
import { quoted } from '../../lib/words.ts';
import { Consequences, useWarning } from '../../parts/consequences.tsx';
import { Prose } from '../../parts/fact.tsx';
import { DateInput, Field, Form, type Values } from '../../parts/fields.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Dialog } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';

interface EditProps {
  readonly fact: Fact;
  onClose(): void;
}

type Correction = InputOf<'correct'>;

export function FactActions({ fact, quiet }: { fact: Fact; quiet?: boolean }): JSX.Element | null {
  const [open, setOpen] = useState<'correct' | 'end' | undefined>(undefined);
  const { may, projects } = useMe();
  if (!may.write || fact.validFrom === fact.validTo || (projects && !fact.project && !fact.personal)) return null;
  const [look, onClose] = [quiet ? 'quiet' : undefined, (): void => setOpen(undefined)];
  return (
    <>
      <button type="button" class={look} onClick={() => setOpen('correct')}>
        <Icon name="edit" /> Correct
      </button>
      <button type="button" class={look} onClick={() => setOpen('end')}>
        <Icon name="end" /> End
      </button>
      {open === 'correct' && <Correct fact={fact} onClose={onClose} />}
      {open === 'end' && <End fact={fact} onClose={onClose} />}
    </>
  );
}

/** Today's start may be before a fact that was recorded this morning. */
function timeOf(date: string): string {
  return date === today() ? 'now' : date;
}

function Correct({ fact, onClose }: EditProps): JSX.Element {
  // A paused fact has several periods, and a correction is of them all.
  const whole = useLoad(async (): Promise<Fact> => {
    const own = (await call('explain', { id: fact.id })).history.filter(
      ({ id, branchEnd }) => id === fact.id && !branchEnd,
    );
    return { ...fact, validFrom: (own[0] ?? fact).validFrom, validTo: (own.at(-1) ?? fact).validTo };
  });
  return (
    <Dialog title="Correct this fact" onClose={onClose}>
      <Await loaded={whole}>{(loaded) => <CorrectionForm fact={loaded} onClose={onClose} />}</Await>
    </Dialog>
  );
}

const HOWS: Record<NonNullable<Correction['how']>, { label: string; hint: string }> = {
  amend: { label: 'Its wording or dates are off', hint: 'It keeps its author, source and pin.' },
  changed: { label: 'It changed', hint: 'The old statement holds until then, and yours from then on.' },
  wrong: { label: 'It was never true', hint: 'Yours takes its place. The old statement stays in the history.' },
};

function CorrectionForm({ fact, onClose }: EditProps): JSX.Element {
  const { id, subject, predicate } = fact;
  const [how, setHow] = useState<keyof typeof HOWS>('amend');
  const warning = useWarning(id);
  const [start, end] = [how === 'changed' ? today() : isoDay(fact.validFrom), fact.validTo && isoDay(fact.validTo)];

  const correctionOf = ({ text, object, reason, validFrom = start, validTo }: Values): Correction => ({
    ...{ id, how, text, object, reason },
    // A date that was left alone keeps its time of day.
    validFrom: validFrom === start ? undefined : validFrom,
    validTo: validTo && validTo !== end ? timeOf(validTo) : undefined,
    clear: [
      ...(fact.object && !object ? (['object'] as const) : []),
      ...(reason ? [] : (['reason'] as const)),
      ...(end && !validTo ? (['validTo'] as const) : []),
    ],
  });
  const save = async (values: Values): Promise<void> => {
    const correction = correctionOf(values);
    const preview = await call('correct', { ...correction, preview: true });
    if (!warning.allows(correction, preview)) return;
    const { fact: corrected, statement, masked } = await call('correct', { ...correction, seen: preview.version });
    done(`Corrected to ${quoted(corrected.text)}${masked ? ' A secret in it was masked.' : ''}`, () =>
      call('withdraw', { id: statement }),
    );
    onClose();
    if (route.value.view === 'topic') go(href('topic', corrected.id));
  };
  return (
    <Form submit={warning.shown ? 'Save it anyway' : 'Save the correction'} onSubmit={save}>
      <Field label="What happened" hint={HOWS[how].hint} wide>
        <select value={how} onChange={({ currentTarget }) => setHow(currentTarget.value as typeof how)}>
          {Object.entries(HOWS).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      <Field label="What is true" wide>
        <textarea name="text" rows={3} defaultValue={fact.text} required />
      </Field>
      {predicate && (
        <Field label={`The ${predicate} of ${subject}${fact.negated ? ' is not' : ''}`} wide>
          <input name="object" defaultValue={fact.object} />
        </Field>
      )}
      <Field label={how === 'changed' ? 'Changed on' : 'True since'}>
        <DateInput key={start} name="validFrom" defaultValue={start} required />
      </Field>
      <Field label="No longer true from (optional)">
        <DateInput name="validTo" defaultValue={end} />
      </Field>
      <Field label="Why (optional)" wide>
        <input key={how === 'amend'} name="reason" defaultValue={how === 'amend' ? fact.reason : ''} />
      </Field>
      <Consequences title="This also changes what holds now" preview={warning.shown} />
    </Form>
  );
}

function End({ fact, onClose }: EditProps): JSX.Element {
  const { id, text, validFrom, validTo } = fact;
  const [never, setNever] = useState(false);
  const end = async ({ at, reason }: Values): Promise<void> => {
    const isLate = at && validTo && (at === today() ? isOver(fact) : at >= isoDay(validTo));
    if (isLate)
      throw new Error(`It already ends on ${day(validTo)}. Give an earlier day, or use Correct to move its end.`);
    const when = at ? ({ how: 'ended', at: timeOf(at) } as const) : ({ how: 'wrong', at: validFrom } as const);
    const also = alsoChanged(await call('retire', { id, reason, ...when }));
    done(`${at ? 'Ended' : 'Withdrew'} ${quoted(text)}${also}`, () =>
      call('retire', { id, how: 'restore', last: true }),
    );
    onClose();
  };
  return (
    <Dialog title="End this fact" onClose={onClose}>
      <blockquote>
        <Prose text={text} />
      </blockquote>
      <Form submit="End it" onSubmit={end}>
        <Field label="What happened">
          <select onChange={({ currentTarget }) => setNever(currentTarget.selectedIndex === 1)}>
            <option>It stopped being true</option>
            <option>It was never true</option>
          </select>
        </Field>
        <Field label="On">
          <DateInput name="at" defaultValue={today()} disabled={never} required />
        </Field>
        <Field label="Why (optional)" hint="If it was never true, whatever it replaced comes back." wide>
          <input name="reason" />
        </Field>
      </Form>
    </Dialog>
  );
}
