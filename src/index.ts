// The public API. docs/api.md is its manual.

export { postgresLedger } from '../drivers/postgres/ledger.ts';
export { postgresLocks } from '../drivers/postgres/locks.ts';
export { postgresQueue } from '../drivers/postgres/queue.ts';
export { redisLocks } from '../drivers/redis/locks.ts';
export { redisQueue } from '../drivers/redis/queue.ts';
export { type CheckResult, check } from './api/check.ts';
export type { Found } from './api/found.ts';
export * from './api/guarantees.ts';
export type { CheckOptions, ShrinkOptions, TargetOptions } from './api/options.ts';
export { type ReplayResult, replay } from './api/replay.ts';
export type { SavedCase } from './api/saved-cases.ts';
export * from './api/scenarios.ts';
export { shrink } from './api/shrink.ts';
export * from './driver/api.ts';
export { type ExploreOptions, type ExploreResult, explore } from './explore/explore.ts';
export { htmlReport } from './report/html/index.ts';
export { junitReport } from './report/junit.ts';
export { markdownSummary } from './report/summary.ts';
export { type SimulateOptions, type Simulation, simulate } from './simulate/simulate.ts';
export * from './system.ts';
