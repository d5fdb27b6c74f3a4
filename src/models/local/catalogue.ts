/** The folders inside the models folder. */
export const PARTS = ['runtime', 'embedder'] as const;

export type Part = (typeof PARTS)[number];

/** Earlier releases installed these too. They did not improve answers, and nothing loads them. */
export const RETIRED_MODELS: readonly string[] = ['reranker', 'entailment'];

export const EMBEDDER = {
  repository: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  /** The SHA-256 of each file to fetch. */
  files: {
    'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
    'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  },
  /** Longer texts are cut. */
  maxTokens: 256,
} as const;

export const RUNTIME_PACKAGES = { 'onnxruntime-node': '1.30.0', '@huggingface/tokenizers': '0.2.0' } as const;

/** What an installed part must say of itself to be used. A release that pins something else installs it anew. */
export function versionOf(part: Part): string {
  if (part === 'embedder') return `${EMBEDDER.repository}@${EMBEDDER.revision.slice(0, 7)}/int8`;
  return Object.entries(RUNTIME_PACKAGES)
    .map(([name, version]) => `${name}@${version}`)
    .join(', ');
}
