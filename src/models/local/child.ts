// The process in which the embedder runs. Its arguments are the models folder and its priority.
import { constants, setPriority } from 'node:os';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';
import { type Encoder, loadEncoder } from './encoder.ts';
import type { Reply, Request } from './runner.ts';

const [folder = '', priority] = process.argv.slice(2);
let encoder: Promise<Encoder> | undefined;

/** A load that failed is tried again, since the files may have been repaired. */
function loaded(): Promise<Encoder> {
  encoder ??= loadEncoder(folder).catch((error) => {
    encoder = undefined;
    throw error;
  });
  return encoder;
}

async function answer({ id, texts }: Request): Promise<Reply> {
  try {
    const encode = await loaded();
    const outputs: Float32Array[] = [];
    for (const text of texts) {
      outputs.push(await encode(text));
      // Requests take turns, so a query does not wait for a long list.
      await yieldTurn();
    }
    return { id, outputs };
  } catch (error) {
    return { id, error: messageOf(error).split('\n')[0] ?? '' };
  }
}

if (priority === 'background') {
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It is lower already.
  }
}
// Ctrl-C reaches the whole process group, and the parent may have work to finish first.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());
process.on('message', async (request: Request) => process.send?.(await answer(request), () => {}));
