// Counts distinct texts in bounded memory, by keeping only the smallest of their hashes.

import { hash } from 'node:crypto';

const BYTES = 6;
const RANGE = 2 ** (8 * BYTES);
const KEPT = 16_384;

export function fingerprint(text: string): number {
  return hash('sha1', text, 'buffer').readUIntBE(0, BYTES);
}

export class Distinct {
  /** In ascending order. */
  readonly #smallest: number[] = [];

  add(print: number): void {
    const smallest = this.#smallest;
    let low = 0;
    for (let high = smallest.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((smallest[middle] ?? 0) < print) low = middle + 1;
      else high = middle;
    }
    if (low === KEPT || smallest[low] === print) return;
    smallest.splice(low, 0, print);
    if (smallest.length > KEPT) smallest.pop();
  }

  /** Once hashes are being dropped, how densely the kept ones lie tells how many there were. */
  get size(): number {
    const last = this.#smallest[KEPT - 1];
    return last === undefined ? this.#smallest.length : Math.max(KEPT, Math.round((KEPT * RANGE) / last));
  }

  toString(): string {
    const bytes = Buffer.alloc(this.#smallest.length * BYTES);
    for (const [index, print] of this.#smallest.entries()) bytes.writeUIntBE(print, index * BYTES, BYTES);
    return bytes.toString('base64');
  }

  /** Takes in another counter, from its `toString()`. */
  absorb(text: string): void {
    const bytes = Buffer.from(text, 'base64');
    for (let at = 0; at + BYTES <= bytes.length; at += BYTES) this.add(bytes.readUIntBE(at, BYTES));
  }
}
