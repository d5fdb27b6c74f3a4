import type { ComponentChildren, JSX } from 'preact';
import type { Message, ResultOf } from '../lib/api.ts';
import { day, moment } from '../lib/dates.ts';
import { href } from '../lib/route.ts';
import { Icon } from './icon.tsx';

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

export function Turn(props: { message: Message; opened?: boolean; children?: ComponentChildren }): JSX.Element {
  const { message, opened, children } = props;
  const current = opened ? 'true' : undefined;
  if (message.role === 'tool')
    return (
      <li class="turn-action" aria-current={current}>
        {message.text}
        {children}
      </li>
    );
  return (
    <li class={`turn ${message.role}`} aria-current={current}>
      <span class="avatar">
        <Icon name={message.role === 'user' ? 'person' : 'agent'} />
      </span>
      <div>
        <p class="meta">
          <b>{speakerOf(message)}</b>
          <time dateTime={message.at}>{moment(message.at)}</time>
          <Original message={message} />
        </p>
        <p class="said">{message.text}</p>
        {children}
      </div>
    </li>
  );
}

export function SourceLink({ message }: { message: Message }): JSX.Element {
  return <a href={sourceHref(message)}>Open the source of {day(message.at)}</a>;
}

type Context = ResultOf<'question'>['sides'][number]['context'];

/** A fact's source message between the turns around it, or in their place the `children`. */
export function Surroundings({ context, children }: { context: Context; children?: ComponentChildren }): JSX.Element {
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
                {message.text}
              </span>
            </li>
          ))}
        </ol>
      )}
      <SourceLink message={source} />
    </div>
  );
}
