import type { ComponentChildren, JSX } from 'preact';
import type { Fact } from '../lib/api.ts';
import { period } from '../lib/dates.ts';
import { flagsOf, scopeName } from '../lib/flags.ts';
import { href } from '../lib/route.ts';
import { differences } from '../lib/words.ts';

export function Badge(props: { tone?: 'good' | 'warn' | 'bad' | 'accent'; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${props.tone ?? ''}`}>{props.children}</span>;
}

export function Flags({ fact }: { fact: Fact }): JSX.Element {
  return (
    <>
      {flagsOf(fact).map(({ text, tone }) => (
        <Badge key={text} tone={tone}>
          {text}
        </Badge>
      ))}
    </>
  );
}

/** The words that a reader rests a fact on: those that proposed it, if any did, and those that decided it. */
export function Quotes({ fact: { quotes = [] } }: { fact: Fact }): JSX.Element | null {
  if (quotes.length === 0) return null;
  return (
    <dl class="quotes">
      {quotes.map((text, index) => (
        <div key={index}>
          <dt>{quotes.length === 1 ? 'Said' : index === quotes.length - 1 ? 'Accepted' : 'Proposed'}</dt>
          <dd>
            <q>
              <Prose text={text} />
            </q>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function FactLink({ fact, against }: { fact: Pick<Fact, 'id' | 'text'>; against?: string[] }): JSX.Element {
  return (
    <a class="fact-link" href={href('topic', fact.id)}>
      {against ? <Marked text={fact.text} against={against} /> : <Prose text={fact.text} />}
    </a>
  );
}

/** Stored text, with what it has between backticks set as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

function Marked({ text, against }: { text: string; against: readonly string[] }): JSX.Element {
  const pieces = differences(text.replaceAll('`', ''), against);
  const marked = pieces.reduce((sum, piece) => sum + (piece.differs ? piece.text.length : 0), 0);
  // Where most of it differs, marks would only be noise.
  if (marked > text.length / 2) return <Prose text={text} />;
  return <>{pieces.map((piece) => (piece.differs ? <mark>{piece.text}</mark> : piece.text))}</>;
}

export function FactItem(props: { fact: Fact; scoped?: boolean; children?: ComponentChildren }): JSX.Element {
  const { fact, scoped, children } = props;
  return (
    <li class="item">
      <div class="item-body">
        <p class="item-title">
          <FactLink fact={fact} />
          <Flags fact={fact} />
        </p>
        <p class="meta">
          <span class="kind">{fact.kind}</span>
          {scoped && !fact.personal && <span>{scopeName(fact)}</span>}
          <span>{fact.authors.join(', ')}</span>
          <span>{period(fact)}</span>
          {fact.reason && (
            <span>
              Why: <Prose text={fact.reason} />
            </span>
          )}
        </p>
      </div>
      {children && <div class="actions">{children}</div>}
    </li>
  );
}

/** The colour and number that a fact has throughout one view. */
export function Tag({ index }: { index: number }): JSX.Element {
  return <span class={`tag ${hue(index)}`}>{index + 1}</span>;
}

export function hue(index: number): string {
  return `hue-${index % 5}`;
}
