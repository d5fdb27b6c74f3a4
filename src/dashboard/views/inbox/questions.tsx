import type { JSX } from 'preact';
import { call, type Fact } from '../../lib/api.ts';
import { ago } from '../../lib/dates.ts';
import { scopeName } from '../../lib/flags.ts';
import { usePages } from '../../lib/load.ts';
import { href } from '../../lib/route.ts';
import { count } from '../../lib/words.ts';
import { Headline } from './headline.tsx';
import type { Filters } from './inbox.tsx';
import { Question } from './question.tsx';
import { Queue } from './queue.tsx';

export function Questions({ status, filters }: { status: 'open' | 'superseded'; filters: Filters }): JSX.Element {
  const paged = usePages((cursor) => call('inbox', { status, ...filters, limit: 50, cursor }), null, { live: true });
  const questions = new Map(paged.data?.flatMap((page) => page.questions).map((question) => [question.id, question]));
  const entries = [...questions.values()].map(
    ({ id, sides, sideCount, documents, recalls, learnedAt, winner, detector, reason }) => ({
      id,
      title: <Headline sides={sides} count={sideCount} winner={winner} finding={{ detector, reason }} />,
      meta: [
        scopeName(sides.find(({ project, personal }) => project || personal) ?? (sides[0] as Fact)),
        ...(documents.length > 0 ? [documents.join(' and ')] : []),
        ago(learnedAt),
        ...(status === 'open' && recalls > 0 ? [count(recalls, 'recall')] : []),
      ],
    }),
  );
  const { total = 0, atLeast } = paged.data?.[0] ?? {};
  const words =
    status === 'open'
      ? {
          heading: `${atLeast ? 'Over ' : ''}${count(total, 'question')}, most recalled first`,
          empty: {
            title: 'No open disputes',
            advice: (
              <>
                When people or agents disagree, the question waits here. Look over the{' '}
                <a href={href('inbox', undefined, { tab: 'wins' })}>automatic wins</a>, or{' '}
                <a href={href('admin', 'connect')}>connect an agent</a>.
              </>
            ),
          },
        }
      : {
          heading: 'Newest first',
          empty: {
            title: 'Nothing has been replaced yet',
            advice: 'When a fact replaces another with no ruling, it is listed here, where you can undo it.',
          },
        };
  return (
    <Queue paged={paged} entries={entries} {...words}>
      {(id, finish) => <Question id={id} finish={finish} />}
    </Queue>
  );
}
