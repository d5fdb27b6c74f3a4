// The process in which the models run. Its arguments are the models folder and its priority.
import { constants, setPriority } from 'node:os';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';
import type { ModelName } from './catalogue.ts';
import { type Encoder, loadEncoder } from './encoder.ts';
import type { Reply, Request } from './protocol.ts';

const [folder = '', priority] = process.argv.slice(2);
const encoders = new Map<ModelName, Promise<Encoder>>();

function encoderFor(model: ModelName): Promise<Encoder> {
  let encoder = encoders.get(model);
  if (!encoder) {
    encoder = loadEncoder(folder, model);
    encoders.set(model, encoder);
    encoder.catch(() => encoders.delete(model));
  }
  return encoder;
}

async function answer({ id, model, inputs }: Request): Promise<Reply> {
  try {
    const encode = await encoderFor(model);
    const outputs: Float32Array[] = [];
    for (const input of inputs) {
      outputs.push(await encode(input));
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
