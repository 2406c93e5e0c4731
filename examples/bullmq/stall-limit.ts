// With maxStalledCount 1, a job that always stalls should be handed out twice and then fail.
// npx jiti examples/bullmq/stall-limit.ts REDIS_URL [PACKAGE]

import { bullmq, finish, queue, stalling, until } from './setup.ts';

const ENOUGH = 5;

const job = await queue.add('stalls', {});
const worker = new bullmq.Worker('work', null, { ...stalling, maxStalledCount: 1 });
await worker.startStalledCheckTimer();

let deliveries = 0;
await until(async () => {
  if (await worker.getNextJob(`token-${deliveries}`, { block: false })) deliveries++;
  return deliveries === ENOUGH || (await job.isFailed());
});

await finish({ deliveries, failed: await job.isFailed() }, worker);
