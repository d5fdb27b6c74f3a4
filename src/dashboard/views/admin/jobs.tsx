import type { ComponentChildren, JSX } from 'preact';
import { call, type ResultOf } from '../../lib/api.ts';
import { moment } from '../../lib/dates.ts';
import { useLoad } from '../../lib/load.ts';
import { done } from '../../lib/notices.ts';
import { count } from '../../lib/words.ts';
import { Badge } from '../../parts/fact.tsx';
import { Act } from '../../parts/fields.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Card } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';

type Status = ResultOf<'jobs'>;

const WORK: Record<Status['waiting'][number]['type'], string> = {
  embed: 'Indexing by meaning',
  extract: 'Weighing doubtful statements',
  compare: 'Comparing new facts',
  'llm-extract': 'Reading sessions with the language model',
  'llm-judge': 'Judging clashes with the language model',
};

const TONES = { On: 'good', Off: undefined, Running: 'accent', Waiting: undefined, Failed: 'bad' } as const;

export function Jobs(): JSX.Element {
  const loaded = useLoad(() => call('jobs', {}), null, { live: true });
  return (
    <Await loaded={loaded}>
      {(status) => (
        <div class="stack">
          <Models status={status} />
          <Backlog status={status} />
        </div>
      )}
    </Await>
  );
}

function Line(props: { title: string; state: keyof typeof TONES; children: ComponentChildren }): JSX.Element {
  return (
    <li class="item">
      <div class="item-body">
        <p class="item-title">{props.title}</p>
        <p class="meta">{props.children}</p>
      </div>
      <Badge tone={TONES[props.state]}>{props.state}</Badge>
    </li>
  );
}

function Models({ status: { local, llm } }: { status: Status }): JSX.Element {
  return (
    <Card title="Models" about="Both kinds are optional.">
      {llm?.pausedUntil && (
        <div class="banner past">
          <Icon name="warn" />
          <p>
            Paused until {moment(llm.pausedUntil)}. {llm.problem}
          </p>
        </div>
      )}
      <ul class="items">
        {local ? (
          <Line title="Local models" state="On">
            <span>{local.embedder}</span>
          </Line>
        ) : (
          <Line title="Local models" state="Off">
            Run <code>hitherto models install</code> and restart the server.
          </Line>
        )}
        {llm ? (
          <Line title="Language model" state="On">
            <span>{llm.model}</span>
            <span>{count(llm.callsToday, 'call')} today</span>
            <span>
              {llm.tokensToday.toLocaleString('en')} of {count(llm.dailyTokens, 'token')}
            </span>
          </Line>
        ) : (
          <Line title="Language model" state="Off">
            Start the server with <code>--llm-model</code>.
          </Line>
        )}
      </ul>
    </Card>
  );
}

function Backlog({ status: { waiting, failed, failures, atLeast } }: { status: Status }): JSX.Element {
  const retry = async (): Promise<void> => {
    const { jobs } = await call('jobs_retry', {});
    done(jobs === 0 ? 'They are all due already.' : `Due now: ${count(jobs, 'more job')}.`);
  };
  const idle = waiting.length + failed === 0;
  return (
    <Card
      title="Jobs"
      about={failed > 0 && `${atLeast ? 'At least ' : ''}${count(failed, 'job')} failed. The messages are kept.`}
      actions={!idle && <Act run={retry}>Run them now</Act>}
    >
      {idle && <p class="card-note">Nothing is waiting, and nothing has failed.</p>}
      <ul class="items">
        {waiting.map(({ type, jobs, running, next, served, problem }) => (
          <Line key={type} title={WORK[type]} state={running > 0 ? 'Running' : 'Waiting'}>
            <span>{count(jobs, 'job')}</span>
            {running === 0 && <span>{served ? `due ${moment(next)}` : 'this server has no model for that'}</span>}
            {problem && <span>Last try: {problem}</span>}
          </Line>
        ))}
        {failures.map(({ type, at, problem }, index) => (
          <Line key={index} title={WORK[type]} state="Failed">
            <span>{moment(at)}</span>
            <span>{problem}</span>
          </Line>
        ))}
      </ul>
    </Card>
  );
}
