import type { JSX } from 'preact';
import type { Fact } from '../lib/api.ts';
import { DAY, day, period } from '../lib/dates.ts';
import { scaleOver } from '../lib/scale.ts';
import { FactLink, hue, Tag } from './fact.tsx';

export interface Lane {
  /** A paused fact has several. */
  readonly rows: readonly Fact[];
  /** Stretches that the team once believed, and took back later. */
  readonly withdrawn?: readonly { readonly validFrom: string; readonly validTo: string }[];
}

/** Where the part of a period ends that had passed before anybody recorded it. */
export function unknownUntil({ validFrom, validTo, learnedAt }: Fact): string | undefined {
  if (Date.parse(learnedAt) - Date.parse(validFrom) < DAY || validFrom === validTo) return undefined;
  return validTo && validTo < learnedAt ? validTo : learnedAt;
}

/** Periods on the clock of what was true. `over` keeps the axis still while a preview redraws the bars. */
export function Bars(props: { lanes: readonly Lane[]; labelled?: boolean; over?: readonly Fact[] }): JSX.Element {
  const { lanes, labelled, over = [] } = props;
  const spans = [...over, ...lanes.flatMap(({ rows, withdrawn = [] }) => [...rows, ...withdrawn])];
  const scale = scaleOver(
    spans.flatMap(({ validFrom, validTo }) => [validFrom, validTo]),
    4,
  );
  const place = (from: string, to: string | undefined): { left: string; width: string } => ({
    left: `${scale.at(from)}%`,
    width: `${scale.at(to) - scale.at(from)}%`,
  });
  const now = { left: `${scale.at(Date.now())}%` };
  const cut = scale.cut && { left: `${scale.cut.from}%`, width: `${scale.cut.to - scale.cut.from}%` };
  return (
    <div class={labelled ? 'bars labelled' : 'bars'}>
      {lanes.map(({ rows, withdrawn = [] }, index) => {
        const [fact] = rows as [Fact];
        const held = rows.filter(({ validFrom, validTo }) => validFrom !== validTo);
        return (
          <div key={index} class={`lane ${hue(index)}`}>
            <div class="lane-name">
              <Tag index={index} />
              {labelled && (
                <div>
                  <FactLink fact={fact} />
                  <p class="meta">{rows.map(period).join(', ')}</p>
                </div>
              )}
            </div>
            <div class="track" role="img" aria-label={`${fact.text} ${rows.map(period).join(', ')}`}>
              {withdrawn.map(({ validFrom, validTo }) => (
                <i key={validFrom} class="bar withdrawn" style={place(validFrom, validTo)} />
              ))}
              {held.map((row) => {
                const late = unknownUntil(row);
                return (
                  <>
                    <i
                      class={row.validTo ? 'bar' : 'bar open'}
                      style={place(row.validFrom, row.validTo)}
                      title={period(row)}
                    />
                    {late && (
                      <i class="bar late" style={place(row.validFrom, late)} title={`Learned ${day(row.learnedAt)}`} />
                    )}
                  </>
                );
              })}
              {cut && <i class="cut" style={cut} />}
              {held.length === 0 && <span class="never">never held</span>}
              <i class="now" style={now} />
            </div>
          </div>
        );
      })}
      <div class="lane axis" aria-hidden="true">
        <div />
        <div class="track">
          {scale.ticks
            .filter(({ at }) => Math.abs(at - scale.at(Date.now())) > 16)
            .map(({ at, label }) => (
              <span key={at} style={{ left: `${at}%` }}>
                {label}
              </span>
            ))}
          {cut && <small style={cut}>{scale.cut?.label}</small>}
          <b style={now}>now</b>
        </div>
      </div>
    </div>
  );
}
