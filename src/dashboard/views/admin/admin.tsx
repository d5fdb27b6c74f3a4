import type { JSX } from 'preact';
import { type Me, useMe } from '../../lib/me.ts';
import { href, route } from '../../lib/route.ts';
import { Page, Tabs } from '../../parts/layout.tsx';
import { Empty } from '../../parts/states.tsx';
import { Aliases } from './aliases.tsx';
import { Audit } from './audit.tsx';
import { Connect } from './connect.tsx';
import { Curation } from './curation.tsx';
import { Datasets } from './datasets.tsx';
import { Erase } from './erase.tsx';
import { Jobs } from './jobs.tsx';
import { Notifications } from './notifications.tsx';
import { Reading } from './reading.tsx';
import { Tokens } from './tokens.tsx';

const SECTIONS: readonly { name: string; label: string; needs?: keyof Me['may']; Section(): JSX.Element }[] = [
  { name: 'connect', label: 'Connect', Section: Connect },
  { name: 'tokens', label: 'Tokens', needs: 'manageServer', Section: Tokens },
  { name: 'datasets', label: 'Datasets', needs: 'manageServer', Section: Datasets },
  { name: 'notifications', label: 'Notifications', needs: 'manageServer', Section: Notifications },
  { name: 'reading', label: 'Reading and retention', needs: 'administer', Section: Reading },
  { name: 'jobs', label: 'Jobs', needs: 'administer', Section: Jobs },
  { name: 'aliases', label: 'Aliases', needs: 'review', Section: Aliases },
  { name: 'curation', label: 'Curation', needs: 'review', Section: Curation },
  { name: 'audit', label: 'Audit log', needs: 'administer', Section: Audit },
  { name: 'erase', label: 'Erase', needs: 'administer', Section: Erase },
];

export function Admin(): JSX.Element {
  const { may, dataset, version, timezone } = useMe();
  const { id = 'connect' } = route.value;
  const allowed = SECTIONS.filter(({ needs }) => !needs || may[needs]);
  const Section = allowed.find(({ name }) => name === id)?.Section;
  const tabs = allowed.map(({ name, label }) => ({ label, href: href('admin', name), current: name === id }));
  return (
    <Page
      title={may.review ? 'Admin' : 'Connect'}
      about={`Dataset ${dataset} · Hitherto ${version} · dates are in ${timezone}`}
    >
      {tabs.length > 1 && <Tabs label="Admin" tabs={tabs} />}
      {Section ? (
        <Section />
      ) : (
        <Empty icon="admin" title="Your token has no such section">
          Ask an admin, or <a href={href('admin')}>see how to connect an agent</a>.
        </Empty>
      )}
    </Page>
  );
}
