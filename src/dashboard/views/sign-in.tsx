import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { lockedOut, type Refusal, refresh, signIn } from '../lib/api.ts';
import { replace, route } from '../lib/route.ts';
import { save, saved } from '../lib/saved.ts';
import { Field, Form } from '../parts/fields.tsx';
import { Failure } from '../parts/states.tsx';

export function SignIn({ refusal }: { refusal: Refusal }): JSX.Element {
  const wasTurnedAway = saved('key') !== undefined && /^This (token|sign-in)/.test(refusal.message);
  const provider = useProvider();
  useLayoutEffect(finishProviderSignIn, []);
  return (
    <main class="gate">
      <div class="card">
        <p class="brand">Hitherto</p>
        <h1>Sign in to your team’s memory</h1>
        {wasTurnedAway && <Failure error={refusal} />}
        {provider && (
          <button
            type="button"
            class="primary"
            onClick={() => location.assign(`oauth/sign-in?${new URLSearchParams({ next: location.hash })}`)}
          >
            Continue with {provider}
          </button>
        )}
        <Form submit="Sign in" onSubmit={({ token = '' }) => signIn(token)}>
          <Field label="Token" wide>
            <input
              name="token"
              type="password"
              autocomplete="current-password"
              placeholder="hth_…"
              required
              autofocus
            />
          </Field>
        </Form>
        <p class="about">
          No token? An admin can make you one in the dashboard, or with <code>hitherto token create</code>.
        </p>
      </div>
    </main>
  );
}

/** The host of the team's OpenID provider, if the server has one. */
function useProvider(): string | undefined {
  const [provider, setProvider] = useState<string>();
  useEffect(() => {
    fetch('api/v1/sign-in')
      .then((response) => response.json())
      // Without an answer, the form for a token is still there.
      .then(
        (answer) => setProvider(answer.provider),
        () => undefined,
      );
  }, []);
  return provider;
}

/** After the provider, the server sets the cookie and sends the browser here with the key that goes with it. */
function finishProviderSignIn(): void {
  const { signedIn, next } = route.value.params;
  if (!signedIn) return;
  save('key', signedIn);
  replace(next?.startsWith('#') ? next : '#/');
  lockedOut.set(undefined);
  refresh();
}
