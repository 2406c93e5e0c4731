// Runs a target's code under a time limit, and ends the wait for it when trouble comes from the side.

import { Inconclusive } from '../errors.ts';
import { LIMIT_VARIABLE, stepSeconds, TICKS, tickMs } from './limit.ts';
import { BEATS, newPulse, WATCHED } from './pulse.ts';

/** This thread's. */
export const pulse = newPulse();

const waiting = new Set<(error: Error) => void>();
let trouble: Inconclusive | undefined;

/** After this nothing in this thread can be trusted, so all watched work fails, now and later. */
export function raise(cause: string): void {
  trouble ??= new Inconclusive(cause);
  for (const fail of waiting) fail(trouble);
}

export function throwTrouble(): void {
  if (trouble) throw trouble;
}

function overdue(what: string): string {
  return `${what} within ${stepSeconds()} s. The target hangs, or waits for real time. ${LIMIT_VARIABLE} sets the limit.`;
}

/** Starts the limit anew, or stops work that was given up. `lack` says what will have gone wrong if it runs out: "w1 did not answer". */
export type Awaiting = (lack: string) => void;

export async function watched<Result>(
  firstLack: string,
  work: (awaiting: Awaiting) => Promise<Result>,
): Promise<Result> {
  throwTrouble();
  let lack = firstLack;
  let silent = 0;
  let over = false;
  let fail!: (error: Error) => void;
  const failed = new Promise<never>((_, reject) => (fail = reject));
  const timer = setInterval(() => {
    Atomics.add(pulse, BEATS, 1);
    // A tick more than the gate gives a server, so that a silent server is not called a hanging target.
    if (++silent > TICKS + 1) fail(new Inconclusive(overdue(lack)));
  }, tickMs());
  const awaiting: Awaiting = (next) => {
    if (over) throw new Inconclusive('The wait for this work has ended.');
    Atomics.add(pulse, BEATS, 1);
    lack = next;
    silent = 0;
  };
  waiting.add(fail);
  Atomics.add(pulse, WATCHED, 1);
  awaiting(firstLack);
  try {
    // The work starts only after this race is set up, because a loop in it is ended by unwinding its stack.
    return await Promise.race([failed, Promise.resolve(awaiting).then(work)]);
  } finally {
    over = true;
    Atomics.sub(pulse, WATCHED, 1);
    waiting.delete(fail);
    clearInterval(timer);
  }
}
