// A thread that frees the main one from an endless loop, so that it can still report and clean up.
// Only the inspector can reach a thread that never pauses. This session is internal, and opens no port.

import { Session } from 'node:inspector';
import { workerData } from 'node:worker_threads';
import { onPulseLost, type Pulse } from './pulse.ts';
import { SPIN } from './strays.ts';

// What Node does with an uncaught error: it tells the listeners, and forgets the callback that was running.
const REPORT = `process._fatalException(Object.assign(new Error(), { name: '${SPIN}' })), 0`;

onPulseLost(workerData as Pulse, () => {
  const session = new Session();
  session.connectToMainThread();
  session.post('Runtime.evaluate', { expression: REPORT }, () =>
    session.post('Runtime.terminateExecution', () => session.disconnect()),
  );
});
