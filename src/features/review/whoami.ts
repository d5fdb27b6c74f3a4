import { z } from 'zod';
import { meets } from '../../core/call/caller.ts';
import { defineRead } from '../../core/call/operation.ts';
import { inline } from '../../core/view/lines.ts';
import { VERSION } from '../../shared/version.ts';
import { ROLES } from '../../store/records.ts';

export const whoami = defineRead({
  title: 'Describe the caller',
  description: 'Who the caller is, what they may do, and the time zone in which the server reads dates.',
  role: 'reader',
  input: z.strictObject({}),
  output: z.object({
    user: z.string(),
    role: z.enum(ROLES),
    token: z.string().optional().describe("The token's id. Left out on an open server."),
    dataset: z.string(),
    datasets: z.array(z.string()).optional().describe('Left out if the token has them all.'),
    projects: z.array(z.string()).optional().describe('Left out if the token has them all.'),
    may: z.object({ write: z.boolean(), review: z.boolean(), administer: z.boolean(), manageServer: z.boolean() }),
    timezone: z.string(),
    version: z.string(),
  }),

  async run(_, { caller, calendar }) {
    const { user, role, token, dataset, datasets, projects } = caller;
    const may = {
      write: meets(caller, { role: 'writer' }),
      review: meets(caller, { role: 'reviewer' }),
      administer: meets(caller, { role: 'admin' }),
      manageServer: meets(caller, { role: 'admin', serverWide: true }),
    };
    const server = { timezone: calendar.zone, version: VERSION };
    return {
      data: {
        user,
        role,
        token,
        dataset,
        datasets: datasets && [...datasets],
        projects: projects && [...projects],
        may,
        ...server,
      },
      text: () => `${inline(user)}, ${role} of ${dataset}.`,
    };
  },
});
