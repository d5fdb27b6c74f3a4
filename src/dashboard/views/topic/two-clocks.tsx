import type { JSX } from 'preact';
import { day, period } from '../../lib/dates.ts';
import { scaleOver } from '../../lib/scale.ts';
import { hue, Prose } from '../../parts/fact.tsx';
import { Table } from '../../parts/layout.tsx';
import type { Belief } from './lanes.ts';

const [LEFT, TOP, WIDTH, HEIGHT] = [84, 8, 346, 232];

/** Across, when it was true. Upwards, when the team believed so. `ids` are the facts in the order of their numbers. */
export function TwoClocks({ beliefs: all, ids }: { beliefs: readonly Belief[]; ids: readonly string[] }): JSX.Element {
  const beliefs = all.filter(({ id }) => ids.includes(id));
  const scale = scaleOver(
    beliefs.flatMap(({ validFrom, validTo, knownFrom }) => [validFrom, validTo, knownFrom]),
    4,
  );
  const x = (share: number): number => LEFT + (share / 100) * WIDTH;
  const y = (share: number): number => TOP + HEIGHT - (share / 100) * HEIGHT;
  const now = scale.at(Date.now());
  const { cut } = scale;
  const ticks = [...scale.ticks.filter(({ at }) => Math.abs(at - now) > 10), { at: now, label: 'now' }];
  if (cut) ticks.push({ at: (cut.from + cut.to) / 2 - 3, label: `(${cut.label})` });
  const boxes = beliefs.map((belief) => {
    const [left, top] = [x(scale.at(belief.validFrom)), y(scale.at(belief.knownTo))];
    const size = { width: x(scale.at(belief.validTo)) - left, height: y(scale.at(belief.knownFrom)) - top };
    return { belief, index: ids.indexOf(belief.id), box: { x: left, y: top, ...size } };
  });
  return (
    <>
      <svg
        class="plot"
        viewBox="0 0 440 284"
        role="img"
        aria-label="What was true against when it was believed. The table below has the same."
      >
        {ticks.map(({ at, label }) => (
          <g key={at}>
            <path class="grid" d={`M${x(at)} ${TOP}v${HEIGHT}M${LEFT} ${y(at)}h${WIDTH}`} />
            <text x={x(at)} y={TOP + HEIGHT + 16} text-anchor="middle">
              {label}
            </text>
            <text x={LEFT - 7} y={y(at) + 4} text-anchor="end">
              {label}
            </text>
          </g>
        ))}
        {boxes.map(({ belief, index, box }) => (
          <g key={belief.id + belief.validFrom + belief.knownFrom} class={hue(index)}>
            <title>{`${belief.text} (${period(belief)}, believed from ${day(belief.knownFrom)})`}</title>
            <rect {...box} rx={2} />
            {box.width > 14 && box.height > 14 && (
              <text class="number" x={box.x + 5} y={box.y + 13}>
                {index + 1}
              </text>
            )}
          </g>
        ))}
        <path class="diagonal" d={`M${x(0)} ${y(0)}L${x(100)} ${y(100)}`} />
        <text class="name" x={x(50)} y={279} text-anchor="middle">
          True on →
        </text>
        <text class="name" transform={`translate(11 ${y(50)}) rotate(-90)`} text-anchor="middle">
          As known on →
        </text>
      </svg>
      <details>
        <summary>As a table</summary>
        <Table label="Beliefs" heads={['Fact', 'True', 'Believed']}>
          {beliefs.map((belief) => (
            <tr key={belief.id + belief.validFrom + belief.knownFrom}>
              <td>
                <Prose text={belief.text} />
              </td>
              <td>{period(belief)}</td>
              <td>{period({ validFrom: belief.knownFrom, validTo: belief.knownTo })}</td>
            </tr>
          ))}
        </Table>
      </details>
    </>
  );
}
