// A driver that misbehaves in the way that MISBEHAVE names, on Redis. With ON_THREAD, only off the main thread.

import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';
import { type Context, defineDriver, postgresLedger, type Queue, redisLocks, redisQueue } from 'queuecheck';

const never = () => new Promise<never>(() => {});
const realNow = () => Math.floor(Date.now() / 1000);
let calls = 0;

function spin(): never {
  for (;;);
}

function fail(): never {
  throw new Error('out of order');
}

type Way = (queue: Queue<string>, context: Context) => Partial<Record<keyof Queue, unknown>>;

/** Does `deed`, and then pushes as it should. */
const beforePush =
  (deed: () => unknown): Way =>
  (queue) => ({ push: async (jobs: never) => (await deed(), queue.push(jobs)) });

const WAYS: Record<string, Way> = {
  throws: beforePush(fail),
  'throws-in-open': fail,
  'throws-in-later-open': () => (++calls > 1 ? fail() : {}),
  'throws-in-inspect': () => ({ inspect: fail }),
  'throws-in-timer': beforePush(() => void setTimeout(fail)),
  hangs: beforePush(never),
  'hangs-in-inspect': () => ({ inspect: never }),
  spins: beforePush(spin),
  'spins-in-open': spin,
  'spins-in-timer': beforePush(() => void setTimeout(spin)),
  'spins-on-promises': beforePush(async () => {
    for (;;) await Promise.resolve();
  }),
  'polls-for-ever': (_, { redis, prefix }) => ({
    async push() {
      for (;;) await redis.get(`${prefix}go`);
    },
  }),
  nonsense: () => ({ reserve: async () => 'a job' }),
  'nonsense-in-inspect': () => ({ inspect: async () => 7 }),
  rejects: beforePush(() => void Promise.reject(new Error('out of order'))),
  exits: beforePush(() => process.exit(0)),
  'exits-in-timer': beforePush(() => void setTimeout(() => process.exit(1))),
  connects: beforePush(() => connect(process.env.REDIS_SOCKET ?? '').unref()),
  flushes: (queue, context) => beforePush(() => context.redis.flushall())(queue, context),
  'forgets-the-prefix': (queue, context) =>
    beforePush(() => context.redis.del('queues:default'))(queue, context),
  'names-public': (queue, context) =>
    beforePush(() => context.db.query('DELETE FROM public.jobs'))(queue, context),
  // The first failure is the sighting, the second confirms it, and the third comes while it is being shrunk.
  'fails-and-waits-for-a-signal': () => ({
    async release() {
      if (++calls === 3) {
        const signalled = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
        writeFileSync('shrinking', '');
        await signalled;
        writeFileSync('signalled', '');
      }
      fail();
    },
  }),
  'reads-the-clock': (queue) => ({
    reserve: (name: string, now: number, until: number) =>
      queue.reserve(name, realNow(), realNow() + until - now),
  }),
  'deletes-on-a-timer': (queue) => ({
    delete: async (job: never) => void sleep(5).then(() => queue.delete(job).catch(() => {})),
  }),
  'deletes-the-wrong-job': (queue) => ({
    delete: (job: object) => queue.delete({ ...job, receipt: '' } as never),
  }),
  flaky: beforePush(() => ++calls === 3 && fail()),
  prints: beforePush(() => console.log('pushing')),
};

const way = process.env.ON_THREAD && isMainThread ? undefined : WAYS[process.env.MISBEHAVE ?? ''];

export default defineDriver({
  name: 'misbehaving',
  locks: redisLocks,
  ledger: process.env.MISBEHAVE === 'names-public' ? postgresLedger : undefined,
  queue: {
    store: 'redis',
    open(context) {
      const queue = redisQueue.open(context);
      return { ...queue, ...way?.(queue, context) } as Queue;
    },
  },
});
