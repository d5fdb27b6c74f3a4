import { Decompress } from 'fzstd';
import { HithertoError, messageOf } from '../shared/errors.ts';

/** Codex compresses its older rollouts with Zstandard, which Node 20 cannot read by itself. */
export async function* decompressed(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const stream = new Decompress((chunk) => ready.push(chunk));
  const push = (chunk: Uint8Array, isLast: boolean): Uint8Array[] => {
    try {
      stream.push(chunk, isLast);
    } catch (error) {
      const cause = `it is cut off, damaged or not Zstandard (${messageOf(error)})`;
      throw new HithertoError('invalid', `${cause}. Copy it again, or save what is left with \`zstd -dc\`.`);
    }
    return ready.splice(0);
  };
  for await (const chunk of bytes) yield* push(chunk, false);
  yield* push(new Uint8Array(), true);
}
