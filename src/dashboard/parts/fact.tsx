import type { ComponentChildren, JSX } from 'preact';
import type { Fact } from '../lib/api.ts';
import { isOver, period } from '../lib/dates.ts';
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

const MARKUP = /(`[^`\n]+`|(?<![\w/*])\*\*[^\s*/][^*\n]*\*\*(?![\w/]))/;
/** Shorter code is kept on one line, so that `--flag` is not broken at its dashes. */
const UNBROKEN = 20;

/** Stored text, with Markdown's code and bold set as such. */
export function Prose({ text }: { text: string }): JSX.Element {
  const set = (part: string): JSX.Element =>
    part.startsWith('`') ? (
      <code class={part.length <= UNBROKEN ? 'unbroken' : undefined}>{part.slice(1, -1)}</code>
    ) : (
      <b>
        <Prose text={part.slice(2, -2)} />
      </b>
    );
  return <>{text.split(MARKUP).map((part, index) => (index % 2 === 1 ? set(part) : part))}</>;
}

function Marked({ text, against }: { text: string; against: readonly string[] }): JSX.Element {
  // Where much of either text differs, marks would only be noise.
  const isClose = (own: string, others: readonly string[]): boolean =>
    differences(own, others).reduce((sum, piece) => sum + (piece.differs ? piece.text.length : 0), 0) <= own.length / 2;
  if (!isClose(text, against) || !against.every((other) => isClose(other, [text]))) return <Prose text={text} />;
  const pieces = differences(text.replaceAll('`', ''), against);
  return <>{pieces.map((piece) => (piece.differs ? <mark>{piece.text}</mark> : piece.text))}</>;
}

export function FactItem(props: { fact: Fact; scoped?: boolean; children?: ComponentChildren }): JSX.Element {
  const { fact, scoped, children } = props;
  return (
    <li class="item">
      <div class="item-body">
        <p class="item-title">
          <FactLink fact={fact} />
          {isOver(fact) && <Badge>{fact.validFrom === fact.validTo ? 'Withdrawn' : 'No longer holds'}</Badge>}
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
