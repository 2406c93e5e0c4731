export { postgresLedger } from '../drivers/postgres/ledger.ts';
export { postgresLocks } from '../drivers/postgres/locks.ts';
export { postgresQueue } from '../drivers/postgres/queue.ts';
export { redisLocks } from '../drivers/redis/locks.ts';
export { redisQueue } from '../drivers/redis/queue.ts';
export * from './driver/api.ts';
