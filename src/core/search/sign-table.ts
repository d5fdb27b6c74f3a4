/** One bit for each part of each vector: small enough to keep in memory, and enough for a shortlist. */
export class SignTable {
  private readonly slots = new Map<string, number>();
  /** By slot. A vector that was dropped leaves a gap. */
  private readonly keys: (string | undefined)[] = [];
  private readonly times: number[] = [];
  private bits = new Uint8Array(0);
  private width = 0;

  get size(): number {
    return this.keys.length;
  }

  set(key: string, at: number, vector: Int8Array): void {
    this.width ||= Math.ceil(vector.length / 8);
    const slot = this.slots.get(key) ?? this.keys.length;
    const [start, end] = [slot * this.width, (slot + 1) * this.width];
    if (end > this.bits.length) {
      const grown = new Uint8Array(end * 2);
      grown.set(this.bits);
      this.bits = grown;
    }
    for (let index = start, part = 0; index < end; index++) {
      let byte = 0;
      for (let bit = 0; bit < 8; bit++, part++) if ((vector[part] ?? 0) > 0) byte |= 1 << bit;
      this.bits[index] = byte;
    }
    this.slots.set(key, slot);
    this.keys[slot] = key;
    this.times[slot] = at;
  }

  delete(key: string): void {
    const slot = this.slots.get(key);
    if (slot === undefined) return;
    this.slots.delete(key);
    this.keys[slot] = undefined;
    this.bits.fill(0, slot * this.width, (slot + 1) * this.width);
  }

  /** The keys whose signs agree best with a vector, best first, of those stored by `upTo`. */
  nearest(vector: Float32Array, limit: number, upTo: number, among?: readonly string[]): string[] {
    const { bits, width, keys, times } = this;
    const sums = byteSums(vector, width);
    const slots = among?.flatMap((key) => this.slots.get(key) ?? []).sort((a, b) => a - b);
    let best: { slot: number; score: number }[] = [];
    let floor = Number.NEGATIVE_INFINITY;
    const trim = (): void => {
      best = best.sort((a, b) => b.score - a.score || a.slot - b.slot).slice(0, limit);
      floor = best[limit - 1]?.score ?? floor;
    };
    for (let index = 0, count = (slots ?? keys).length; index < count; index++) {
      const slot = slots ? (slots[index] as number) : index;
      let score = 0;
      for (let byte = 0, start = slot * width; byte < width; byte++) {
        score += sums[(byte << 8) | (bits[start + byte] as number)] as number;
      }
      if (score <= floor || keys[slot] === undefined || (times[slot] as number) > upTo) continue;
      if (best.push({ slot, score }) > 2 * limit) trim();
    }
    trim();
    return best.map(({ slot }) => keys[slot] as string);
  }
}

/** For each byte of signs and each of its 256 values, the sum of the parts whose bit is set. */
function byteSums(vector: Float32Array, width: number): Float32Array {
  const sums = new Float32Array(width * 256);
  for (let byte = 0; byte < width; byte++) {
    for (let value = 1; value < 256; value++) {
      const top = 31 - Math.clz32(value);
      sums[(byte << 8) | value] = (sums[(byte << 8) | (value ^ (1 << top))] as number) + (vector[byte * 8 + top] ?? 0);
    }
  }
  return sums;
}
