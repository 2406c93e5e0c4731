import type { Driver } from 'queuecheck';
import { postgresLedger } from '../postgres/ledger.ts';
import { redisLocks } from './locks.ts';
import { redisQueue } from './queue.ts';

export default {
  name: 'redis',
  queue: redisQueue,
  locks: redisLocks,
  ledger: postgresLedger,
} satisfies Driver;
