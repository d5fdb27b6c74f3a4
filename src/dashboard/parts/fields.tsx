import type { ComponentChildren, InputHTMLAttributes, JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import { Refusal } from '../lib/api.ts';
import { copyText } from '../lib/clipboard.ts';
import { EARLIEST_DAY, LATEST_DAY } from '../lib/dates.ts';
import { useAction } from '../lib/load.ts';
import { failed, notice } from '../lib/notices.ts';
import { Icon } from './icon.tsx';
import { Failure } from './states.tsx';

export function Field(props: {
  label: string;
  hint?: string;
  wide?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label class={props.wide ? 'field wide' : 'field'}>
      <span>{props.label}</span>
      {props.children}
      {props.hint && <small>{props.hint}</small>}
    </label>
  );
}

type InputProps = Pick<
  InputHTMLAttributes<HTMLInputElement>,
  'name' | 'value' | 'defaultValue' | 'required' | 'disabled' | 'onInput'
>;

export function DateInput(props: InputProps): JSX.Element {
  return <input min={EARLIEST_DAY} max={LATEST_DAY} {...props} type="date" />;
}

/** A field for names with commas between them, which offers the known ones. */
export function NamesInput({ known, ...props }: InputProps & { known: readonly string[] }): JSX.Element {
  const list = useId();
  // What stands before the name that is being typed, so that a second name is offered too.
  const [before, setBefore] = useState('');
  return (
    <>
      <input
        {...props}
        list={list}
        placeholder="All, or a list"
        autocomplete="off"
        size={14}
        onInput={({ currentTarget }) => setBefore(/^.*,\s*/.exec(currentTarget.value)?.[0] ?? '')}
      />
      <datalist id={list}>
        {(before ? known : ['All', ...known]).map((name) => (
          <option key={name} value={before + name} />
        ))}
      </datalist>
    </>
  );
}

/** What such a field says. "All", or nothing, is no limit. */
export function namesIn(typed = 'all'): string[] | undefined {
  return /^(all|\*)$/i.test(typed) ? undefined : typed.split(/\s*,\s*/).filter(Boolean);
}

export type Values = Readonly<Record<string, string | undefined>>;

interface FormProps {
  readonly submit: string;
  readonly danger?: boolean;
  readonly inline?: boolean;
  /** It empties itself once it is sent, for the next entry. */
  readonly clears?: boolean;
  readonly children?: ComponentChildren;
  /** Empty fields are left out. Fields have their arguments' names, by which a refusal finds their labels.
   * If it throws, the form says why and keeps what was typed. */
  onSubmit(values: Values): Promise<unknown>;
}

export function Form({ submit, danger, inline, clears, children, onSubmit }: FormProps): JSX.Element {
  const { run, busy, error } = useAction();
  return (
    <form
      class={inline ? 'form inline' : 'form'}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        run(() =>
          onSubmit(valuesOf(form)).then(
            () => clears && form.reset(),
            (refusal: Error) => Promise.reject(labelled(refusal, form)),
          ),
        );
      }}
    >
      {children}
      <button type="submit" class={danger ? 'danger' : 'primary'} aria-disabled={busy}>
        {submit}
      </button>
      <Failure error={error} />
    </form>
  );
}

function valuesOf(form: HTMLFormElement): Values {
  const filled = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  return Object.fromEntries(filled.filter(([, value]) => value));
}

function labelled(error: Error, form: HTMLFormElement): Error {
  const field = error instanceof Refusal && form.elements.namedItem(error.argument ?? '');
  const label = field instanceof Element && field.closest('label')?.firstElementChild?.textContent;
  return label ? new Error(`${label.replace(' (optional)', '')}: ${error.message}`) : error;
}

/** A button for one write. A refusal comes as a notice. */
export function Act(props: { class?: string; run(): Promise<unknown>; children: ComponentChildren }): JSX.Element {
  const { run, busy } = useAction();
  return (
    <button type="button" class={props.class} aria-disabled={busy} onClick={() => run(() => props.run().catch(failed))}>
      {props.children}
    </button>
  );
}

export function Copy({ label = 'Copy', text }: { label?: string; text(): string | Promise<string> }): JSX.Element {
  const copy = async (): Promise<void> => {
    await copyText(await text());
    notice.set({ text: 'Copied.' });
  };
  return (
    <Act run={copy}>
      <Icon name="copy" />
      {label}
    </Act>
  );
}
