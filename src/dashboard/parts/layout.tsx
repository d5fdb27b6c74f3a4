import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from './icon.tsx';

interface Titled {
  readonly title: ComponentChildren;
  readonly about?: ComponentChildren;
  readonly actions?: ComponentChildren;
  readonly children?: ComponentChildren;
}

export function Page({ title, about, actions, children }: Titled): JSX.Element {
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>{title}</h1>
          {about && <div class="about">{about}</div>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, about, actions, children }: Titled): JSX.Element {
  return (
    <section class="card">
      <header class="card-head">
        <div>
          <h2>{title}</h2>
          {about && <p class="about">{about}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export interface Tab {
  readonly label: string;
  readonly href: string;
  readonly current: boolean;
  readonly badge?: string;
}

export function Tabs({ label, tabs }: { label: string; tabs: readonly Tab[] }): JSX.Element {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.label} href={tab.href} aria-current={tab.current ? 'page' : undefined}>
          {tab.label}
          {tab.badge && <span class="tally">{tab.badge}</span>}
        </a>
      ))}
    </nav>
  );
}

/** The browser's own modal, which traps the focus and gives it back. */
export function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    const closed = (): void => latest.current.onClose();
    element?.addEventListener('close', closed);
    return () => {
      element?.removeEventListener('close', closed);
      element?.close();
    };
  }, []);
  return (
    <dialog ref={dialog} aria-label={props.title}>
      <h2>{props.title}</h2>
      {props.children}
      <button type="button" class="quiet shut" aria-label="Close" onClick={props.onClose}>
        <Icon name="close" />
      </button>
    </dialog>
  );
}

export function Table(props: { label: string; heads: readonly string[]; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls on a phone, so the keyboard must reach it
    <section class="scrolls" aria-label={props.label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {props.heads.map((head) => (
              <th key={head}>{head || <span class="unseen">Actions</span>}</th>
            ))}
          </tr>
        </thead>
        <tbody>{props.children}</tbody>
      </table>
    </section>
  );
}

export function Figures({ figures }: { figures: Readonly<Record<string, number>> }): JSX.Element {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, amount]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{amount.toLocaleString('en')}</dd>
        </div>
      ))}
    </dl>
  );
}
