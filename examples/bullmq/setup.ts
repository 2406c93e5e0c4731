// What the scripts here share. They use BullMQ's public API and real time, and no part of queuecheck.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as BullMQ from 'bullmq';

const [url, name = 'bullmq'] = process.argv.slice(2);
if (!url) {
  console.error('Give the URL of a Redis server, and then a BullMQ package if it is not `bullmq`.');
  process.exit(2);
}

export const bullmq = (await import(name)) as typeof BullMQ;
export const options = { connection: { url }, prefix: `example-${randomUUID()}` };
export const queue = new bullmq.Queue('work', options);

/** A worker whose jobs stall within a fraction of a second, since it never renews a lock. */
export const stalling = { ...options, lockDuration: 100, stalledInterval: 100, skipLockRenewal: true };

export async function until(done: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 30_000;
  while (!(await done())) {
    if (Date.now() > deadline) throw new Error('Nothing happened for 30 seconds');
    await sleep(20);
  }
}

/** Prints what was seen, and removes the script's keys. */
export async function finish(
  seen: object,
  ...open: { close(force?: boolean): Promise<void> }[]
): Promise<void> {
  console.log(JSON.stringify(seen));
  for (const each of open) await each.close(true);
  await queue.obliterate({ force: true });
  await queue.close();
}
