import type { Feature } from '../../core/call/feature.ts';
import { correct } from './correct.ts';
import { inbox } from './inbox.ts';
import { projects } from './projects.ts';
import { question } from './question.ts';
import { session } from './session.ts';
import { sessions } from './sessions.ts';
import { settle } from './settle.ts';
import { topic } from './topic.ts';
import { unsettle, withdraw } from './undo.ts';
import { unsure, vet } from './unsure.ts';
import { whoami } from './whoami.ts';

/** What the dashboard needs beyond the tools. They are for people, so MCP does not list them. */
export const feature = {
  operations: {
    whoami,
    projects,
    inbox,
    question,
    settle,
    unsettle,
    correct,
    withdraw,
    unsure,
    vet,
    topic,
    sessions,
    session,
  },
} satisfies Feature;
