import type { Context, Runtime } from '../../core/call/operation.ts';
import type { Writer } from '../../store/store.ts';

/** Makes a write for real and rolls it back, so that a preview cannot differ from the thing itself. */
export async function rehearse<T>({ write }: Runtime, work: (context: Context<Writer>) => Promise<T>): Promise<T> {
  const rollback = new Error('A rehearsal is never committed.');
  let outcome: T | undefined;
  try {
    await write(async (context) => {
      outcome = await work(context);
      throw rollback;
    });
  } catch (error) {
    if (error !== rollback) throw error;
  }
  return outcome as T;
}
