import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useKeys } from '../../lib/keys.ts';
import { type Paged, useReadingOn } from '../../lib/load.ts';
import { done } from '../../lib/notices.ts';
import { href, replace, route } from '../../lib/route.ts';
import { Icon } from '../../parts/icon.tsx';
import { Await, Empty, More } from '../../parts/states.tsx';

/** As in the style sheet. On a narrower screen the list comes first, by itself. */
const SIDE_BY_SIDE = '(width > 1000px)';

export interface Entry {
  readonly id: string;
  readonly title: ComponentChildren;
  readonly meta: readonly string[];
}

/** Reports that the open item is dealt with, and moves on to the next. */
export type Finish = (text: string, undo?: () => Promise<unknown>) => void;

interface QueueProps {
  readonly paged: Paged<unknown>;
  readonly entries: readonly Entry[];
  readonly heading: string;
  readonly empty: { readonly title: string; readonly advice: ComponentChildren };
  children(id: string, finish: Finish): ComponentChildren;
}

/** A list to work through, beside its open item. */
export function Queue({ paged, entries, heading, empty, children }: QueueProps): JSX.Element {
  const { params } = route.value;
  const linkTo = (id?: string): string => href('inbox', id, params);
  // Until the list is read again, it still has what was just dealt with.
  const finished = useRef(new Set<string>());
  if (!paged.loading) finished.current.clear();
  const waiting = entries.filter(({ id }) => !finished.current.has(id));
  const { id } = route.value;
  const firstId = paged.loading ? undefined : waiting[0]?.id;
  useLayoutEffect(() => {
    if (id === undefined && firstId && matchMedia(SIDE_BY_SIDE).matches) replace(linkTo(firstId));
  }, [id, firstId]);
  const index = waiting.findIndex((entry) => entry.id === id);

  useReadingOn(paged, waiting.length === 0);

  const step = (by: number): void => {
    const next = waiting[index + by];
    if (next) replace(linkTo(next.id));
    if (index + by >= waiting.length - 2) paged.more?.();
  };
  useKeys({ j: () => step(1), k: () => step(-1) });
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
    // On a phone the page itself scrolls, and is still at the last item's buttons.
    if (!matchMedia(SIDE_BY_SIDE).matches && id !== undefined) scrollTo(0, 0);
  }, [id]);

  const finish: Finish = (text, undo) => {
    finished.current.add(id as string);
    done(text, undo, linkTo(id));
    // The reviewer may have moved on while the write was on its way.
    if (route.value.view === 'inbox' && route.value.id === id)
      replace(linkTo((waiting[index + 1] ?? waiting[index - 1])?.id));
  };

  const filtered = Boolean(params.project || params.person || params.confidence);
  return (
    <Await loaded={paged}>
      {() =>
        id === undefined && waiting.length === 0 && !paged.more ? (
          <Empty icon={filtered ? 'search' : 'check'} title={filtered ? 'Nothing matches these filters' : empty.title}>
            {filtered ? <a href={href('inbox', undefined, { tab: params.tab })}>Clear the filters</a> : empty.advice}
          </Empty>
        ) : (
          <div class="queue">
            <nav class="queue-list" aria-label="Items">
              <p class="queue-count">{heading}</p>
              <ul ref={list}>
                {waiting.map((entry) => (
                  <li key={entry.id}>
                    <a href={linkTo(entry.id)} aria-current={entry.id === id ? 'true' : undefined}>
                      <span class="queue-title">{entry.title}</span>
                      <span class="meta">
                        {entry.meta.map((text) => (
                          <span key={text}>{text}</span>
                        ))}
                      </span>
                    </a>
                  </li>
                ))}
              </ul>
              <More paged={paged} />
            </nav>
            <div class="queue-item" key={id}>
              <a class="back" href={linkTo()}>
                <Icon name="back" /> All items
              </a>
              {id !== undefined && children(id, finish)}
            </div>
          </div>
        )
      }
    </Await>
  );
}
