import type { JSX } from 'preact';
import { refreshIfOvertaken } from '../../lib/api.ts';
import { useKeys } from '../../lib/keys.ts';
import { useAction, useLoad } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { failed } from '../../lib/notices.ts';
import { Consequences, NO_CONSEQUENCES, type Preview } from '../../parts/consequences.tsx';

interface Props {
  /** It is previewed. `seen` is the version of what the reviewer was shown. */
  readonly yes: { readonly label: string; preview(): Promise<Preview>; run(seen: string): Promise<unknown> };
  readonly no: { readonly label: string; run(): Promise<unknown> };
}

/** Two answers, each given with one key. */
export function YesOrNo({ yes, no }: Props): JSX.Element {
  const { may } = useMe();
  const { run } = useAction();
  const preview = useLoad(async () => (may.review ? yes.preview() : undefined));
  // A quick reviewer may answer before the preview is there. The server then takes it only if nothing else changes.
  const seen = preview.data?.version ?? NO_CONSEQUENCES;
  const give = (answer: Props['yes' | 'no']) => (): void =>
    run(() => answer.run(seen).catch(refreshIfOvertaken).catch(failed));
  useKeys(may.review ? { y: give(yes), x: give(no) } : {});
  if (!may.review) return <p class="about">Answering needs the role reviewer.</p>;
  return (
    <>
      <Consequences title={`If you choose “${yes.label}”`} preview={preview.data} />
      {preview.error && <p class="about">{preview.error.message}</p>}
      <div class="actions answers" aria-busy={preview.loading}>
        <button type="button" class="primary" onClick={give(yes)}>
          {yes.label} <kbd>y</kbd>
        </button>
        <button type="button" onClick={give(no)}>
          {no.label} <kbd>x</kbd>
        </button>
      </div>
    </>
  );
}

/** For a link to an item that has left its list. */
export function Gone({ link }: { link: string }): JSX.Element {
  return (
    <p class="about">
      This is not waiting any more. Somebody may have answered it. <a href={link}>See where it stands</a>.
    </p>
  );
}
