import { maskSecrets } from '../language/secrets/mask.ts';
import { actionId, actionIn } from '../shared/actions.ts';
import { toolCallOf } from '../sources/turns/tools.ts';
import type { HookCall } from './capture.ts';
import { spoolMessages } from './messages.ts';
import type { ToolUse } from './payload.ts';
import { branchAt, fileAt } from './project.ts';

const FAILURE_CHARACTERS = 300;
/** Masking has to see a secret whole, so it reads much more than is kept. */
const MASKED_CHARACTERS = 100_000;

/** Commands that only look around. */
const LOOKING =
  /^(?:ls|cat|head|tail|less|pwd|cd|echo|grep|rg|find|fd|wc|which|tree|stat|file|nl|sort|sleep|true|sed -n|git (?:status|diff|log|show|blame|grep|ls-files|rev-parse))(?: |$)/;

/** Spools a line for a command, or for each file that was changed. */
export function captureActions({ event, project, branch, spool }: HookCall, { name, input, failure }: ToolUse): void {
  const { sessionId, cwd, at } = event;
  for (const worded of toolCallOf(name, input, cwd)) {
    let [text, home] = [maskSecrets(worded.text).text, { project, branch }];
    const action = actionIn(text);
    if (!action) continue;
    if (action.type === 'file') {
      const file = failure ? undefined : fileAt(action.target, cwd);
      if (!file) continue;
      text = `${text.split(' ', 1)[0]} ${file.path}`;
      if (file.root) home = { project: file.project, branch: branchAt(file.root) };
    } else if (failure) text += `\nFailed: ${summaryOf(failure)}`;
    else if (onlyLooks(action.target)) continue;
    const id = actionId(action, failure !== undefined);
    spoolMessages(spool, { sessionId, ...home }, [{ id, role: 'tool', text, at }]);
  }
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
