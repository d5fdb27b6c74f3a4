import type { JSX } from 'preact';
import { call } from '../lib/api.ts';
import { useLoad } from '../lib/load.ts';
import { route } from '../lib/route.ts';
import { count } from '../lib/words.ts';
import { Copy } from './fields.tsx';
import { Icon } from './icon.tsx';

/** Says that the facts on a page are not all that the team has decided. */
export function Unread(): JSX.Element | null {
  const { project } = route.value.params;
  const { data } = useLoad(() => call('reading_status', { project }), project, { live: true });
  if (!data || data.sessions === 0) return null;
  const { sessions, turns, atLeast, serverReads, command } = data;
  return (
    <div class="banner unread">
      <Icon name="sessions" />
      <p>
        <b>
          {atLeast && 'Over '}
          {count(sessions, 'session')} {sessions === 1 ? 'is' : 'are'} unread
        </b>{' '}
        ({count(turns, 'turn')}), so decisions are missing here.{' '}
        {serverReads ? (
          'The server’s model is reading them.'
        ) : (
          <>
            To read them, run <code>{command}</code>
          </>
        )}
      </p>
      {!serverReads && <Copy label="Copy the command" text={() => command} />}
    </div>
  );
}
