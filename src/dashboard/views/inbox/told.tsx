import type { ComponentChildren, JSX } from 'preact';
import type { Fact } from '../../lib/api.ts';
import { period } from '../../lib/dates.ts';
import { Flags, Prose } from '../../parts/fact.tsx';

const SHOWN = 8;

/** What recall gives on a topic. Without facts, it shows its children instead. */
export function Told(props: { title: string; facts?: readonly Fact[]; children?: ComponentChildren }): JSX.Element {
  const { title, facts, children } = props;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class={facts ? 'told' : 'told waiting'} aria-label={title} aria-live="polite" tabIndex={0}>
      <h3>{title}</h3>
      {facts ? (
        <ul>
          {facts.slice(0, SHOWN).map((fact) => (
            <li key={fact.id}>
              <span title={period(fact)}>
                <Prose text={fact.text} />
              </span>{' '}
              <Flags fact={fact} />
            </li>
          ))}
          {facts.length > SHOWN && <li>and {facts.length - SHOWN} more</li>}
          {facts.length === 0 && <li>Nothing on this topic.</li>}
        </ul>
      ) : (
        <p>{children}</p>
      )}
    </section>
  );
}
