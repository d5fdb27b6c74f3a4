import { notice } from './notices.ts';

const REPEAT_MS = 500;
const SAME_SPOT_PX = 6;

/**
 * After a click the page may put another button in the same place, such as the next item's answer. So a second click
 * on the same spot counts only once the person has had time to see what is there.
 */
export function ignoreRepeatedClicks(): void {
  let last = { x: Number.NaN, y: Number.NaN, at: 0 };
  // A slow write changes the page long after its click.
  notice.watchers.add(() => {
    last.at = performance.now();
  });
  const check = (event: MouseEvent): void => {
    // The keyboard's clicks have no count.
    if (event.detail === 0) return;
    const { clientX: x, clientY: y, target } = event;
    const isSoon = event.detail > 1 || performance.now() - last.at < REPEAT_MS;
    const isRepeat = isSoon && Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PX;
    if (isRepeat && target instanceof Element && target.closest('main button')) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { x, y, at: performance.now() };
  };
  addEventListener('click', check, { capture: true });
}
