// With failParentOnFailure, the parent of a failed child should fail without being handed out.
// npx jiti examples/bullmq/failed-child.ts REDIS_URL [PACKAGE]

import { bullmq, finish, options } from './setup.ts';

const flows = new bullmq.FlowProducer(options);
const { job: parent } = await flows.add({
  name: 'parent',
  queueName: 'work',
  children: [{ name: 'child', queueName: 'work', opts: { failParentOnFailure: true } }],
});

const worker = new bullmq.Worker('work', null, options);
const child = await worker.getNextJob('first', { block: false });
await child?.moveToFailed(new Error('the child failed'), 'first', false);
const next = await worker.getNextJob('second', { block: false });

await finish({ handedOut: next?.name ?? null, parent: await parent.getState() }, worker, flows);
