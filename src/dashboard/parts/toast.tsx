import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { useCell } from '../lib/cell.ts';
import { notice, undoLast } from '../lib/notices.ts';
import { Icon } from './icon.tsx';

const SHOWN_MS = 8000;

/** A failure stays until it is dismissed. */
export function Toast(): JSX.Element {
  const shown = useCell(notice);
  useEffect(() => {
    if (!shown || shown.failed) return;
    const timer = setTimeout(() => notice.set(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={shown.failed ? 'toast failed' : 'toast'}>
          <Icon name={shown.failed ? 'warn' : 'check'} />
          <p>{shown.text}</p>
          {shown.undoable && (
            <button type="button" onClick={undoLast}>
              Undo <kbd>u</kbd>
            </button>
          )}
          <button type="button" class="quiet" aria-label="Dismiss" onClick={() => notice.set(undefined)}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
