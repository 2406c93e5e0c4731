export { postgresLedger } from '../drivers/postgres/ledger.ts';
export { postgresLocks } from '../drivers/postgres/locks.ts';
export { postgresQueue } from '../drivers/postgres/queue.ts';
export { redisLocks } from '../drivers/redis/locks.ts';
export { redisQueue } from '../drivers/redis/queue.ts';
export * from './driver/api.ts';
export type { Facts } from '../properties/facts.ts';
export type { Guarantee, Verify } from '../properties/guarantee.ts';
export * from './system.ts';
