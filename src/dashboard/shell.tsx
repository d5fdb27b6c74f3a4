import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call, signOut } from './lib/api.ts';
import { useCell } from './lib/cell.ts';
import { useKeys } from './lib/keys.ts';
import { useLoad } from './lib/load.ts';
import { IS_DEMO, useMe } from './lib/me.ts';
import { forgetUndos, undoLast } from './lib/notices.ts';
import { go, href, route } from './lib/route.ts';
import { switchTheme } from './lib/theme.ts';
import { Icon, type IconName } from './parts/icon.tsx';
import { Page } from './parts/layout.tsx';
import { Toast } from './parts/toast.tsx';
import { Admin } from './views/admin/admin.tsx';
import { Ask } from './views/ask.tsx';
import { Changes } from './views/changes.tsx';
import { Decisions } from './views/decisions/decisions.tsx';
import { Help } from './views/help.tsx';
import { Inbox } from './views/inbox/inbox.tsx';
import { Sessions } from './views/sessions/sessions.tsx';
import { Topic } from './views/topic/topic.tsx';

const VIEWS = new Map<string, { title: string; View(): JSX.Element; icon?: IconName }>([
  ['inbox', { title: 'Inbox', View: Inbox, icon: 'inbox' }],
  ['decisions', { title: 'Decisions', View: Decisions, icon: 'decisions' }],
  ['changes', { title: 'Changes', View: Changes, icon: 'changes' }],
  ['sessions', { title: 'Sessions', View: Sessions, icon: 'sessions' }],
  ['ask', { title: 'Ask as an agent', View: Ask, icon: 'ask' }],
  ['admin', { title: 'Admin', View: Admin, icon: 'admin' }],
  ['topic', { title: 'Topic', View: Topic }],
]);

function Lost(): JSX.Element {
  return <Page title="There is no such page" about={<a href={href('inbox')}>Go to the inbox</a>} />;
}

export function Shell(): JSX.Element {
  const { view, id } = useCell(route);
  const { title = 'Not found', View = Lost } = VIEWS.get(view) ?? {};
  const [helping, setHelping] = useState(false);
  const main = useRef<HTMLElement>(null);
  // In the inbox the id only picks an item of the same page.
  const page = view === 'inbox' ? view : `${view} ${id}`;
  useKeys({
    '?': () => setHelping(true),
    '/': () => main.current?.querySelector<HTMLElement>('input[type=search]')?.focus(),
    u: undoLast,
  });
  useEffect(() => forgetUndos, []);
  useLayoutEffect(() => {
    document.title = `${title} · Hitherto`;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [page, title]);

  return (
    <div class="shell">
      <Sidebar view={view === 'topic' ? 'decisions' : view} onHelp={() => setHelping(true)} />
      <main ref={main} tabIndex={-1}>
        <View key={page} />
      </main>
      <Toast />
      {helping && <Help onClose={() => setHelping(false)} />}
    </div>
  );
}

function Sidebar({ view, onHelp }: { view: string; onHelp(): void }): JSX.Element {
  const me = useMe();
  const open = useLoad(() => call('inbox', { countOnly: true }), null, { live: true }).data;
  const datasets = useLoad(() => call('dataset_list', {})).data?.datasets.map(({ name }) => name) ?? [];
  // The default dataset is there to go to before anything is written to it.
  const names = [...new Set([me.dataset, ...(me.datasets ?? ['main']), ...datasets])].sort();
  return (
    <header class="sidebar">
      <p class="brand">Hitherto</p>
      {names.length > 1 && (
        <select
          aria-label="Dataset"
          value={me.dataset}
          onChange={({ currentTarget }) => go(href(view, undefined, {}, currentTarget.value))}
        >
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <nav aria-label="Views">
        {[...VIEWS].map(
          ([name, { title, icon }]) =>
            icon && (
              <a key={name} href={href(name)} aria-current={name === view ? 'page' : undefined}>
                <Icon name={icon} />
                <Label text={name === 'admin' && !me.may.review ? 'Connect' : title} />
                {name === 'inbox' && Boolean(open?.total) && (
                  <span class="tally">
                    {open?.total}
                    {open?.atLeast && '+'}
                  </span>
                )}
              </a>
            ),
        )}
      </nav>
      {IS_DEMO && (
        <p class="demo">
          <b>Demo.</b> This team and its sessions are invented. Nothing you do here is kept.
        </p>
      )}
      <div class="account">
        <p>
          <b>{me.user}</b>
          <span>{me.token ? me.role : 'open server'}</span>
        </p>
        <Tool icon="help" label="Keyboard shortcuts" onClick={onHelp} />
        <Tool icon="theme" label="Switch between light and dark" onClick={switchTheme} />
        {me.token && <Tool icon="out" label="Sign out" onClick={signOut} />}
      </div>
    </header>
  );
}

/** A phone has room for its first word only. */
function Label({ text }: { text: string }): JSX.Element {
  const [first = ''] = text.split(' ');
  return (
    <span>
      {first}
      <span class="rest">{text.slice(first.length)}</span>
    </span>
  );
}

function Tool({ icon, label, onClick }: { icon: IconName; label: string; onClick(): void }): JSX.Element {
  return (
    <button type="button" class="quiet" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
