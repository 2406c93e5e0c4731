// How one thread sees that another is stuck in a loop: two numbers in memory that they share.

import { TICKS, tickMs } from './limit.ts';

export type Pulse = Int32Array;

/** Goes up whenever the thread shows that it is alive. */
export const BEATS = 0;
/** How many pieces of watched work are under way. The judge is not one, and may think for as long as it needs. */
export const WATCHED = 1;

export function newPulse(): Pulse {
  return new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
}

/** Returns the function that stops listening. */
export function onPulseLost(pulse: Pulse, react: () => void): () => void {
  let last = 0;
  let silent = 0;
  const timer = setInterval(() => {
    const beats = Atomics.load(pulse, BEATS);
    silent = beats === last && Atomics.load(pulse, WATCHED) > 0 ? silent + 1 : 0;
    last = beats;
    if (silent < TICKS) return;
    silent = 0;
    react();
  }, tickMs());
  return () => clearInterval(timer);
}
