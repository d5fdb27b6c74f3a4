import type { JSX } from 'preact';
import type { ResultOf } from '../../lib/api.ts';
import { day, period } from '../../lib/dates.ts';
import { scopeName } from '../../lib/flags.ts';
import { percent } from '../../lib/words.ts';
import { Badge, FactLink, Flags, hue, Prose, Quotes, Tag } from '../../parts/fact.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Excerpts } from '../../parts/turns.tsx';

interface SideProps {
  readonly side: ResultOf<'question'>['sides'][number];
  /** Its place among several. */
  readonly index?: number;
  readonly against?: string[];
  readonly standing?: string;
}

/** The file that states a side, or else the first who said it. */
export function nameOf({ document, fact }: SideProps['side']): string {
  return document ?? (fact.authors[0] as string);
}

export function Side({ side, index, against, standing }: SideProps): JSX.Element {
  const { fact, context, document } = side;
  const supporters = fact.authors.slice(1);
  const byAgent = fact.basis === 'inferred';
  return (
    <article class={`side ${hue(index ?? 0)} ${standing ? 'stands' : ''}`}>
      <header>
        {index !== undefined && <Tag index={index} />}
        <b>{nameOf(side)}</b>
        <span class="basis">
          <Icon name={document ? 'file' : byAgent ? 'agent' : 'person'} />
          {document ? 'file' : byAgent ? 'their agent' : 'person'} · {scopeName(fact)}
        </span>
        {standing && <Badge tone="good">{standing}</Badge>}
      </header>
      <p class="side-text">
        <FactLink fact={fact} against={against} />{' '}
        <Flags fact={{ ...fact, disputed: false, basis: 'stated', personal: false }} />
      </p>
      <dl class="facts">
        <Detail name="Period" value={period(fact)} />
        {day(fact.learnedAt) !== day(fact.validFrom) && <Detail name="Learned on" value={day(fact.learnedAt)} />}
        {supporters.length > 0 && <Detail name="Also said by" value={supporters.join(', ')} />}
        {index === undefined && <Detail name="Confidence" value={percent(fact.confidence)} />}
        {fact.reason && <Detail name="Reason" value={fact.reason} wide />}
      </dl>
      <Excerpts context={context}>{fact.quotes?.length ? <Quotes fact={fact} /> : undefined}</Excerpts>
    </article>
  );
}

function Detail({ name, value, wide }: { name: string; value: string; wide?: boolean }): JSX.Element {
  return (
    <div class={wide ? 'wide' : undefined}>
      <dt>{name}</dt>
      <dd>
        <Prose text={value} />
      </dd>
    </div>
  );
}
