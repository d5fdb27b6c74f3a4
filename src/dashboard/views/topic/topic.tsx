import type { JSX } from 'preact';
import { call, type Fact, type ResultOf } from '../../lib/api.ts';
import { day, EARLIEST_DAY, isOver, period } from '../../lib/dates.ts';
import { scopeName } from '../../lib/flags.ts';
import { useLoad } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { done } from '../../lib/notices.ts';
import { href, route } from '../../lib/route.ts';
import { alsoChanged } from '../../lib/rulings.ts';
import { Bars, unknownUntil } from '../../parts/bars.tsx';
import { Badge, Flags, Prose } from '../../parts/fact.tsx';
import { Act } from '../../parts/fields.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Card, Page } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';
import { FactActions } from '../decisions/fact-actions.tsx';
import { Misled, Ranking } from './curate.tsx';
import { Graph } from './graph.tsx';
import { lanesOf } from './lanes.ts';
import { MAX_SHOWN, Rulings, Sources } from './record.tsx';
import { TwoClocks } from './two-clocks.tsx';

type Explained = ResultOf<'explain'>;

/** A fact with its topic or, for the name of an entity, all that mentions it. */
export function Topic(): JSX.Element {
  const { id = '' } = route.value;
  const loaded = useLoad(async () => {
    const explained = await call('explain', { id });
    return { explained, topic: explained.fact && (await call('topic', { id })) };
  });
  const { fact, entity, ranking } = loaded.data?.explained ?? {};
  return (
    <Page
      title={<Prose text={fact?.text ?? entity ?? 'Topic'} />}
      about={fact ? <Standing fact={fact} pinned={ranking?.pinned} /> : entity && 'Every fact that mentions it.'}
      actions={fact && loaded.data && <Actions fact={fact} explained={loaded.data.explained} />}
    >
      <Await loaded={loaded}>{(data) => <History {...data} />}</Await>
    </Page>
  );
}

function Standing({ fact, pinned }: { fact: Fact; pinned?: boolean }): JSX.Element {
  const over = isOver(fact) || fact.validFrom === fact.validTo;
  const holds = Date.parse(fact.validFrom) > Date.now() + 60_000 ? 'Will hold' : 'Holds now';
  return (
    <div class="standing">
      <Badge tone={over ? undefined : 'good'}>{over ? 'Does not hold' : holds}</Badge>
      {pinned && <Badge tone="accent">Pinned</Badge>}
      <Flags fact={fact} />
      <p class="meta">
        <span class="kind">{fact.kind}</span>
        {!fact.personal && <span>{scopeName(fact)}</span>}
        <span>{fact.authors.join(', ')}</span>
        <span>{period(fact)}</span>
        <span>learned {day(fact.learnedAt)}</span>
        {fact.reason && (
          <span>
            Why: <Prose text={fact.reason} />
          </span>
        )}
      </p>
    </div>
  );
}

function Actions({ fact, explained }: { fact: Fact; explained: Explained }): JSX.Element | null {
  const { may } = useMe();
  if (!may.write) return null;
  const last = explained.rulings.findLast(({ facts }) => facts.length === 1);
  const restore = (): Promise<void> =>
    call('retire', { id: fact.id, how: 'restore' }).then((result) => done(`Restored.${alsoChanged(result)}`));
  return (
    <>
      <FactActions fact={fact} />
      {fact.validTo && last && last.act !== 'restore' && last.note !== 'Corrected' && (
        <Act run={restore}>
          <Icon name="undo" /> Restore
        </Act>
      )}
    </>
  );
}

function History({ explained, topic }: { explained: Explained; topic?: ResultOf<'topic'> }): JSX.Element {
  const { fact, history, contradictions, ranking } = explained;
  const lanes = lanesOf(history, topic?.beliefs ?? []);
  const ids = lanes.map(({ rows }) => rows[0]?.id as string);
  const record = (
    <div class="stack">
      <Sources explained={explained} />
      <Rulings
        contradictions={contradictions}
        rulings={topic?.rulings ?? []}
        total={topic?.rulingCount ?? 0}
        ids={ids}
      />
      <Misled told={explained.told} />
      {fact && ranking && !isOver(fact) && <Ranking {...{ fact, ranking }} />}
    </div>
  );
  return (
    <>
      {explained.entity && <Graph things={[explained.entity]} />}
      <Card
        title="Periods"
        actions={
          <ul class="legend hue-0">
            <Key look="" text="Held" shown />
            <Key look="late" text="Held, but learned later" shown={history.some(unknownUntil)} />
            <Key
              look="withdrawn"
              text="Believed, then corrected"
              shown={lanes.some((lane) => lane.withdrawn?.length)}
            />
          </ul>
        }
      >
        <Beyond ids={ids} topic={topic} />
        <Bars lanes={lanes} labelled />
      </Card>
      {topic ? (
        <div class="columns even">
          <Card
            title="Two clocks"
            about="Read across for the history as the team knew it on one day. A change that starts left of the diagonal was learned late."
          >
            {topic.earlierBeliefs && <p class="card-note">Only the latest beliefs are drawn.</p>}
            <TwoClocks beliefs={topic.beliefs} ids={ids} />
          </Card>
          {record}
        </div>
      ) : (
        record
      )}
      {topic && topic.neighbours.length > 0 && <Graph things={topic.neighbours.map(({ entity }) => entity)} />}
    </>
  );
}

/** Says that a long history is shown in part, and leads to the rest. A fact's page shows the stretch around it. */
function Beyond({ ids, topic }: { ids: readonly string[]; topic?: ResultOf<'topic'> }): JSX.Element | null {
  if (!topic) {
    const all = href('changes', undefined, { q: route.value.id, from: EARLIEST_DAY });
    return ids.length < MAX_SHOWN ? null : (
      <p class="card-note">
        These are the latest {ids.length}. <a href={all}>See every change</a>
      </p>
    );
  }
  const hidden = topic.facts.filter((id) => !ids.includes(id));
  if (hidden.length === 0) return null;
  const first = topic.facts.indexOf(ids[0] as string);
  const [earlier, later] = [topic.facts[first - 1], hidden.find((id) => topic.facts.indexOf(id) > first)];
  return (
    <p class="card-note">
      Showing {ids.length} of {topic.facts.length} versions.{' '}
      {earlier && <a href={href('topic', earlier)}>See earlier ones</a>}{' '}
      {later && <a href={href('topic', later)}>See later ones</a>}
    </p>
  );
}

function Key({ look, text, shown }: { look: string; text: string; shown: boolean }): JSX.Element | null {
  if (!shown) return null;
  return (
    <li>
      <i class={`bar ${look}`} /> {text}
    </li>
  );
}
