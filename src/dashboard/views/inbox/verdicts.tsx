import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Fact } from '../../lib/api.ts';
import { useKeys } from '../../lib/keys.ts';
import { DateInput, Field } from '../../parts/fields.tsx';
import { type Choice, changeTo } from './choice.ts';

interface VerdictsProps {
  readonly sides: readonly Fact[];
  /** Who or what says each side. */
  readonly names: readonly string[];
  readonly choice?: Choice;
  choose(choice: Choice): void;
}

interface Option {
  readonly label: string;
  readonly letter?: string;
  readonly checked: boolean;
  readonly choice: Choice;
}

/** "Right" and "changed" tell agents the same from now on, and differ only in the past. */
const EFFECTS: Record<Choice['verdict'], string> = {
  right: 'What clashes with it is recorded as never true. If that held for a time, choose “It changed”.',
  changed: 'What clashes with it held until that day.',
  both: 'They are about different things, and do not clash.',
  none: 'Your answer replaces them. With no date, none of them was ever true.',
};

function optionsFor(sides: readonly Fact[], names: readonly string[], choice: Choice | undefined): Option[] {
  const is = (verdict: Choice['verdict']): boolean => choice?.verdict === verdict;
  const named = new Set(names).size === sides.length;
  const next = is('changed') ? ((choice?.side ?? 0) + 1) % sides.length : undefined;
  return [
    ...names.map((name, side) => ({
      label: `${named ? name : `Side ${side + 1}`} is right`,
      checked: is('right') && choice?.side === side,
      choice: { verdict: 'right', side } as const,
    })),
    { label: 'It changed', letter: 'c', checked: is('changed'), choice: changeTo(sides, next) },
    {
      label: sides.length > 2 ? 'All hold' : 'Both hold',
      letter: 'b',
      checked: is('both'),
      choice: { verdict: 'both', side: 0 },
    },
    {
      label: 'None is right',
      letter: 'n',
      checked: is('none'),
      choice: choice?.verdict === 'none' ? { ...choice } : { verdict: 'none', side: 0 },
    },
  ];
}

export function Verdicts({ sides, names, choice, choose }: VerdictsProps): JSX.Element {
  const options = optionsFor(sides, names, choice);
  const group = useRef<HTMLFieldSetElement>(null);
  const byKey = useRef(false);
  const keysOf = ({ letter }: Option, index: number): string[] =>
    [index < 9 ? String(index + 1) : '', letter ?? ''].filter(Boolean);
  const press = (option: Option) => (): void => {
    byKey.current = true;
    choose(option.choice);
  };
  useKeys(
    Object.fromEntries(options.flatMap((option, index) => keysOf(option, index).map((key) => [key, press(option)]))),
  );
  // The focus follows a key, so that Enter settles and does not follow whichever link had it.
  useLayoutEffect(() => {
    const field = group.current?.querySelector<HTMLElement>('[name=answer]');
    if (byKey.current) (field ?? group.current?.querySelector<HTMLElement>(':checked'))?.focus();
    byKey.current = false;
  });

  const typed = (name: 'date' | 'answer' | 'object') => (event: { currentTarget: HTMLInputElement }) =>
    choice && choose({ ...choice, [name]: event.currentTarget.value });
  const structured = sides.find(({ predicate }) => predicate);
  return (
    <fieldset class="verdicts" ref={group}>
      <legend class="unseen">Your verdict</legend>
      <div class="options">
        {options.map((option, index) => (
          <label key={index} class="option">
            <input
              type="radio"
              name="verdict"
              value={option.choice.verdict}
              checked={option.checked}
              onChange={() => choose(option.choice)}
            />
            {keysOf(option, index)[0] && <kbd>{keysOf(option, index)[0]}</kbd>}
            {option.label}
          </label>
        ))}
      </div>
      {choice && <p class="meta">{EFFECTS[choice.verdict]}</p>}
      {choice?.verdict === 'changed' && (
        <div class="filters">
          <Field label="It changed to" wide>
            <select
              value={choice.side}
              onChange={(event) => choose(changeTo(sides, Number(event.currentTarget.value)))}
            >
              {sides.map(({ id, text }, side) => (
                <option key={id} value={side}>
                  {side + 1}. {text.replaceAll('`', '').slice(0, 120)}
                </option>
              ))}
            </select>
          </Field>
          <Field label="On">
            <DateInput value={choice.date} onInput={typed('date')} required />
          </Field>
        </div>
      )}
      {choice?.verdict === 'none' && (
        <div class="filters">
          <Field label="What is true instead" wide>
            <input name="answer" value={choice.answer ?? ''} onInput={typed('answer')} autocomplete="off" required />
          </Field>
          {structured && (
            <Field label={`Its ${structured.predicate} (optional)`}>
              <input value={choice.object ?? ''} onInput={typed('object')} />
            </Field>
          )}
          <Field label="Since (optional)">
            <DateInput value={choice.date ?? ''} onInput={typed('date')} />
          </Field>
        </div>
      )}
    </fieldset>
  );
}
