import { keyOf } from './ids.ts';

// A hook reports an action as it happens, and the transcript has it again under another id. Both word it alike, so
// the wording is what tells that they are one.

const ACTION = /^(?:(Edited|Wrote|Deleted)|Ran:) (.+)/;
const HOOK_ID = 'action:';
/** Short of where either side cuts a long command. */
const COMPARED_CHARACTERS = 160;

export interface Action {
  readonly type: 'file' | 'command';
  readonly target: string;
}

/** What a tool message says was done, if it changed a file or ran a command. */
export function actionIn(text: string): Action | undefined {
  const [, verb, target] = ACTION.exec(text) ?? [];
  return target ? { type: verb ? 'file' : 'command', target: target.replace(/ …$/, '').trim() } : undefined;
}

/** The id under which a hook sends an action, so that a session stores it once however often it is repeated. */
export function actionId({ type, target }: Action, failed = false): string {
  const compared = type === 'file' ? target.replaceAll('\\', '/') : target.slice(0, COMPARED_CHARACTERS);
  return HOOK_ID + keyOf([type, compared, failed]);
}

export function isFromHook(id: string | undefined): boolean {
  return id?.startsWith(HOOK_ID) ?? false;
}
