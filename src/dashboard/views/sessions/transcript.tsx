import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call, type Fact, type ResultOf } from '../../lib/api.ts';
import { moment } from '../../lib/dates.ts';
import { count } from '../../lib/words.ts';
import { FactLink, Prose } from '../../parts/fact.tsx';
import { Act } from '../../parts/fields.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Original, speakerOf } from '../../parts/turns.tsx';

type Said = ResultOf<'session'>['messages'][number];

/** A longer run of actions is folded, or it would bury what people said. */
const ACTIONS_SHOWN = 2;
/** A quote may run over several lines, so it is found by its start. */
const QUOTE_START = 30;

interface TranscriptProps {
  readonly messages: readonly Said[];
  /** The id of the message that a link led to. */
  readonly opened?: string;
  readonly facts: readonly Fact[];
}

export function Transcript({ messages, opened, facts }: TranscriptProps): JSX.Element {
  const runs: [Said, ...Said[]][] = [];
  for (const message of messages) {
    const last = runs.at(-1);
    if (message.role === 'tool' && last?.[0].role === 'tool') last.push(message);
    else runs.push([message]);
  }
  const list = useRef<HTMLOListElement>(null);
  // The words that a fact rests on may be far down a long message.
  useEffect(() => {
    list.current?.querySelector('[aria-current] .quoted')?.scrollIntoView({ block: 'nearest' });
  }, [opened]);
  return (
    <ol class="turns" ref={list}>
      {runs.map((run) => {
        const [{ id, role, facts: made }] = run;
        const isOpened = run.some((message) => message.id === opened);
        return role === 'tool' ? (
          <Actions key={id} run={run} opened={isOpened} />
        ) : (
          <Turn key={id} message={run[0]} opened={isOpened} made={facts.filter((fact) => made.includes(fact.id))} />
        );
      })}
    </ol>
  );
}

function Actions({ run, opened }: { run: readonly Said[]; opened: boolean }): JSX.Element {
  const lines = run.map(({ id, text }) => <p key={id}>{text}</p>);
  return (
    <li class="turn-actions" aria-current={opened ? 'true' : undefined}>
      {run.length > ACTIONS_SHOWN ? (
        <details open={opened}>
          <summary>{count(run.length, 'action')}</summary>
          {lines}
        </details>
      ) : (
        lines
      )}
    </li>
  );
}

function Turn(props: { message: Said; opened: boolean; made: readonly Fact[] }): JSX.Element {
  const { opened, made } = props;
  const [whole, setWhole] = useState<Said | undefined>(undefined);
  const message = whole ?? props.message;
  const readOn = async (): Promise<void> =>
    setWhole((await call('session', { sessionId: message.sessionId, message: message.id, limit: 1 })).messages[0]);
  return (
    <li class={`turn ${message.role}`} aria-current={opened ? 'true' : undefined}>
      <span class="avatar">
        <Icon name={message.role === 'user' ? 'person' : 'agent'} />
      </span>
      <div>
        <p class="meta">
          <b>{speakerOf(message)}</b>
          <time dateTime={message.at}>{moment(message.at)}</time>
          <Original message={message} />
        </p>
        <Lines text={message.text} quotes={made.flatMap(({ quotes = [] }) => quotes)} />
        {message.cut && (
          <Act class="quiet" run={readOn}>
            Read to the end
          </Act>
        )}
        {made.map((fact) => (
          <p key={fact.id} class="made">
            <Icon name="plus" /> <FactLink fact={fact} />
          </p>
        ))}
      </div>
    </li>
  );
}

/** Agents write Markdown. Only its headings, code and bold are set, so nothing in it becomes a link or an image. */
function Lines({ text, quotes }: { text: string; quotes: readonly string[] }): JSX.Element {
  const starts = quotes.map((quote) => (quote.trim().split('\n')[0] as string).slice(0, QUOTE_START));
  let fenced = false;
  const lines = text.split(/\r?\n/).map((line) => {
    const isFence = /^\s*```[\w+-]*\s*$/.test(line);
    if (isFence) fenced = !fenced;
    const quoted = starts.some((start) => line.includes(start)) ? 'quoted' : '';
    if (fenced || isFence) return <span class={`fenced ${quoted}`}>{isFence ? '' : line}</span>;
    const heading = /^#{1,6} (.*)/.exec(line)?.[1];
    return (
      <span class={heading ? `heading ${quoted}` : quoted}>
        <Prose text={heading ?? line} />
      </span>
    );
  });
  return <p class="said">{lines}</p>;
}
