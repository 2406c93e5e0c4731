// One process, doing one task after another.

import { underSettings } from '../behaviour.ts';
import type { Task } from '../observations.ts';
import { perform, runCallback } from './actions.ts';
import { execute } from './connection.ts';
import { runAtOnce } from './handler.ts';
import { retry } from './operator.ts';
import { attempt, type Process, type Setup, type Steps } from './process.ts';
import { poll } from './worker.ts';

export function* actor({ settings, behaviour }: Setup): Steps<never> {
  const process: Process = {
    settings,
    behaviour: underSettings(behaviour, settings),
    connections: {},
    pending: [],
    committed: [],
    current: {},
    runCallback: (...callback) => runCallback(process, ...callback),
    runAtOnce: (envelope) => runAtOnce(process, envelope),
  };
  let threw = false;
  for (;;) {
    const task = (yield { ask: 'task', threw, fresh: isFresh(process) }) as Task;
    process.context = process.onTimeout = undefined;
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

function* stepsOf(process: Process, task: Task): Steps<unknown> {
  switch (task.kind) {
    case 'request':
      return yield* perform(process, task.actions);
    case 'poll':
      return yield* poll(process, task.queues ?? process.settings.queues);
    case 'retry':
      return yield* retry(process, yield* execute(process, 'default', { op: 'listFailed' }));
    case 'flush':
      return yield* execute(process, 'default', { op: 'flushFailed' });
  }
}
