// BullMQ delivers at least once, so a parent that stalls runs again. That is by design.
// npx jiti examples/bullmq/parent-runs-twice.ts REDIS_URL [PACKAGE]

import { bullmq, finish, options, stalling, until } from './setup.ts';

const flows = new bullmq.FlowProducer(options);
const { job: parent } = await flows.add({
  name: 'parent',
  queueName: 'work',
  children: [{ name: 'child', queueName: 'work' }],
});

let parentRuns = 0;
const worker = new bullmq.Worker(
  'work',
  async ({ name }) => {
    // Its first run never ends, as if its process had died.
    if (name === 'parent' && ++parentRuns === 1) await new Promise(() => {});
  },
  { ...stalling, lockDuration: 1000, concurrency: 2 },
);
await until(async () => parentRuns > 1 || (await parent.isFailed()));

await finish({ parentRuns }, worker, flows);
