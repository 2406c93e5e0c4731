// Laravel's UniqueLock, over a Redis or a database lock.

import type { PlannedJob } from '../../scenario/plan.ts';
import { type Command, FAILURES, Failure, type LockReference } from '../operations.ts';
import { execute, isInTransaction } from './connection.ts';
import { newId, now, type Process, type Steps } from './process.ts';

type Lock = NonNullable<PlannedJob['lock']>;

/** A database lock always has an expiry. This is the one that stands for "none". */
const DATABASE_LOCK_SECONDS = 86_400;

export function lockOf({ link }: Command): Lock | undefined {
  return link.kind === 'job' ? link.lock : undefined;
}

function* ask(
  process: Process,
  { key, seconds }: Pick<Lock, 'key' | 'seconds'>,
  owner: string,
  only?: 'new' | 'stored',
): Steps<boolean> {
  const { locksOn, lockConflictIsQuiet } = process.behaviour;
  return yield* execute(process, locksOn, {
    op: 'acquire',
    key,
    owner,
    seconds: seconds || (locksOn === 'redis' ? 0 : DATABASE_LOCK_SECONDS),
    now: yield* now(),
    only,
    conflictRaises: only === 'new' && !lockConflictIsQuiet,
  });
}

/** Returns the new owner, or nothing if the lock is taken. */
export function* acquire(process: Process, lock: Pick<Lock, 'key' | 'seconds'>): Steps<string | undefined> {
  const { locksOn, lockInTwoStatements, lockDeadlockThrows } = process.behaviour;
  const owner = yield* newId(`owner of ${lock.key}`);
  try {
    if (yield* ask(process, lock, owner, lockInTwoStatements ? 'new' : undefined)) return owner;
  } catch (error) {
    // Laravel takes any SQL error here to mean that someone else holds the lock.
    if (locksOn === 'redis' || !(error instanceof Failure)) throw error;
    if (lockDeadlockThrows && error === FAILURES.concurrency && isInTransaction(process, locksOn))
      throw error;
  }
  return lockInTwoStatements && (yield* ask(process, lock, owner, 'stored')) ? owner : undefined;
}

/** With no owner, the lock is freed whoever holds it. */
export function* freeLock(process: Process, { key, owner }: LockReference): Steps {
  yield* execute(process, process.behaviour.locksOn, { op: 'unlock', key, owner });
}

export function* unlock(process: Process, command: Command): Steps {
  const lock = lockOf(command);
  if (lock) yield* freeLock(process, { key: lock.key, owner: command.lockOwner });
}
