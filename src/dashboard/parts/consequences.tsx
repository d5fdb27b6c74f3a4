import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ResultOf } from '../lib/api.ts';
import { scopeName } from '../lib/flags.ts';
import { Prose } from './fact.tsx';
import { Icon } from './icon.tsx';

export type Preview = Pick<ResultOf<'vet'>, 'consequences' | 'version'>;

/** The version of a preview in which no other fact changes. */
export const NO_CONSEQUENCES = 'none';

const PHRASES: Record<Preview['consequences'][number]['change'], string> = {
  disputed: 'goes into dispute',
  stops: 'stops holding',
  returns: 'holds again',
};

interface Warning {
  readonly shown?: Preview;
  /** False if the write has consequences that were not shown yet. They are shown now, and a second submit goes through. */
  allows(input: object, preview: Preview): boolean;
}

/** For a form whose preview depends on what is typed. That the fact `id` itself goes is no news. */
export function useWarning(id: string): Warning {
  const [last, setLast] = useState<{ of: string; preview: Preview } | undefined>(undefined);
  return {
    shown: last?.preview,
    allows(input, { consequences: all, version }) {
      const consequences = all.filter(({ fact }) => fact.id !== id);
      const of = JSON.stringify([input, version]);
      if (consequences.length === 0 || last?.of === of) return true;
      setLast({ of, preview: { consequences, version } });
      return false;
    },
  };
}

/** What else a write would change. It shows nothing if nothing would. */
export function Consequences({ title, preview }: { title: string; preview?: Preview }): JSX.Element | null {
  if (!preview?.consequences.length) return null;
  return (
    <section class="banner past consequences" aria-label={title} aria-live="polite">
      <Icon name="warn" />
      <div>
        <b>{title}</b>
        <ul>
          {preview.consequences.map(({ change, fact }) => (
            <li key={change + fact.id}>
              “<Prose text={fact.text} />” ({scopeName(fact)}) {PHRASES[change]}.
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}
