import type { JSX } from 'preact';
import { call, type Fact, type InputOf, type ResultOf } from '../../lib/api.ts';
import { ago, withPlainTimes } from '../../lib/dates.ts';
import { scopeName } from '../../lib/flags.ts';
import { usePages } from '../../lib/load.ts';
import { href } from '../../lib/route.ts';
import { count, quoted } from '../../lib/words.ts';
import type { Preview } from '../../parts/consequences.tsx';
import { FactItem, Prose } from '../../parts/fact.tsx';
import { FactActions } from '../decisions/fact-actions.tsx';
import type { Filters } from './inbox.tsx';
import { type Finish, Queue } from './queue.tsx';
import { Gone, YesOrNo } from './yes-or-no.tsx';

type Proposal = ResultOf<'proposals'>['proposals'][number];

const EMPTY: Record<Proposal['type'], { title: string; advice: string }> = {
  'still-true': {
    title: 'Nothing to confirm',
    advice:
      'A fact that agents lean on, and that nobody has confirmed for half a year, is listed here. So is one whose code was removed.',
  },
  promotion: {
    title: 'Nothing to promote',
    advice: 'When several projects state the same thing, it is proposed here for the whole team.',
  },
};

/** Only sure facts are ever proposed. */
function matches({ project, person, confidence = 'high' }: Filters, fact: Fact): boolean {
  const same = (a: string, b: string | undefined): boolean => b === undefined || a.toLowerCase() === b.toLowerCase();
  const inScope = fact.project === undefined || same(fact.project, project);

  return inScope && confidence === 'high' && fact.authors.some((author) => same(author, person));
}

export function Proposals({ type, filters }: { type: Proposal['type']; filters: Filters }): JSX.Element {
  const paged = usePages((cursor) => call('proposals', { type, limit: 50, cursor }), null, { live: true });
  const proposals = (paged.data ?? [])
    .flatMap((page) => page.proposals)
    .filter(({ facts }) => facts.some((fact) => matches(filters, fact)));
  const entries = proposals.map(({ id, facts, at }) => ({
    id,
    title: <Prose text={facts[0]?.text ?? ''} />,
    meta: [[...new Set(facts.map(scopeName))].join(', '), ago(at)],
  }));
  return (
    <Queue paged={paged} entries={entries} heading="Newest first" empty={EMPTY[type]}>
      {(id, finish) => {
        const proposal = proposals.find((other) => other.id === id);
        return proposal ? (
          <Asked {...{ proposal, finish }} />
        ) : (
          !paged.loading && <Gone link={href('admin', 'curation')} />
        );
      }}
    </Queue>
  );
}

function Asked({ proposal: { id, type, reason, facts }, finish }: { proposal: Proposal; finish: Finish }): JSX.Element {
  const [fact] = facts as [Fact];
  const several = type === 'still-true' && facts.length > 1;
  const what = several ? count(facts.length, 'fact') : quoted(fact.text);
  const answer = async (verdict: InputOf<'proposal_settle'>['verdict'], did: string, seen?: string): Promise<void> => {
    const { step } = await call('proposal_settle', { id, verdict, seen });
    // Confirming unties a fact from its removed code for good.
    const isFinal = verdict === 'confirm' && fact.stale && type === 'still-true';
    finish(`${did} ${what}`, isFinal ? undefined : () => call('curation_undo', { id: step }));
  };
  const preview = (): Promise<Preview> => call('proposal_settle', { id, verdict: 'confirm', preview: true });
  const [question, ...why] = reason.split(/(?<=\?) /);
  return (
    <div class="review narrow">
      <header>
        <h2>{question}</h2>
        <p class="about">{withPlainTimes(why.join(' '))}</p>
      </header>
      <ul class="card items">
        {facts.map((own) => (
          <FactItem key={own.id} fact={own} scoped>
            {several && <FactActions fact={own} quiet />}
          </FactItem>
        ))}
      </ul>
      {type === 'promotion' ? (
        <YesOrNo
          yes={{ label: 'Make it team-wide', preview, run: (seen) => answer('confirm', 'Promoted', seen) }}
          no={{ label: 'Leave it', run: () => answer('dismiss', 'Left') }}
        />
      ) : (
        <YesOrNo
          yes={{
            label: several ? 'All are still true' : 'Still true',
            preview,
            run: (seen) => answer('confirm', 'Confirmed', seen),
          }}
          no={{ label: several ? 'None is true any more' : 'No longer true', run: () => answer('end', 'Ended') }}
        />
      )}
    </div>
  );
}
