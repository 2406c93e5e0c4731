import type { Driver } from 'queuecheck';
import { postgresLedger } from './ledger.ts';
import { postgresLocks } from './locks.ts';
import { postgresQueue } from './queue.ts';

export default {
  name: 'postgres',
  queue: postgresQueue,
  locks: postgresLocks,
  ledger: postgresLedger,
} satisfies Driver;
