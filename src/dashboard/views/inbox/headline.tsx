import type { JSX } from 'preact';
import type { Fact } from '../../lib/api.ts';
import { alternatives } from '../../lib/words.ts';
import { Prose } from '../../parts/fact.tsx';

const SHOWN = 3;

interface HeadlineProps {
  readonly sides: readonly Fact[];
  readonly count?: number;
  readonly winner?: string;
  readonly finding?: { readonly detector: string; readonly reason: string };
}

/** A question in one line: a reader's account of the clash, or what its sides share, with their alternatives in place. */
export function Headline({ sides, count = sides.length, winner, finding }: HeadlineProps): JSX.Element {
  if (finding?.detector === 'reader') return <Prose text={finding.reason} />;
  const divider = winner !== undefined && winner === sides[1]?.id ? '→' : '/';
  const shown = sides.slice(0, SHOWN);
  const [first] = shown as [Fact];
  const values = shown.map(({ object, negated }) => object && `${negated ? 'not ' : ''}${object}`);
  const byValue = values.every(Boolean)
    ? { before: `${first.subject} · ${first.predicate}:`, options: values }
    : undefined;
  const line = alternatives(shown.map(({ text }) => text)) ?? (byValue && { ...byValue, after: '' });
  if (!line) return <Prose text={(shown.at(-1) as Fact).text} />;
  return (
    <span>
      {line.before}{' '}
      {[...line.options, ...(count > SHOWN ? ['…'] : [])].map((option, index) => (
        <>
          {index > 0 && <span class="or">&nbsp;{divider}&nbsp;</span>}
          <b>{option}</b>
        </>
      ))}{' '}
      {line.after}
    </span>
  );
}
