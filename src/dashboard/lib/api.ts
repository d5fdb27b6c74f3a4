import type { InputOf, OperationName, ResultOf } from '../../service/registry.ts';
import { Cell } from './cell.ts';
import { Refusal } from './refusals.ts';
import { route } from './route.ts';
import { save, saved } from './saved.ts';

export type { Contradiction, Fact, Message, Ruling } from '../../core/call/shapes.ts';
export type { InputOf, ResultOf };
export { Refusal };
export type Change = ResultOf<'changes'>['changes'][number];

/** Goes up after every write, and whatever is on screen is read again. */
export const revision = new Cell(0);

export function refresh(): void {
  revision.set(revision.value + 1);
}

/** For a write that is tied to a preview: if it was refused as out of date, the preview is read again. */
export function refreshIfOvertaken(error: Error): never {
  if (error instanceof Refusal && error.code === 'conflict') refresh();
  throw error;
}

/** Goes up every few seconds while the page is in view, and the lists that others add to are read again. */
export const polls = new Cell(0);

/** Set when the server stops accepting the caller. */
export const lockedOut = new Cell<Refusal | undefined>(undefined);

async function post(path: string, body: object, accept = 'application/json'): Promise<Response> {
  const response = await fetch(`api/v1/${path}`, {
    method: 'POST',
    headers: {
      accept,
      'content-type': 'application/json',
      'x-hitherto-browsing': '1',
      'x-hitherto-key': saved('key') ?? '',
    },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Refusal('unavailable', 'The server did not answer. Check that Hitherto is running, and try again.');
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const refusal = error?.message
    ? new Refusal(error.code, error.message)
    : new Refusal('internal', `The server answered with the status ${response.status}. Try again.`);
  if (refusal.code === 'unauthorized' && path !== 'sign-in') lockedOut.set(refusal);
  throw refusal;
}

function pathOf(name: OperationName): string {
  const { dataset } = route.value;
  return dataset ? `${encodeURIComponent(dataset)}/${name}` : name;
}

export async function call<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
  return (await post(pathOf(name), input)).json();
}

/** The reply as a model would read it. */
export async function callForText<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<string> {
  return (await (await post(pathOf(name), input, 'text/plain')).text()).replace(/\n$/, '');
}

export async function signIn(token: string): Promise<void> {
  const { key } = await (await post('sign-in', { token })).json();
  save('key', key);
  lockedOut.set(undefined);
  refresh();
}

export async function signOut(): Promise<void> {
  // The cookie is of no use without the key, so this may fail.
  await post('sign-out', {}).catch(() => undefined);
  save('key', undefined);
  location.reload();
}
