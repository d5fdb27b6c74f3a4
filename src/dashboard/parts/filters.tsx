import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call } from '../lib/api.ts';
import { EARLIEST_DAY, LATEST_DAY } from '../lib/dates.ts';
import { useLoad } from '../lib/load.ts';
import { route, setParams } from '../lib/route.ts';
import { Field, Form } from './fields.tsx';
import { Dialog } from './layout.tsx';

const TYPING_PAUSE_MS = 250;
/** Names are trimmed, so none is this. */
const ANOTHER = ' ';

interface ParamProps {
  readonly label: string;
  readonly name: string;
}

/** A parameter of the URL for a field to show and set. The URL follows after a pause. */
export function useParam(name: string, fallback: string): [string, (typed: string) => void] {
  const [typed, setTyped] = useState<string | undefined>(undefined);
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      setParams({ [name]: typed });
      setTyped(undefined);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, name]);
  return [typed ?? route.value.params[name] ?? fallback, setTyped];
}

export function ParamInput(
  props: ParamProps & { type?: 'search' | 'date' | 'number'; placeholder?: string; max?: string; fallback?: string },
): JSX.Element {
  const { label, name, type = 'search', placeholder, fallback = '' } = props;
  const bounds = type === 'date' ? { min: EARLIEST_DAY, max: props.max ?? LATEST_DAY } : {};
  const [value, setTyped] = useParam(name, fallback);
  return (
    <Field label={label} wide={type === 'search'}>
      <input
        {...{ type: type as 'text', placeholder, ...bounds }}
        value={value}
        // A year is the year 2, then 20, then 202 while it is typed.
        onInput={({ currentTarget: { validity, value } }) =>
          validity.badInput || validity.rangeUnderflow || setTyped(value)
        }
      />
    </Field>
  );
}

type Options = readonly (readonly [value: string, label: string])[];

export function ParamSelect(props: ParamProps & { options: Options; choose?(value: string): void }): JSX.Element {
  const { label, name, options, choose = (value) => setParams({ [name]: value }) } = props;
  const value = route.value.params[name] ?? '';
  // A pasted URL may name something that is not on the list.
  const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <Field label={label}>
      <select value={value} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {all.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** The lists have only recent names, so any other can be typed. */
function NameFilter(props: ParamProps & { all: string; names?: readonly string[] }): JSX.Element {
  const { label, name, all, names = [] } = props;
  const [typing, setTyping] = useState(false);
  const options: Options = [['', all], ...names.map((known) => [known, known] as const), [ANOTHER, 'Another…']];
  const choose = (value: string | undefined): void => {
    setTyping(value === ANOTHER);
    if (value !== ANOTHER) setParams({ [name]: value });
  };
  return (
    <>
      <ParamSelect {...{ label, name, options, choose }} />
      {typing && (
        <Dialog title={`Filter by ${name}`} onClose={() => setTyping(false)}>
          <Form submit="Filter" onSubmit={async ({ typed }) => choose(typed)}>
            <Field label="Name" wide>
              <input name="typed" required />
            </Field>
          </Form>
        </Dialog>
      )}
    </>
  );
}

/** The project filter, and with `people` the person filter too. */
export function ScopeFilters({ people }: { people?: boolean }): JSX.Element {
  const { data } = useLoad(() => call('projects', {}));

  return (
    <>
      <NameFilter label="Project" name="project" all="All projects" names={data?.projects} />
      {people && <NameFilter label="Person" name="person" all="Anyone" names={data?.people} />}
    </>
  );
}
