// Makes the command's process safe from the code under test.

import { Worker } from 'node:worker_threads';
import { stepSeconds } from './limit.ts';
import { catchStrays } from './strays.ts';
import { pulse } from './watch.ts';

export async function superviseProcess(): Promise<void> {
  stepSeconds();
  // A breakpoint looks like an endless loop.
  if (process.features.inspector && !(await import('node:inspector')).url())
    new Worker(new URL('watchdog.js', import.meta.url), { workerData: pulse, execArgv: [] }).unref();
  catchStrays();
}
