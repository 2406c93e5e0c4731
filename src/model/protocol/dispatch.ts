// From dispatch() to the push: the unique lock, and the wait for a commit.

import { extended } from '../../scenario/extended.ts';
import type { Link } from '../../scenario/plan.ts';
import type { Command, Envelope } from '../operations.ts';
import { execute } from './connection.ts';
import { afterCommit, afterRollback } from './deferred.ts';
import { attempt, decide, newId, now, type Process, report, type Steps } from './process.ts';
import { acquire, lockOf, unlock } from './unique.ts';

const DEFAULT_QUEUE = 'default';

/** The first of `links`, carrying the others. A link's own queue wins over its chain's. */
export function headOf(
  [link, ...rest]: Link[],
  { chain, chainQueue, chainBatch }: Pick<Command, 'chain' | 'chainQueue' | 'chainBatch'>,
): Command | undefined {
  if (!link) return undefined;
  const { queue = chainQueue, inserted = false } = link.kind === 'job' ? link : {};
  return { link, rest, queue, chainQueue, chain, chainBatch, batch: inserted ? undefined : chainBatch };
}

/** The job's retryUntil(), which is asked when a payload is made and again when it is retried. */
export function* deadlineOf({ link }: Command): Steps<number | undefined> {
  return link.kind === 'job' && link.retryUntil !== undefined ? (yield* now()) + link.retryUntil : undefined;
}

function* payloadOf(process: Process, command: Command): Steps<Envelope> {
  const copy = yield* newId(command.link.id);
  return { copy, ...command, context: process.context, retryUntil: yield* deadlineOf(command) };
}

function waitsForCommit(process: Process, { link, afterCommit }: Command): boolean {
  return afterCommit ?? ((link.kind === 'job' && link.afterCommit) || process.settings.afterCommit);
}

/** A table stamps each job with its pusher's clock, so a worker that read the clock earlier passes it over. */
export function* store(process: Process, envelopes: Envelope[], queue: string, delay?: number): Steps {
  const { queueOn, expiredKeepsPlace } = process.behaviour;
  const time = delay !== undefined || expiredKeepsPlace ? yield* now() : 0;
  const availableAt = delay === undefined ? undefined : time + delay;
  yield* execute(process, queueOn, { op: 'push', envelopes, queue, availableAt, now: time });
}

function* runEach(process: Process, commands: Command[]): Steps {
  for (const command of commands) yield* process.runAtOnce(yield* payloadOf(process, command));
}

function* enqueue(
  process: Process,
  commands: Command[],
  defer: boolean,
  queue = DEFAULT_QUEUE,
  delay?: number,
): Steps {
  const { sync } = process.settings;
  const envelopes: Envelope[] = [];
  for (const command of sync ? [] : commands) envelopes.push(yield* payloadOf(process, command));
  const push = () => (sync ? runEach(process, commands) : store(process, envelopes, queue, delay));

  if (!defer) return yield* push();
  for (const command of process.behaviour.rollbackUnlocks ? commands : []) {
    if (command.lockOwner === undefined && process.behaviour.rollbackSparesOthersLock) continue;
    afterRollback(process, () => unlock(process, command));
  }
  yield* afterCommit(process, push);
}

/** The bus's own dispatch, which knows nothing of unique locks. */
export function queueCommand(process: Process, command: Command, delay?: number): Steps {
  return enqueue(process, [command], waitsForCommit(process, command), command.queue, delay);
}

/** The dispatch() helper. */
export function* dispatch(process: Process, command: Command, delay?: number): Steps {
  const lock = lockOf(command);
  if (!lock) return yield* queueCommand(process, command, delay);

  const job = command.link.id;
  yield* report({ mark: 'locking', job });
  // Until the job carried its owner, the Context was set before the lock was asked for.
  const setsContextFirst = !process.behaviour.jobCarriesLockOwner;
  if (setsContextFirst) process.context = { key: lock.key };
  const owner = yield* acquire(process, lock);
  if (!owner) {
    if (setsContextFirst) process.context = undefined;
    yield* report({ mark: 'dropped', job });
    return;
  }

  const lockOwner = process.behaviour.jobCarriesLockOwner ? owner : undefined;
  const locked = extended(command, { lockOwner });
  process.context = { key: lock.key, owner: lockOwner };
  const failure = yield* attempt(queueCommand(process, locked, delay));
  if (!failure || process.behaviour.failedPushUnlocks) process.context = undefined;
  if (!failure) return;
  if (process.behaviour.failedPushUnlocks) yield* unlock(process, locked);
  throw failure;
}

/** A batch's members all go to the batch's queue, whatever queue they name. */
export function* bulk(process: Process, commands: Command[], queue?: string): Steps {
  if (process.settings.sync || !(yield* decide(process.behaviour.bulkInOneStatement))) {
    for (const command of commands) yield* queueCommand(process, { ...command, queue });
    return;
  }
  const { bulkWaitsForCommit } = process.behaviour;
  for (const defer of [false, true]) {
    const group = commands.filter(
      (command) => (bulkWaitsForCommit && waitsForCommit(process, command)) === defer,
    );
    if (group.length > 0) yield* enqueue(process, group, defer, queue);
  }
}
