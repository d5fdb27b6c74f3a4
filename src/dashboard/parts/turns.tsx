import type { ComponentChildren, JSX } from 'preact';
import type { Message, ResultOf } from '../lib/api.ts';
import { day } from '../lib/dates.ts';
import { href } from '../lib/route.ts';
import { Prose } from './fact.tsx';

export function speakerOf({ role, author }: Message): string {
  return role === 'user' ? (author ?? 'user') : 'agent';
}

function sourceHref({ sessionId, id }: Message): string {
  return href('sessions', sessionId, { message: id });
}

/** Where an imported message can be read. Its address is stored text, so only one on the web becomes a link. */
export function Original({ message: { url } }: { message: Message }): JSX.Element | null {
  if (!url || !/^https?:\/\//i.test(url)) return null;
  return (
    <span>
      <a href={url} target="_blank" rel="noreferrer">
        Open the original
      </a>
    </span>
  );
}

export function SourceLink({ message }: { message: Message }): JSX.Element {
  return <a href={sourceHref(message)}>Open the source of {day(message.at)}</a>;
}

type Context = ResultOf<'question'>['sides'][number]['context'];

/** A fact's source message between the turns around it, or in their place the `children`. */
export function Excerpts({ context, children }: { context: Context; children?: ComponentChildren }): JSX.Element {
  const source = context.find((message) => message.source);
  if (!source) return <div class="excerpt none">{children ?? 'It has no source message.'}</div>;
  return (
    <div class="excerpt">
      {children ?? (
        <ol>
          {context.map((message) => (
            <li key={message.id} class={message.source ? 'source' : undefined}>
              <b>{speakerOf(message)}</b>
              <span>
                {message.source && <span class="unseen">Source: </span>}
                <Prose text={message.text} />
              </span>
            </li>
          ))}
        </ol>
      )}
      <SourceLink message={source} />
    </div>
  );
}
