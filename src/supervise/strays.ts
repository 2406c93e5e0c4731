// What a target's code can do to the thread that runs it. Only for threads that queuecheck owns: in a
// user's program or test runner, these hooks belong to that.

import { messageOf } from '../errors.ts';
import { LIMIT_VARIABLE, stepSeconds } from './limit.ts';
import { watchConnections } from './connections.ts';
import { raise } from './watch.ts';

/** The name of the error that the watchdog throws into a thread that is stuck. */
export const SPIN = 'QueuecheckSpin';

export function spinning(place = ''): string {
  return (
    `The target kept the processor for ${stepSeconds()} s without a pause${place}. ` +
    `Does it loop for ever? ${LIMIT_VARIABLE} sets the limit.`
  );
}

/** The nearest line of the stack that is neither Node's nor the supervisor's. */
function placeOf(error: unknown): string {
  const lines = error instanceof Error ? (error.stack ?? '').split('\n') : [];
  const frame = lines.find((line) => /^\s+at .*\/.*:\d+/.test(line) && !/node:|\/supervise\//.test(line));
  return frame ? ` (${frame.trim()})` : '';
}

export function catchStrays(): void {
  process.exit = (code) => {
    const error = new Error(`The target called process.exit(${code ?? ''})`);
    raise(`${error.message}${placeOf(error)}.`);
    throw error;
  };
  process.on('unhandledRejection', (reason) =>
    raise(`A promise was rejected and nothing awaited it: ${messageOf(reason)}${placeOf(reason)}.`),
  );
  process.on('uncaughtException', (error: unknown) => {
    // The loop has yet to be ended, and whatever promises settle until then are discarded with it.
    if (error instanceof Error && error.name === SPIN) setImmediate(raise, spinning(placeOf(error)));
    else raise(`An error was thrown outside any operation: ${messageOf(error)}${placeOf(error)}.`);
  });
  watchConnections();
}
