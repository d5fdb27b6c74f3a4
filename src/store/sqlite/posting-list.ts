/** A list that holds one in this many numbers also keeps a bit for each, which takes at most twice its own room. */
const DENSE_FROM = 64;
const SPARE_BYTES = 256;

/** The arrival numbers of the records that hold one term, in order. */
export class PostingList {
  /** Only the first `length` count. */
  private seqs: Int32Array = new Int32Array(0);
  length = 0;
  /** No record up to this number is missing. */
  readUpTo = 0;
  private bits: Uint8Array | undefined;

  append(later: readonly number[]): void {
    const length = this.length + later.length;
    if (length > this.seqs.length) {
      const grown = new Int32Array(length + (length >> 3) + 2);
      grown.set(this.seqs);
      this.seqs = grown;
    }
    this.seqs.set(later, this.length);
    this.length = length;
    for (let index = 0; this.bits && index < later.length; index++) this.mark(later[index] as number);
  }

  /** False if it is there already, or lies past `readUpTo` and so will be read in its turn. */
  insert(seq: number): boolean {
    if (seq > this.readUpTo || this.has(seq)) return false;
    const place = this.placeOf(seq) + 1;
    this.append([seq]);
    this.seqs.copyWithin(place + 1, place, this.length - 1)[place] = seq;
    return true;
  }

  has(seq: number): boolean {
    if (!this.bits && this.isDense) {
      this.bits = new Uint8Array((this.last >> 3) + SPARE_BYTES);
      for (let place = 0; place < this.length; place++) this.mark(this.seqs[place] as number);
    }
    if (this.bits) return ((this.bits[seq >> 3] ?? 0) & (1 << (seq & 7))) !== 0;
    return seq > 0 && this.seqAt(this.placeOf(seq)) === seq;
  }

  /** 0 before the first place. */
  seqAt(place: number): number {
    return place < 0 ? 0 : (this.seqs[place] as number);
  }

  /** Whether `has` takes one step. */
  get isDense(): boolean {
    return this.length > SPARE_BYTES && this.length * DENSE_FROM > this.last;
  }

  private get last(): number {
    return this.seqAt(this.length - 1);
  }

  /** Bits that are outgrown are dropped, to be made again if the list is still dense. */
  private mark(seq: number): void {
    const { bits } = this;
    if (bits && seq >> 3 < bits.length) bits[seq >> 3] = (bits[seq >> 3] as number) | (1 << (seq & 7));
    else this.bits = undefined;
  }

  /** The place of the last number that is at most `seq`, or -1. It is quickest when that lies just before `end`. */
  placeOf(seq: number, end: number = this.length - 1): number {
    const { seqs } = this;
    let low = end;
    let high = end;
    for (let step = 1; low >= 0 && (seqs[low] as number) > seq; step *= 4) {
      high = low - 1;
      low -= step;
    }
    low = Math.max(low, -1);
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((seqs[middle] as number) <= seq) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
