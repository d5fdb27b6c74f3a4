import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { EMBEDDER } from './catalogue.ts';
import { GRAPH_FILE, TOKENIZER_FILE } from './folder.ts';

// The runtime is no dependency of the package, so the slice of it that is used is declared here.
interface Tensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

interface Session {
  readonly inputNames: readonly string[];
  run(feeds: Record<string, Tensor>): Promise<Record<string, Tensor>>;
}

interface Tokenizer {
  encode(text: string, options: { add_special_tokens: false }): { ids: number[] };
  token_to_id(token: string): number;
}

interface Runtime {
  readonly InferenceSession: { create(file: string, options: object): Promise<Session> };
  readonly Tensor: new (type: 'int64', data: BigInt64Array, dims: number[]) => Tensor;
}

const SESSION_OPTIONS = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 3 };

/** Gives the sum of a text's token vectors. */
export type Encoder = (text: string) => Promise<Float32Array>;

/**
 * Texts run one at a time. The model picks its 8-bit scale from all that it is given at once, so in a batch
 * a text's result would depend on its neighbours.
 */
export async function loadEncoder(folder: string): Promise<Encoder> {
  const require = createRequire(join(folder, 'runtime', 'package.json'));
  const runtime: Runtime = require('onnxruntime-node');
  const definition = JSON.parse(await readFile(join(folder, 'embedder', TOKENIZER_FILE), 'utf8'));
  // With no added tokens, a "[SEP]" in somebody's text stays text.
  const tokenizer: Tokenizer = new (require('@huggingface/tokenizers').Tokenizer)(
    { ...definition, added_tokens: [] },
    {},
  );
  const [start, end] = [tokenizer.token_to_id('[CLS]'), tokenizer.token_to_id('[SEP]')];
  const session = await runtime.InferenceSession.create(join(folder, 'embedder', GRAPH_FILE), SESSION_OPTIONS);

  return async (text) => {
    const words = tokenizer.encode(text, { add_special_tokens: false }).ids;
    const ids = [start, ...words.slice(0, EMBEDDER.maxTokens - 2), end];
    const columns: Record<string, number[]> = {
      input_ids: ids,
      token_type_ids: ids.map(() => 0),
      attention_mask: ids.map(() => 1),
    };
    const feeds = session.inputNames.map((name) => [
      name,
      new runtime.Tensor('int64', BigInt64Array.from(columns[name] ?? [], BigInt), [1, ids.length]),
    ]);
    const [output] = Object.values(await session.run(Object.fromEntries(feeds)));
    return sumOfRows(output as Tensor);
  };
}

function sumOfRows({ data, dims }: Tensor): Float32Array {
  const sum = new Float32Array(dims.at(-1) ?? 0);
  for (let row = 0; row < data.length; row += sum.length) {
    for (let column = 0; column < sum.length; column++) {
      sum[column] = (sum[column] as number) + (data[row + column] as number);
    }
  }
  return sum;
}
