// A vector is stored as signed bytes, scaled so that its largest part is 127. Only its direction is kept.

export function encodeVector(vector: Float32Array): string {
  const largest = vector.reduce((most, part) => Math.max(most, Math.abs(part)), 0) || 1;
  const bytes = Int8Array.from(vector, (part) => Math.round((part / largest) * 127));
  return Buffer.from(bytes.buffer).toString('base64');
}

export function decodeVector(values: string): Int8Array {
  const bytes = Buffer.from(values, 'base64');
  return new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The cosine between a vector of length 1 and a stored one. */
export function similarityTo(vector: Float32Array, values: string): number {
  const stored = decodeVector(values);
  if (stored.length !== vector.length) return 0;
  let [product, squares] = [0, 0];
  for (let index = 0; index < stored.length; index++) {
    const part = stored[index] as number;
    product += part * (vector[index] as number);
    squares += part * part;
  }
  return squares === 0 ? 0 : product / Math.sqrt(squares);
}
