// Every way in which queue families and Laravel versions differ, as named switches.

import { UsageError } from '../errors.ts';
import { suggest } from '../scenario/problem.ts';
import type { Family, Settings } from '../scenario/types.ts';
import { isAtLeast } from '../version.ts';
import type { Via } from './operations.ts';

/** `either` lets a target do both, where neither is a fault. */
export type Undecided = boolean | 'either';

/** Each is false before the version that brought it. */
const SINCE_VERSION = {
  /** Failing a job that timed out first rolls back the transactions that it left open. */
  timeoutRollsBack: '10.32.0',
  /** A job whose model is gone frees its unique lock. */
  missingModelUnlocks: '11.39.0',
  /** An until-processing lock is freed after the middleware has let the job through, not before. */
  unlocksAfterMiddleware: '11.40.0',
  /** A rollback frees the unique lock of a job that waited for the commit. */
  rollbackUnlocks: '12.10.0',
  /** An until-processing job that middleware skipped frees its lock. */
  skippedJobUnlocks: '12.21.0',
  /** A member that is deleted for a missing model counts as a success. */
  discardedMemberCounts: '12.51.0',
  /** An error after a database queue picked a job fails that job. */
  reserveErrorFailsJob: '12.54.0',
  /** An until-processing job that does not carry its lock's owner frees the lock on its first attempt only. */
  unlocksOnFirstAttemptOnly: '13.5.0',
  /** If the rollback after a timeout fails, it is tried once more. */
  timeoutRollsBackAgain: '13.6.0',
  /** Reconnecting runs the rollback callbacks of transactions that Laravel had lost track of. */
  reconnectDiscardsCallbacks: '13.17.0',
  /** A rollback also runs the rollback callbacks of the savepoints that were committed inside it. */
  rollbackReachesSavepoints: '13.21.0',
  /** A job frees its unique lock only while it is still the owner. */
  jobCarriesLockOwner: '13.24.0',
  /** A batch's single INSERT honours afterCommit. */
  bulkWaitsForCommit: '13.25.0',
  /** A rollback leaves the lock alone if the deferred job never took it. */
  rollbackSparesOthersLock: '13.27.0',
  /** Finishing or cancelling a batch reads it once more, for an event. */
  eventsRereadBatch: '13.33.0',
  /** A push that throws frees the unique lock. */
  failedPushUnlocks: '13.37.0',
  /** A statement that finds its connection lost during a reconnect throws, instead of reconnecting again. */
  resendDoesNotNest: '13.37.0',
  /** A deadlock while taking a database lock inside a transaction is thrown on. */
  lockDeadlockThrows: '13.37.0',
  /** Finding a database lock taken is no SQL error, so it does not abort a transaction. */
  lockConflictIsQuiet: '13.39.0',
  /** queue:retry goes on when a job's model is gone. */
  retryToleratesMissingModel: '13.39.0',
  /** A member that fails for a missing model counts as a failure. */
  missingModelFailureCounts: '13.40.0',
  /** A COMMIT that fails discards the pushes that waited for it. */
  failedCommitDiscardsCallbacks: '13.39.0',
  /** A deadlock in a nested transaction rolls back to its savepoint. */
  nestedDeadlockRollsBack: '13.40.0',
  /** A new transaction can begin after the connection broke inside the last one. */
  reconnectsAfterLostRollback: '13.40.0',
  /** A new transaction can begin after the connection broke during COMMIT. */
  reconnectsAfterLostCommit: '13.41.0',
} as const;

type VersionSwitches = Record<Exclude<keyof typeof SINCE_VERSION, 'reserveErrorFailsJob'>, boolean>;

export interface Behaviour extends VersionSwitches {
  /** Where each part lives. On `default`, it joins the application's open transaction. */
  queueOn: Via;
  locksOn: Via;
  ledgerOn: Via;
  /** A job whose delay or reservation ran out keeps its place, instead of going to the back. */
  expiredKeepsPlace: boolean;
  /** A batch's members are pushed by one statement, instead of one by one. */
  bulkInOneStatement: Undecided;
  /** Taking a lock is an INSERT, then an UPDATE if that failed. */
  lockInTwoStatements: boolean;
  /** An operation of several commands reads the clock once, instead of for each. */
  readsClockOnce: Undecided;
  reserveErrorFailsJob: Undecided;
  /** Once a job has succeeded, its batch does not count it again. No Laravel does. */
  countsEachJobOnce: boolean;
}

/** The Laravel that TypeScript drivers are run as, unless they declare other switches. */
export const REFERENCE_VERSION = '13.26.1';

export function laravelBehaviour(family: Family, version: string): Behaviour {
  const database = family === 'database';
  const byVersion = Object.fromEntries(
    Object.entries(SINCE_VERSION).map(([name, since]) => [name, isAtLeast(version, since)]),
  ) as Record<keyof typeof SINCE_VERSION, boolean>;
  return {
    ...byVersion,
    queueOn: database ? 'default' : 'redis',
    locksOn: database ? 'locks' : 'redis',
    ledgerOn: 'default',
    expiredKeepsPlace: database,
    bulkInOneStatement: database,
    lockInTwoStatements: database,
    readsClockOnce: false,
    countsEachJobOnce: false,
  };
}

/** A driver's operation is one call, so it has none of the seams that are inside Laravel's. */
export function driverBehaviour(family: Family): Behaviour {
  return {
    ...laravelBehaviour(family, REFERENCE_VERSION),
    lockInTwoStatements: false,
    readsClockOnce: true,
    reserveErrorFailsJob: 'either',
  };
}

/** Applies settings of the form `name=true` or `name=false`. */
export function withSwitches(behaviour: Behaviour, settings: string[] = []): Behaviour {
  const names = Object.keys(behaviour).filter((name) => !name.endsWith('On'));
  const changes = settings.map((setting) => {
    const [name = '', value] = setting.split('=');
    if (!names.includes(name)) throw new UsageError(`There is no switch "${name}". ${suggest(name, names)}`);
    if (value !== 'true' && value !== 'false') throw new UsageError(`Write ${name}=true or ${name}=false.`);
    return [name, value === 'true'] as const;
  });
  return { ...behaviour, ...Object.fromEntries(changes) };
}

/** A scenario's settings can move the locks and the jobs table to other connections. */
export function underSettings(behaviour: Behaviour, { databaseLocks, jobsConnection }: Settings): Behaviour {
  return {
    ...behaviour,
    ...(databaseLocks && { locksOn: 'default', lockInTwoStatements: true }),
    ...(jobsConnection === 'separate' && behaviour.queueOn === 'default' && { queueOn: 'queue' }),
  };
}
