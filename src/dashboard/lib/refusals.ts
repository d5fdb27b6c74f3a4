import type { ErrorCode } from '../../shared/errors.ts';
import { withPlainTimes } from './dates.ts';

// The server's messages are for callers of tools. They name arguments, ids and other tools, and give times in UTC.

/** Advice that only a caller of tools can follow, and what a person is told instead. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/,? or use how "wrong"/, ', or say that it was never true'],
  [/ Keep that side with "right"\./, ' Choose that side as right instead.'],
  [/, or give the answer with "none"/, ', or choose “None is right”'],
  [
    / If it lost a contradiction, explain shows which, and resolve undoes it\./,
    ' If it lost a contradiction, open that to undo the win.',
  ],
  [/ (?:[a-z_]+ )?[a-z_]+ (?:shows|lists) (?:them|ids)\./g, ''],
  [
    / Give the first moment at which it no longer holds, and validFrom if it began earlier\./,
    ' Give a later end or an earlier start.',
  ],
];

const ARGUMENT = /^([a-z]\w*)(?:\[\d+\])?: /;

export class Refusal extends Error {
  readonly code: ErrorCode;
  /** The argument that it is about, by which a form finds its field. */
  readonly argument: string | undefined;

  constructor(code: ErrorCode, message: string) {
    super(forPeople(code, message));
    this.code = code;
    this.argument = ARGUMENT.exec(message)?.[1];
  }
}

function forPeople(code: ErrorCode, message: string): string {
  let text = message.replace(ARGUMENT, '');
  const missing = code === 'not_found' && /^there is no ([^"]*?) ?".*?"/i.exec(text)?.[1];
  if (missing) return `There is no such ${missing} that you can see. It may have been erased or dealt with.`;
  for (const [forTools, instead] of ADVICE) text = text.replace(forTools, instead);
  text = withPlainTimes(text)
    .replace(/\bf_\w{12} \((".*?")\)/g, '$1')
    .replace(/, as f_\w{12}\b/g, '')
    .replace(/\bf_\w{12}\b/g, 'this fact');
  // A message about a person opens with their name, which stays as they spell it.
  return ARGUMENT.test(message) || text.startsWith('this fact') ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}
