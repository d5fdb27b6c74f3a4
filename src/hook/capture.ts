import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { maskSecrets } from '../language/secrets/mask.ts';
import { actionId, actionIn } from '../shared/actions.ts';
import { promptOf, replyOf } from '../sources/turns/prompts.ts';
import { toolCallOf } from '../sources/turns/tools.ts';
import type { Errand } from './context.ts';
import { spoolMessages } from './messages.ts';
import { noteUnread } from './notes.ts';
import type { ToolUse } from './payload.ts';
import { repositoryAt } from './project.ts';
import type { Spool } from './spool.ts';

const FAILURE_CHARACTERS = 300;
/** Masking has to see a secret whole, so it reads much more than is kept. */
const MASKED_CHARACTERS = 100_000;

/** Commands that only look around. */
const LOOKING =
  /^(?:ls|cat|head|tail|less|pwd|cd|echo|grep|rg|find|fd|wc|which|tree|stat|file|nl|sort|sleep|true|sed -n|git (?:status|diff|log|show|blame|grep|ls-files|rev-parse))(?: |$)/;

/** Spools what the event itself carries, and notes which transcript to read. */
export function capture(errand: Errand, spool: Spool): void {
  const { event, project } = errand;
  const { moment, sessionId, at, text = '' } = event;
  if (event.tool) captureActions(errand, event.tool, spool);
  else if (event.transcript) {
    if (moment === 'answer' || moment === 'lull') noteUnread(spool, event, project, 0);
  } else if (moment === 'prompt' || moment === 'answer') {
    // With no transcript, nothing can be imported later, so these cannot come twice.
    const said = moment === 'prompt' ? promptOf([text]) : replyOf([text]);
    spoolMessages(
      spool,
      { sessionId, project },
      said.map((message) => ({ ...message, at })),
    );
  }
}

function captureActions({ event, project }: Errand, { name, input, failure }: ToolUse, spool: Spool): void {
  const { sessionId, cwd, at } = event;
  for (const worded of toolCallOf(name, input, cwd)) {
    let [text, home] = [maskSecrets(worded.text).text, project];
    const action = actionIn(text);
    if (!action) continue;
    if (action.type === 'file') {
      const file = failure ? undefined : placed(action.target, cwd);
      if (!file) continue;
      [text, home] = [`${text.split(' ', 1)[0]} ${file.path}`, file.project ?? project];
    } else if (failure) text += `\nFailed: ${summaryOf(failure)}`;
    else if (onlyLooks(action.target)) continue;
    const id = actionId(action, failure !== undefined);
    spoolMessages(spool, { sessionId, project: home }, [{ id, role: 'tool', text, at }]);
  }
}

/** A path as every clone spells it. Undefined for a scratch file outside the work, or one that is opted out. */
function placed(target: string, cwd: string): { path: string; project?: string } | undefined {
  const file = resolve(cwd, target);
  const { root, project, optedOut } = repositoryAt(dirname(file));
  const path = relative(root ?? cwd, file);
  if (optedOut || path.startsWith(`..${sep}`) || isAbsolute(path)) return undefined;
  return { path: path.replaceAll(sep, '/'), project: root && project };
}

function onlyLooks(command: string): boolean {
  const unquoted = command.replace(/'[^']*'|"[^"]*"|\d?>(?:&\d| ?\/dev\/null)/g, '');
  return !/>|-delete|-exec/.test(unquoted) && unquoted.split(/[;&|]+/).every((part) => LOOKING.test(part.trim()));
}

/** The first line has the exit code, and the cause is usually in the last ones. */
function summaryOf(failure: string): string {
  const [first = '', ...rest] = maskSecrets(failure.slice(0, MASKED_CHARACTERS)).text.trim().split('\n');
  const detail = rest
    .join(' ')
    .replace(/\p{Cc}\[[\d;]*m/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
  const ending = detail.length > FAILURE_CHARACTERS ? `…${detail.slice(-FAILURE_CHARACTERS)}` : detail;
  return [first.slice(0, FAILURE_CHARACTERS), ending].filter(Boolean).join(': ').toWellFormed();
}
