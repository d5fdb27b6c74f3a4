import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { polls, Refusal, revision } from './api.ts';
import { Cell, useCell } from './cell.ts';

export interface Loaded<T> {
  /** While `loading`, the answer to the last question. */
  readonly data?: T;
  readonly error?: Error;
  readonly loading: boolean;
}

interface Options {
  /** It is also read again every few seconds, with no sign of loading. */
  readonly live?: boolean;
}

const NEVER = new Cell(0);

/**
 * Loads again whenever `question` changes, and after every write. An answer that is overtaken is dropped. If the server
 * fails on a question that it has answered before, that answer stays, and with it whatever was typed into its view.
 */
export function useLoad<T>(load: () => Promise<T>, question: unknown = null, { live }: Options = {}): Loaded<T> {
  const topic = JSON.stringify(question);
  const asked = `${topic} ${useCell(revision)}`;
  const poll = useCell(live ? polls : NEVER);
  const [state, setState] = useState<{ topic?: string; asked?: string; data?: T; error?: Error }>({});
  const latest = useRef<{ asked: string; settled: boolean } | undefined>(undefined);
  useLayoutEffect(() => {
    // A poll must not overtake a slow answer, or none might ever arrive.
    if (latest.current?.asked === asked && !latest.current.settled) return;
    const own = { asked, settled: false };
    latest.current = own;
    const finish = (next: Parameters<typeof setState>[0]): void => {
      own.settled = true;
      if (latest.current === own) setState(next);
    };
    load().then(
      (data) => finish({ topic, asked, data }),
      (error: Error) =>
        finish((old) => ({ topic, asked, error, data: old.topic === topic && isOutage(error) ? old.data : undefined })),
    );
  }, [asked, poll]);
  const loading = state.asked !== asked;
  return { data: state.data, error: loading ? undefined : state.error, loading };
}

function isOutage(error: Error): boolean {
  return !(error instanceof Refusal) || !['not_found', 'forbidden', 'unauthorized', 'conflict'].includes(error.code);
}

export interface Paged<Page> extends Loaded<Page[]> {
  /** Set while there is a further page. */
  readonly more?: () => void;
}

export function usePages<Page extends { cursor?: string }>(
  load: (cursor: string | undefined) => Promise<Page>,
  question: unknown = null,
  options: Options = {},
): Paged<Page> {
  const asked = JSON.stringify(question);
  const [depth, setDepth] = useState({ asked, pages: 1 });
  const count = depth.asked === asked ? depth.pages : 1;
  const kept = useRef({ of: '', pages: [] as Page[] });
  const loaded = useLoad(
    async () => {
      const of = `${asked} ${revision.value} ${options.live && polls.value}`;
      const pages = kept.current.of === of ? kept.current.pages.slice(0, count) : [];
      while (pages.length === 0 || (pages.length < count && pages.at(-1)?.cursor)) {
        pages.push(await load(pages.at(-1)?.cursor));
      }
      kept.current = { of, pages };
      return pages;
    },
    [asked, count],
    options,
  );
  const more = (): void => setDepth({ asked, pages: (loaded.data?.length ?? 0) + 1 });
  return { ...loaded, more: loaded.data?.at(-1)?.cursor ? more : undefined };
}

export const SCREENFUL = 30;

/** Reads on by itself while there is `tooLittle` to show. A filter can leave little of a page, and much of a later one. */
export function useReadingOn({ loading, error, more }: Paged<unknown>, tooLittle: boolean): void {
  const searching = tooLittle && !loading && !error && more !== undefined;
  useLayoutEffect(() => {
    if (searching) more?.();
  }, [searching]);
}

export interface Action {
  readonly busy: boolean;
  readonly error?: Error;
  /** Does nothing while the last one is still running. */
  run(work: () => Promise<unknown>): void;
}

/** The actions that are on their way, from anywhere on the page. */
export const pending = new Set<Promise<unknown>>();

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);
  const finish = (error?: Error): void => {
    running.current = false;
    setState({ busy: false, error });
  };
  return {
    ...state,
    run(work) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      const outcome = work().then(() => finish(), finish);
      pending.add(outcome);
      outcome.then(() => pending.delete(outcome));
    },
  };
}
