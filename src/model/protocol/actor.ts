// One process, doing one task after another.

import type { Task } from '../observations.ts';
import { perform } from './actions.ts';
import { execute } from './connection.ts';
import { attempt, type Process, type Setup, type Steps } from './process.ts';
import { poll } from './worker.ts';

export function* actor(setup: Setup): Steps<never> {
  const process: Process = { ...setup, connections: {}, pending: [], committed: [], current: {} };
  let threw = false;
  for (;;) {
    const task = (yield { ask: 'task', threw, fresh: isFresh(process) }) as Task;
    const failure = yield* attempt(stepsOf(process, task));
    // A worker reports its exceptions and carries on.
    threw = failure !== undefined && task.kind !== 'poll';
  }
}

function isFresh({ connections, pending, committed, current }: Process): boolean {
  return (
    pending.length + committed.length === 0 &&
    Object.values(current).every((record) => !record) &&
    Object.values(connections).every(({ level, link }) => level === 0 && link === 'up')
  );
}

function stepsOf(process: Process, task: Task): Steps<unknown> {
  switch (task.kind) {
    case 'request':
      return perform(process, task.actions);
    case 'poll':
      return poll(process);
    case 'retry':
      return retryAll(process);
    case 'flush':
      return execute(process, 'default', { op: 'flushFailed' });
  }
}

/** queue:retry pushes the stored payload as it is: no lock is taken, and no commit is waited for. */
function* retryAll(process: Process): Steps {
  for (const copy of yield* execute(process, 'default', { op: 'listFailed' })) {
    const failed = yield* execute(process, 'default', { op: 'findFailed', copy });
    if (!failed) continue;
    const envelope = { ...failed.envelope, retried: (failed.envelope.retried ?? 0) + 1 };
    yield* execute(process, process.behaviour.queueOn, {
      op: 'push',
      envelopes: [envelope],
      queue: failed.queue,
    });
    yield* execute(process, 'default', { op: 'forgetFailed', copy });
  }
}
