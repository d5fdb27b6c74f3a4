import type { JSX } from 'preact';

const CIRCLE = 'M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15';

const PATHS = {
  inbox: 'M3 11l2-7h10l2 7v5H3zM3 11h4l1 2h4l1-2h4',
  decisions: 'M3 5.5l1.5 1.5L7 4M3 13.5L4.5 15 7 12M10.5 5.5H17M10.5 13.5H17',
  changes: 'M3 6.5h13M13 3.5l3 3-3 3M17 13.5H4M7 10.5l-3 3 3 3',
  sessions: 'M3 4h14v10H9l-4 3v-3H3zM6.5 7.5h7M6.5 10.5h4',
  ask: 'M2.5 4h15v12h-15zM6 8l2.5 2L6 12M10.5 12.5H14',
  admin: 'M3 6h7M14 6h3M3 14h3M10 14h7M12 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4M8 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4',
  clock: `${CIRCLE}M10 6v4l2.5 2`,
  theme: 'M16.5 11.5A7 7 0 0 1 8.5 3.5a7 7 0 1 0 8 8z',
  help: `${CIRCLE}M8 8a2 2 0 1 1 3 1.7c-.7.4-1 .8-1 1.5M10 13.7v.1`,
  out: 'M8 3.5H4v13h4M8.5 10H17M14 7l3 3-3 3',
  check: 'M4 10.5l4 4 8-9',
  close: 'M5 5l10 10M15 5L5 15',
  warn: 'M10 3l7.5 13.5h-15zM10 8.5v3.5M10 14.3v.1',
  plus: 'M10 4v12M4 10h12',
  copy: 'M7 7h10v10H7zM4 13H3V3h10v1',
  back: 'M12 4l-6 6 6 6',
  next: 'M4 10h12M11.5 5.5L16 10l-4.5 4.5',
  end: 'M3 10h10M16 4.5v11',
  edit: 'M3.5 16.5l1-4 9-9 3 3-9 9zM11.5 5.5l3 3',
  undo: 'M7 4L3.5 7.5 7 11M4 7.5h8a4.5 4.5 0 0 1 0 9H8',
  search: 'M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M13 13l4 4',
  person: 'M10 3.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M4 16.5c.5-3 3-4 6-4s5.5 1 6 4',
  agent: 'M4 7h12v9H4zM10 7V3.5M7.5 11v1M12.5 11v1',
  file: 'M5 2.5h6l4 4v11H5zM11 2.5v4h4',
  up: 'M10 16V4M5.5 8.5L10 4l4.5 4.5',
  down: 'M10 4v12M5.5 11.5L10 16l4.5-4.5',
  pin: 'M7 3h6l-.5 5.5L15 12H5l2.5-3.5zM10 12v5',
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
