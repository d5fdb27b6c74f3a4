import { z } from 'zod';
import { defineRead } from '../../core/call/operation.ts';
import { inline } from '../../core/view/lines.ts';
import { readViewOf } from '../../core/view/view.ts';
import { ALWAYS } from '../../timeline/intervals.ts';

const NEWEST_ROWS = 2000;

export const projects = defineRead({
  title: 'List projects',
  description: `The projects and the people of the newest ${NEWEST_ROWS} facts that the caller can see, for filters.`,
  role: 'reader',
  input: z.strictObject({}),
  output: z.object({ projects: z.array(z.string()), people: z.array(z.string()) }),

  async run(_, context) {
    const { store, viewer, knownAt } = readViewOf(context);
    const filter = { knownAt, viewer, window: ALWAYS, match: 'held' } as const;
    const rows = await store.listRows(filter, { order: 'newest', limit: NEWEST_ROWS });
    const scopes = [...rows.map(({ scope }) => scope), ...(viewer.allowed ?? [])];
    const names = [...new Set(scopes.flatMap((scope) => /^project:(.+)/s.exec(scope)?.[1] ?? []))].sort();
    const people = [...new Set(rows.flatMap(({ authors }) => authors))].sort();
    return {
      data: { projects: names, people },
      text: () => names.map((name) => inline(name)).join('\n') || 'No projects.',
    };
  },
});
