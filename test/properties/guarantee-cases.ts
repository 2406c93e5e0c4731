// For each guarantee: scenarios that break it, and near misses that put it to the test and keep it.
// A name stands for a file in examples/. The labels are model-labelled, from docs/guarantees.md.

import { CRASH, type Source, stopAt } from './trials.ts';

const TWINS = 'u1: { class: Sync, unique: true }, u2: { class: Sync, unique: true }';
const twins = (keys: string) => `jobs: { u1: { class: Sync, ${keys} }, u2: { class: Sync, ${keys} } }`;

export type Cases = Record<string, Record<'breaks' | 'keeps', Record<string, Source>>>;

export const CASES: Cases = {
  'job-not-lost': {
    breaks: {
      'a crash between the delete and the record': 'crash-while-failing',
      'a record that is refused': 'failed-job-recorded-last',
      'a flush from before the failure excuses nothing': [
        'jobs: { a: { outcomes: [throw] } }',
        'requests: [[{ dispatch: a }]]',
        stopAt('delete a', '{ flush: all }', CRASH),
      ],
    },
    keeps: {
      'a crash just after the record': [
        'jobs: { a: { outcomes: [throw] } }',
        'requests: [[{ dispatch: a }]]',
        stopAt('fail a', CRASH),
      ],
      'a flushed job': 'failed-link-flushed',
      'a job on a queue that nobody polls': ['jobs: { a: { queue: idle } }', 'requests: [[{ dispatch: a }]]'],
    },
  },
  'chain-in-order': {
    breaks: {
      'a member counted twice ends the batch step early': 'next-step-starts-early',
    },
    keeps: {
      'a member that failed has ended': [
        'jobs: { x: { outcomes: [throw] } }',
        'requests: [[{ chain: [{ batch: [x, y], allowFailures: true }, last] }]]',
      ],
      'a link runs again after its successor': 'crash-between-push-and-delete',
    },
  },
  'chain-link-once': {
    breaks: { 'a second hand-off': 'crash-between-push-and-delete', 'a slow worker': 'slow-worker' },
    keeps: {
      'a crash before the hand-off': [
        'jobs: { a: { tries: 2 } }',
        'requests: [[{ chain: [a, b] }]]',
        stopAt('run a', CRASH),
      ],
      'a release': ['jobs: { b: { tries: 2, outcomes: [release, ok] } }', 'requests: [[{ chain: [a, b] }]]'],
      "an operator's retry": 'failed-link-retried',
    },
  },
  'chain-completes': {
    breaks: {
      'a link dropped as a duplicate': 'unique-link-ends-chains',
      'a lost hand-off after a batch': 'hand-off-error-swallowed',
    },
    keeps: {
      'unique links that are not twins': 'unique-link-with-own-id',
      'a link that failed': 'failed-link-flushed',
      'a batch step that failed': [
        'jobs: { x: { outcomes: [throw] } }',
        'requests: [[{ chain: [{ batch: [x] }, last] }]]',
      ],
    },
  },
  'chain-ends-one-way': {
    breaks: { 'catch for a link that was handed on': 'crash-between-push-and-delete-one-try' },
    keeps: {
      'the same crash before the hand-off': ['requests: [[{ chain: [a, b] }]]', stopAt('run a', CRASH)],
      'a retry of one chain, beside another that stays failed': [
        'jobs: { a: { outcomes: [throw, ok] }, c: { outcomes: [throw] } }',
        'requests: [[{ chain: [a, b] }], [{ chain: [c, d], name: other }]]',
        'schedule: [{ run: r1 }, { run: w1 }, { retry: all }]',
      ],
    },
  },
  'batch-then-after-all': {
    breaks: { 'a member counted twice': 'batch-counted-twice' },
    keeps: {
      'a member counted twice once the other has succeeded': [
        'jobs: { x: { tries: 2 } }',
        'requests: [[{ batch: [x, y] }]]',
        stopAt('count x', CRASH),
      ],
      'a member that failed and then succeeded': 'batch-retry-after-failure',
      'members that were added': 'batch-grows',
    },
  },
  'batch-callback-once': {
    breaks: { 'then twice': 'then-fires-twice', 'finally twice': 'finally-fires-again' },
    keeps: {
      'each callback once': 'batch-retry-after-failure',
      'two batches of one name': ['requests: [[{ batch: [x] }], [{ batch: [y] }]]'],
    },
  },
  'batch-settles': {
    breaks: {
      'a chain that breaks': 'chain-in-batch-fails',
      'a batch whose record is gone': 'batch-deleted-after-push',
    },
    keeps: {
      'a chain that fails at its last link': [
        'jobs: { b: { outcomes: [throw] } }',
        'requests: [[{ batch: [[a, b], x], allowFailures: true }]]',
      ],
      'a batch that was rolled back before any push, beside one that ran': [
        'settings: { afterCommit: true }',
        'requests: [[{ transaction: [{ batch: [x] }], outcomes: [rollback] }, { batch: [y] }]]',
      ],
    },
  },
  'batch-counts-true': {
    breaks: {
      pending: 'batch-counted-twice',
      failed: 'failure-counted-twice',
      total: [
        'jobs: { x: { do: [{ transaction: [{ add: [y] }], outcomes: [rollback] }] } }',
        'requests: [[{ batch: [x] }]]',
      ],
    },
    keeps: {
      'a member that failed once and then succeeded': 'batch-retry-after-failure',
      'links that never ran': 'chain-in-batch-fails',
    },
  },
  'commit-before-run': {
    breaks: { 'a worker that is too quick': 'dispatch-before-commit' },
    keeps: {
      'an early push that is taken after the commit': ['requests: [[{ transaction: [{ dispatch: a }] }]]'],
      'a job that asked for beforeCommit, beside one that waits': [
        'settings: { afterCommit: true }',
        'requests: [[{ transaction: [{ dispatch: a, afterCommit: false }, { dispatch: b }] }]]',
        'schedule: [{ run: r1, until: push a }, { run: w1 }]',
      ],
    },
  },
  'rollback-discards': {
    breaks: {
      'an attempt that deadlocked': 'deadlock-retries',
      'a COMMIT that failed': 'commit-fails-then-retries',
      'an outer rollback on another connection': 'two-connections',
    },
    keeps: {
      'an inner rollback': 'inner-rollback',
      'a job that asked for beforeCommit, beside one that waits': [
        'settings: { afterCommit: true }',
        'requests: [[{ transaction: [{ dispatch: a, afterCommit: false }, { dispatch: b }], outcomes: [rollback] }]]',
      ],
    },
  },
  'commit-delivers': {
    breaks: { 'a crash before the deferred push': 'deferred-push-lost' },
    keeps: {
      'a crash just after it': [
        'settings: { afterCommit: true }',
        'requests: [[{ transaction: [{ dispatch: a }] }]]',
        'schedule: [{ run: r1, until: push a }, { crash: r1 }]',
      ],
      'a dispatch that was dropped as a duplicate': 'unique-head-dispatched',
      'work that was rolled back': 'outer-rollback',
    },
  },
  'unique-excludes': {
    breaks: {
      'a chain that takes no lock': 'unique-head-skips-lock',
      'a twin in the last second of uniqueFor': [
        twins('unique: true, uniqueFor: 60'),
        'requests: [[{ dispatch: u1 }], [{ chain: [u2] }]]',
        'schedule: [{ run: r1 }, { advance: 59 }, { run: r2 }]',
      ],
      'a twin that has started': [
        `jobs: { ${TWINS} }`,
        'requests: [[{ dispatch: u1 }], [{ chain: [u2] }]]',
        stopAt('run u1', '{ run: r2 }'),
      ],
    },
    keeps: {
      'uniqueFor has run out since the dispatch': 'unique-for-runs-from-dispatch',
      'an untilProcessing twin that has started': [
        twins('unique: untilProcessing'),
        'requests: [[{ dispatch: u1 }], [{ dispatch: u2 }]]',
        stopAt('run u1', '{ run: r2 }'),
      ],
      'a twin that an operator retried': [
        'jobs: { u1: { class: Sync, unique: true, outcomes: [throw, ok] }, u2: { class: Sync, unique: true } }',
        'requests: [[{ dispatch: u1 }], [{ dispatch: u2 }]]',
        'schedule: [{ run: r1 }, { run: w1 }, { retry: all }, { run: r2 }]',
      ],
    },
  },
  'unique-releases': {
    breaks: { 'a crash between lock and push': 'crash-between-lock-and-push' },
    keeps: {
      'the same crash with uniqueFor': [
        twins('unique: true, uniqueFor: 60'),
        'requests: [[{ dispatch: u1 }], [{ dispatch: u2 }]]',
        'schedule: [{ run: r1 }, { run: w1 }, { run: r2, until: lock u2 }, { crash: r2 }]',
      ],
      'a rollback that frees the lock': 'unique-rollback-releases',
    },
  },
  'unique-drop-covered': {
    breaks: {
      'a twin that is rolled back': 'unique-held-through-transaction',
      'an earlier twin that ran covers nothing': [
        `jobs: { ${TWINS} }`,
        'requests: [[{ dispatch: u1 }], [{ dispatch: u1 }], [{ dispatch: u2 }]]',
        'schedule: [{ run: r1 }, { run: w1 }, { run: r2, until: lock u1 }, { crash: r2 }]',
      ],
    },
    keeps: {
      'a twin that reaches the queue after the drop': [
        'settings: { afterCommit: true }',
        `jobs: { ${TWINS} }`,
        'requests: [[{ transaction: [{ dispatch: u1 }] }], [{ dispatch: u2 }]]',
        'schedule: [{ run: r1, until: lock u1 }, { run: r2 }]',
      ],
    },
  },
};
