// What goes wrong in the logic above the stores: transactions, chains, callbacks and the worker's limits.

import type { Statement, Step } from '../../scenario/types.ts';
import {
  DEFERRING,
  dispatch,
  lost,
  of,
  refused,
  run,
  type Stops,
  scheduled,
  TWO_QUEUES,
  TWO_WORKERS,
  under,
} from './parts.ts';

const OVERLAP = { withoutOverlapping: 'key' };
const INTERRUPTED: Statement = {
  transaction: [dispatch('b'), { call: 'card' }, { write: 'order' }, { write: 'invoice' }],
};

function lostAfterTheCall(actor: string): Step[] {
  return [run(actor, 'call card'), { run: actor, steps: 1 }, { drop: actor }, run(actor)];
}

export const FRAMEWORK: Stops = {
  'each way of waiting for a commit meets a rollback': of(
    { b: { afterCommit: true, unique: true }, c: { afterCommit: true } },
    {
      transaction: [
        dispatch('a'),
        dispatch('b'),
        dispatch('c', { afterCommit: false }),
        dispatch('c', { afterCommit: true }),
        dispatch('d', { afterCommit: true }),
      ],
      outcomes: ['rollback'],
    },
  ),
  'jobs run on the sync queue': under(
    { sync: true, afterCommit: true },
    of(
      { a: { unique: true }, b: { outcomes: ['throw'] } },
      { transaction: [dispatch('a')], outcomes: ['rollback'] },
      { transaction: [{ chain: ['a', 'b'] }] },
    ),
  ),
  'savepoints roll back and deadlock in a transaction that commits': under(
    DEFERRING,
    of(
      { a: { unique: true }, b: { unique: true }, d: { unique: true } },
      {
        transaction: [
          dispatch('a'),
          {
            transaction: [
              dispatch('b'),
              { write: 'order' },
              { transaction: [{ transaction: [dispatch('c')] }] },
            ],
            outcomes: ['rollback'],
          },
        ],
      },
      { transaction: [{ transaction: [dispatch('d')], outcomes: ['deadlock'] }, dispatch('e')] },
      { transaction: [] },
    ),
  ),
  'a batch step fails, with and without leave': of(
    { a: { outcomes: ['throw'] } },
    {
      chain: [
        { batch: ['a'], allowFailures: true, progress: [] },
        { batch: ['a'], name: 'second', progress: [] },
      ],
    },
  ),
  'one connection ends while another has a job waiting': under(
    DEFERRING,
    of(
      {},
      {
        transaction: [
          { transaction: [dispatch('a')] },
          { transaction: [], connection: 'reporting' },
          dispatch('c'),
          { transaction: [dispatch('b')], connection: 'reporting', outcomes: ['rollback'] },
        ],
      },
    ),
  ),
  'models are gone': of(
    { a: { model: 'order', unique: true }, b: { model: 'order', deleteWhenMissingModels: true } },
    dispatch('a'),
    dispatch('b'),
    { batch: ['b'] },
  ),
  'deadlines and exception counts end retries': of(
    {
      a: { retryUntil: 10, backoff: 10, outcomes: ['throw'] },
      b: { retryUntil: 5, backoff: 10, outcomes: ['throw'] },
      c: { tries: 3, maxExceptions: 2, backoff: 1, outcomes: ['throw'] },
    },
    dispatch('a'),
    dispatch('b'),
    dispatch('c'),
  ),
  'a lock is freed before its job runs, which dispatches a twin': {
    jobs: {
      a: { class: 'Twin', unique: 'untilProcessing', tries: 2, outcomes: ['release', 'ok'] },
      b: { class: 'Twin', unique: 'untilProcessing', middleware: ['skip'] },
    },
    requests: [[dispatch('a')], [dispatch('b')]],
    schedule: [run('r1'), run('w1'), run('r2')],
  },
  'a chain keeps to its queue': under(
    TWO_QUEUES,
    of({ b: { queue: 'default' } }, dispatch('d'), { chain: ['a', 'b', 'c'], queue: 'high' }),
  ),
  'a batch is cancelled while a member waits for its next try': scheduled(
    under(
      TWO_WORKERS,
      of(
        {
          a: { tries: 2, middleware: ['skipIfBatchCancelled'], outcomes: ['release', 'ok'] },
          b: { do: [{ cancel: 'batch' }] },
        },
        { batch: ['a', 'b'] },
      ),
    ),
    run('r1'),
    run('w1'),
    run('w2'),
  ),
  'a savepoint commits in a transaction that is retried': under(
    DEFERRING,
    of(
      { a: { unique: true } },
      { transaction: [{ transaction: [dispatch('a')] }], outcomes: ['deadlock', 'commit'] },
      { transaction: [{ transaction: [{ transaction: [dispatch('b')] }] }], outcomes: ['rollback'] },
    ),
  ),
  'a retry keeps the queue, and starts a deadline anew': scheduled(
    under(
      TWO_QUEUES,
      of({ a: { queue: 'high', retryUntil: 5, backoff: 10, outcomes: ['fail', 'ok'] } }, dispatch('a')),
    ),
    'drain',
    { advance: 10 },
    { retry: 'all' },
  ),
  'a COMMIT fails and is retried': under(
    DEFERRING,
    of(
      { a: { unique: true } },
      { transaction: [dispatch('a')], outcomes: ['failCommit', 'commit'] },
      { transaction: [dispatch('b')], outcomes: ['failCommit'] },
      { transaction: [], outcomes: ['rollback', 'commit'] },
    ),
  ),
  'jobs find their key taken': scheduled(
    under(
      TWO_WORKERS,
      of(
        {
          a: { middleware: [OVERLAP], outcomes: ['throw'] },
          b: { middleware: [{ ...OVERLAP, releaseAfter: 10 }], tries: 2 },
          c: { middleware: [{ ...OVERLAP, dontRelease: true }] },
        },
        dispatch('a'),
        dispatch('b'),
        dispatch('c'),
      ),
    ),
    run('r1'),
    run('w1', 'run a'),
    run('w2'),
    run('w2'),
  ),
  'a chain goes on after a batch, and breaks': under(
    TWO_QUEUES,
    of({ c: { outcomes: ['throw'] } }, { chain: [{ batch: ['a'] }, 'b', 'c'], queue: 'high' }),
  ),
  'a chain in a batch grows both': of(
    { a: { do: [{ prepend: ['c', 'd'] }, { append: ['e', 'f'] }] } },
    { batch: [['a', 'b']], progress: [] },
  ),
  'events and listeners wait for a commit': of(
    { c: { afterCommit: true, tries: 2, outcomes: ['throw', 'ok'] } },
    {
      transaction: [
        { onCommit: [{ call: 'first' }] },
        { onCommit: [{ call: 'second' }], via: 'event' },
        { onCommit: [{ call: 'third' }], via: 'listener' },
        { listener: [{ call: 'now' }] },
        { push: 'c', as: 'listener' },
      ],
    },
  ),
  'a batch fails on the sync queue': under(
    { sync: true },
    of({ b: { outcomes: ['throw'] } }, { batch: ['a', 'b'] }),
  ),
  'a worker dies between queueing the next link and deleting its own': scheduled(
    of({ a: { tries: 2 } }, { chain: ['a', 'b'] }),
    run('r1'),
    run('w1', 'push b'),
    { crash: 'w1' },
  ),
  'a chain breaks, and an operator retries it': scheduled(
    of(
      {
        a: { tries: 0, outcomes: ['release', 'throw', 'ok'] },
        b: { tries: 2, outcomes: ['throw', 'throw', 'ok'], failed: [] },
        d: { outcomes: ['fail', 'ok'] },
      },
      { chain: ['a', 'b', 'c'] },
      dispatch('d'),
    ),
    'drain',
    { retry: 'all' },
  ),
  'a unique job is a later link': of(
    { b: { unique: true }, c: { class: 'b', unique: true } },
    { dispatch: 'a', followedBy: ['b'] },
    dispatch('c'),
  ),
  'an operator clears a queue under a running job': scheduled(
    under(
      TWO_QUEUES,
      of(
        { d: { queue: 'high' } },
        dispatch('a'),
        dispatch('b'),
        dispatch('c', { delay: 5 }),
        dispatch('d', { delay: 5 }),
      ),
    ),
    run('r1'),
    run('w1', 'reserve a'),
    { clear: 'default' },
  ),
  'the reply to a COMMIT is lost, and a BEGIN is refused': scheduled(
    {
      settings: DEFERRING,
      jobs: { a: { unique: true } },
      requests: [[{ transaction: [dispatch('a')] }], [{ transaction: [dispatch('b')] }]],
    },
    lost('r1', 'commit'),
    { refuse: 'r2' },
  ),
  'a job comes back with no try left, and cannot be failed': scheduled(
    under(TWO_WORKERS, of({ a: { unique: true } }, dispatch('a'))),
    run('r1'),
    run('w1', 'reserve a'),
    { advance: 90 },
    refused('w2', 'delete a'),
  ),
  'locks in the database are held, run out and are taken over': scheduled(
    {
      settings: { databaseLocks: true },
      jobs: { a: { unique: true, uniqueFor: 60 }, b: { unique: true }, c: { middleware: [OVERLAP] } },
      requests: [
        [dispatch('c'), dispatch('a'), dispatch('b')],
        [dispatch('b'), dispatch('a')],
      ],
    },
    run('r1'),
    { advance: 60 },
  ),
  'jobs time out': of(
    {
      a: { tries: 2, failOnTimeout: true, do: [{ transaction: [{ write: 'order' }, { sleep: 61 }] }] },
      b: { tries: 3, maxExceptions: 2, timeout: 10, do: [{ sleep: 11 }] },
    },
    { batch: ['a'] },
    dispatch('b'),
  ),
  'an operator retries a batch, and forgets other failures': scheduled(
    of({ a: { outcomes: ['throw', 'ok'] }, b: { outcomes: ['fail'] } }, { batch: ['a'] }, dispatch('b')),
    'drain',
    { retryBatch: 'batch' },
    { flush: 'all' },
  ),
  'connections break inside transactions, in a request and in a job': scheduled(
    {
      settings: DEFERRING,
      jobs: { a: { tries: 2, do: [INTERRUPTED] } },
      requests: [[INTERRUPTED], [dispatch('a')]],
    },
    lostAfterTheCall('r1'),
    run('r2'),
    lostAfterTheCall('w1'),
  ),
  'batches are made inside transactions, which commit and roll back': of(
    {},
    { transaction: [{ write: 'order' }, { batch: ['a', 'b'] }, dispatch('c')] },
    { transaction: [{ batch: ['d'], name: 'second' }], outcomes: ['rollback'] },
  ),
  'handlers and callbacks dispatch': of(
    {
      a: { unique: true, do: [{ transaction: [dispatch('c', { afterCommit: true })] }, dispatch('d')] },
      b: { outcomes: ['throw'], failed: [dispatch('d')] },
    },
    { dispatch: 'a', followedBy: ['b'] },
    { batch: ['c'], then: [dispatch('d')] },
  ),
  'members with locks are released, succeed and fail': of(
    {
      a: { unique: 'untilProcessing', tries: 2, middleware: [OVERLAP], outcomes: ['release', 'ok'] },
      b: { unique: true, middleware: [OVERLAP], outcomes: ['fail'] },
    },
    dispatch('b'),
    { batch: ['a', 'b'], allowFailures: true },
  ),
  'a job finds its model, and an observer waits for the commit': of(
    { a: { model: 'order', do: [{ delete: 'order' }], outcomes: ['throw'] } },
    { transaction: [{ write: 'order', observer: [dispatch('a')] }] },
  ),
};
