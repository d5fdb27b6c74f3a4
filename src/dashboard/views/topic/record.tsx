import type { JSX } from 'preact';
import type { Contradiction, Message, ResultOf, Ruling } from '../../lib/api.ts';
import { day, moment } from '../../lib/dates.ts';
import { href } from '../../lib/route.ts';
import { BY_A_READER, rulingPhrase, WIN_RULES } from '../../lib/rulings.ts';
import { sentence } from '../../lib/words.ts';
import { Badge, Prose, Quotes } from '../../parts/fact.tsx';
import { Card } from '../../parts/layout.tsx';
import { Original, SourceLink, speakerOf } from '../../parts/turns.tsx';
import { Headline } from '../inbox/headline.tsx';

/** As many as `explain` gives of any list. */
export const MAX_SHOWN = 50;

const STATUSES: Record<Contradiction['status'], string> = {
  open: 'Open',
  superseded: 'Automatic win',
  lapsed: 'Overtaken',
  resolved: 'Settled',
  dismissed: 'Both hold',
};

export function Sources({ explained }: { explained: ResultOf<'explain'> }): JSX.Element {
  const { fact, statements, sources, activity } = explained;
  const direct = statements.filter(({ learnedAt }) => !sources.some(({ at }) => at === learnedAt));
  const isQuoted = ({ sessionId, role }: Message): boolean =>
    Boolean(fact?.quotes?.length) && role !== 'tool' && sessionId === sources[0]?.sessionId;
  return (
    <Card title="Sources">
      {fact && <Quotes fact={fact} />}
      <ul class="items">
        {[...sources, ...activity].map((message) => (
          <li key={message.sessionId + message.id} class="item">
            <div class="item-body">
              {/* The start of a long message says less than the quotes above. */}
              {!isQuoted(message) && (
                <blockquote class="clamped">
                  <Prose text={message.text} />
                </blockquote>
              )}
              <p class="meta">
                <span>{speakerOf(message)}</span>
                <span>
                  <SourceLink message={message} />
                </span>
                <Original message={message} />
              </p>
            </div>
          </li>
        ))}
        {direct.map(({ id, text, author, learnedAt, recordedBy, extractor }) => (
          <li key={id} class="item">
            {extractor === 'person' ? (
              // Its author said nothing on that day.
              <p class="meta">
                {recordedBy} moved or amended what {author} had said, on {moment(learnedAt)}.
              </p>
            ) : (
              <div class="item-body">
                <blockquote class="clamped">
                  <Prose text={text} />
                </blockquote>
                <p class="meta">
                  <span>{author}</span>
                  <span>{moment(learnedAt)}</span>
                  <span>recorded by {recordedBy}</span>
                </p>
              </div>
            )}
          </li>
        ))}
      </ul>
      {statements.length >= MAX_SHOWN && (
        <p class="card-note">Only the first {statements.length} statements are shown.</p>
      )}
    </Card>
  );
}

export function Rulings(props: {
  contradictions: readonly Contradiction[];
  rulings: readonly Ruling[];
  /** How many rulings there are. */
  total: number;
  /** The facts in the order of their numbers. */
  ids: readonly string[];
}): JSX.Element {
  const { contradictions, rulings, total, ids } = props;
  const numbers = (facts: readonly string[]): string =>
    facts.flatMap((id) => (ids.includes(id) ? ids.indexOf(id) + 1 : [])).join(' and ');
  return (
    <Card title="Contradictions and rulings">
      {contradictions.length + rulings.length === 0 && (
        <p class="card-note">Nobody has contradicted it or ruled on it.</p>
      )}
      <ul class="items">
        {contradictions.map(({ id, first, second, status, reason, rule, learnedAt, winner, detector }) => (
          <li key={id} class="item">
            <div class="item-body">
              <a class="fact-link" href={href('inbox', id, { tab: status === 'superseded' ? 'wins' : undefined })}>
                <Headline sides={[first, second]} winner={winner} finding={{ detector, reason }} />
              </a>
              <p class="meta">
                <span>{day(learnedAt)}</span>
                <span>
                  {rule
                    ? `One won because ${WIN_RULES[rule]}.`
                    : detector === 'reader'
                      ? BY_A_READER
                      : sentence(reason)}
                </span>
              </p>
            </div>
            <Badge tone={status === 'open' ? 'warn' : undefined}>{STATUSES[status]}</Badge>
          </li>
        ))}
        {rulings.map((ruling) => (
          <li key={ruling.learnedAt + ruling.facts} class="item">
            <div class="item-body">
              <p>{rulingPhrase(ruling)}</p>
              <p class="meta">
                <span>{moment(ruling.learnedAt)}</span>
                {numbers(ruling.facts) && <span>on {numbers(ruling.facts)}</span>}
                {ruling.keep && <span>kept {numbers([ruling.keep])}</span>}
                {ruling.note && <span>{ruling.note}</span>}
              </p>
            </div>
          </li>
        ))}
      </ul>
      {total > rulings.length && (
        <p class="card-note">
          These are the last {rulings.length} of {total} rulings.
        </p>
      )}
    </Card>
  );
}
