import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { call, lockedOut } from './lib/api.ts';
import { useCell } from './lib/cell.ts';
import { setZone } from './lib/dates.ts';
import { useLoad } from './lib/load.ts';
import { MeContext } from './lib/me.ts';
import { href, replace, route } from './lib/route.ts';
import { Failure } from './parts/states.tsx';
import { Shell } from './shell.tsx';
import { SignIn } from './views/sign-in.tsx';

export function App(): JSX.Element | null {
  const { dataset } = useCell(route);
  const refusal = useCell(lockedOut);
  const { data: me, error } = useLoad(() => call('whoami', {}), dataset);
  useLayoutEffect(() => {
    if (me && !dataset) replace(href('inbox', undefined, {}, me.dataset));
  }, [me, dataset]);

  if (refusal) return <SignIn refusal={refusal} />;
  if (error && !me) {
    return (
      <main class="gate">
        <div class="card">
          <h1>Hitherto cannot open this</h1>
          <Failure error={error} retry />
          {dataset && <a href="./">Go to your own dataset</a>}
        </div>
      </main>
    );
  }
  if (me?.dataset !== dataset) return null;
  setZone(me.timezone);
  return (
    <MeContext.Provider value={me}>
      <Shell key={`${dataset} ${me.token}`} />
    </MeContext.Provider>
  );
}
