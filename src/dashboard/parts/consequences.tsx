import type { JSX } from 'preact';
import type { ResultOf } from '../lib/api.ts';
import { scopeName } from '../lib/flags.ts';
import { Icon } from './icon.tsx';

export type Preview = Pick<ResultOf<'vet'>, 'consequences' | 'version'>;

/** The version of a preview in which no other fact changes. */
export const NO_CONSEQUENCES = 'none';

const PHRASES: Record<Preview['consequences'][number]['change'], string> = {
  disputed: 'goes into dispute',
  stops: 'stops holding',
  returns: 'holds again',
};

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
              “{fact.text}” ({scopeName(fact)}) {PHRASES[change]}.
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}
