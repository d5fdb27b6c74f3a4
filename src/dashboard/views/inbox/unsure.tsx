import type { JSX } from 'preact';
import { call } from '../../lib/api.ts';
import { ago } from '../../lib/dates.ts';
import { scopeName } from '../../lib/flags.ts';
import { usePages } from '../../lib/load.ts';
import { href } from '../../lib/route.ts';
import { percent, quoted } from '../../lib/words.ts';
import { Prose } from '../../parts/fact.tsx';
import type { Filters } from './inbox.tsx';
import { Queue } from './queue.tsx';
import { Side } from './side.tsx';
import { Gone, YesOrNo } from './yes-or-no.tsx';

export function Unsure({ filters }: { filters: Filters }): JSX.Element {
  const paged = usePages((cursor) => call('unsure', { ...filters, limit: 50, cursor }), null, { live: true });
  const items = new Map(paged.data?.flatMap((page) => page.facts).map((item) => [item.fact.id, item]));
  const entries = [...items.values()].map(({ fact }) => ({
    id: fact.id,
    title: <Prose text={fact.text} />,
    meta: [scopeName(fact), ago(fact.learnedAt), percent(fact.confidence)],
  }));
  const empty = {
    title: 'No unsure facts',
    advice: 'When it is unclear whether something said in a session was meant to last, it waits here for a yes or no.',
  };
  return (
    <Queue paged={paged} entries={entries} heading="Newest first" empty={empty}>
      {(id, finish) => {
        const item = items.get(id);
        if (!item) return !paged.loading && <Gone link={href('topic', id)} />;
        const vet = async (verdict: 'confirm' | 'drop', did: string, seen?: string): Promise<void> => {
          const { receipt } = await call('vet', { id, verdict, seen });
          finish(`${did} ${quoted(item.fact.text)}`, () => call('unsettle', { receipt }));
        };
        return (
          <div class="review narrow">
            <header>
              <h2>Should the team remember this?</h2>
              <p class="about">
                Until somebody confirms it, a search finds it marked as unsure, and no agent is briefed with it.
              </p>
            </header>
            <Side side={item} />
            <YesOrNo
              yes={{
                label: 'Confirm',
                preview: () => call('vet', { id, verdict: 'confirm', preview: true }),
                run: (seen) => vet('confirm', 'Confirmed', seen),
              }}
              no={{ label: 'Drop', run: () => vet('drop', 'Dropped') }}
            />
          </div>
        );
      }}
    </Queue>
  );
}
