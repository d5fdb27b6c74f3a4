import type { JSX } from 'preact';
import { call, type InputOf, polls } from '../../lib/api.ts';
import { useCell } from '../../lib/cell.ts';
import { useKeys } from '../../lib/keys.ts';
import { useLoad } from '../../lib/load.ts';
import { go, href, route } from '../../lib/route.ts';
import { ParamSelect, ScopeFilters } from '../../parts/filters.tsx';
import { Tabs } from '../../parts/layout.tsx';
import { Proposals } from './proposals.tsx';
import { Questions } from './questions.tsx';
import { Unsure } from './unsure.tsx';

export type Filters = Pick<InputOf<'inbox'>, 'project' | 'person' | 'confidence'>;

const TABS: readonly { name?: string; label: string; List(props: { filters: Filters }): JSX.Element }[] = [
  { label: 'Disputes', List: ({ filters }) => <Questions status="open" filters={filters} /> },
  { name: 'wins', label: 'Automatic wins', List: ({ filters }) => <Questions status="superseded" filters={filters} /> },
  { name: 'unsure', label: 'Unsure facts', List: Unsure },
  { name: 'stale', label: 'Still true?', List: ({ filters }) => <Proposals type="still-true" filters={filters} /> },
  { name: 'promote', label: 'Promotions', List: ({ filters }) => <Proposals type="promotion" filters={filters} /> },
];

const COUNTED = 20;
const POLLS_A_COUNT = 12;

/** How much waits in the tabs that the sidebar does not count. That takes a scan, so it is done once a minute. */
function useWaiting(tab: number): Readonly<Record<string, string | undefined>> {
  const minute = Math.floor(useCell(polls) / POLLS_A_COUNT);
  const tally = ({ length }: readonly unknown[], cursor: string | undefined): string | undefined =>
    length > 0 ? `${length}${cursor ? '+' : ''}` : undefined;
  const proposed = (type: InputOf<'proposals'>['type']): Promise<string | undefined> =>
    call('proposals', { type, limit: COUNTED }).then(({ proposals, cursor }) => tally(proposals, cursor));
  const load = async (): Promise<Record<string, string | undefined>> => ({
    unsure: await call('unsure', { limit: COUNTED }).then(({ facts, cursor }) => tally(facts, cursor)),
    stale: await proposed('still-true'),
    promote: await proposed('promotion'),
  });
  return useLoad(load, [minute, tab]).data ?? {};
}

export function Inbox(): JSX.Element {
  const { tab, project, person, confidence } = route.value.params;
  const current = Math.max(
    0,
    TABS.findIndex(({ name }) => name === tab),
  );
  const waiting = useWaiting(current);
  const tabs = TABS.map(({ name, label }, index) => ({
    label,
    href: href('inbox', undefined, { tab: name, project, person, confidence }),
    current: index === current,
    badge: name && !(project || person || confidence) ? waiting[name] : undefined,
  }));
  useKeys({ t: () => go(tabs[(current + 1) % tabs.length]?.href as string) });
  const { List } = TABS[current] as (typeof TABS)[number];
  const filters = { project, person, confidence: confidence as Filters['confidence'] };
  return (
    <div class={route.value.id ? 'inbox picked' : 'inbox'}>
      <header class="inbox-head">
        <h1>Inbox</h1>
        <Tabs label="Inbox" tabs={tabs} />
        <div class="filters compact">
          <ScopeFilters people />
          <ParamSelect
            label="Confidence"
            name="confidence"
            options={[
              ['', 'Any confidence'],
              ['high', '80% and up'],
              ['medium', '60% to 79%'],
              ['low', 'Under 60%'],
            ]}
          />
        </div>
      </header>
      <List key={JSON.stringify([current, filters])} filters={filters} />
    </div>
  );
}
