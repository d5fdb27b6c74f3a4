import type { ComponentChildren, JSX } from 'preact';
import { refresh } from '../lib/api.ts';
import type { Loaded, Paged } from '../lib/load.ts';
import { Icon, type IconName } from './icon.tsx';

export function Empty(props: { icon: IconName; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon name={props.icon} />
      </span>
      <h2>{props.title}</h2>
      <p>{props.children}</p>
    </div>
  );
}

export function Failure({ error, retry }: { error?: Error; retry?: boolean }): JSX.Element | null {
  if (!error) return null;
  return (
    <div class="banner bad" role="alert">
      <Icon name="warn" />
      <p>{error.message}</p>
      {retry && (
        <button type="button" onClick={refresh}>
          Try again
        </button>
      )}
    </div>
  );
}

/** Shows what was loaded, why it was not, or that it is on its way. */
export function Await<T>(props: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }): JSX.Element {
  const { data, error, loading } = props.loaded;
  if (error && data === undefined) return <Failure error={error} retry />;
  return (
    <>
      <Failure error={error && new Error(`This may be out of date. ${error.message}`)} retry />
      <div class="await" aria-busy={loading}>
        {data === undefined ? <p class="loading">Loading…</p> : props.children(data)}
      </div>
    </>
  );
}

export function More({ paged }: { paged: Paged<unknown> }): JSX.Element | null {
  if (!paged.more) return null;
  return (
    <button type="button" class="more" onClick={paged.more} disabled={paged.loading}>
      Show more
    </button>
  );
}
