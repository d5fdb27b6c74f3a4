import type { Outline } from './markdown.ts';

const IMPORT = /(?<=^|[\s(])@((?:[^\s\\()`]|\\ ){1,500})/g;

/** The paths that a rule file pulls in with `@path`, outside code. Some may be handles or package names instead. */
export function importsIn({ parts }: Outline): string[] {
  const paths = parts
    .flatMap(({ blocks }) => blocks)
    .flatMap(({ type, lines }) => (type === 'code' ? [] : lines))
    .flatMap((text) => [...text.replace(/`[^`]*`/g, '').matchAll(IMPORT)])
    .map(([, path = '']) => path.replaceAll('\\ ', ' ').replace(/#.*|[.,;:!?*"']{1,5}$/, ''));
  return [...new Set(paths)].filter(Boolean);
}
