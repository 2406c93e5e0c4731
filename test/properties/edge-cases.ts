// More cases for the guarantees: the fine print, and the rarer statements. The labels are model-labelled,
// from docs/guarantees.md and docs/scenarios.md.

import type { Cases } from './guarantee-cases.ts';
import { CRASH, type Source, stopAt } from './trials.ts';

const IDLE = 'jobs: { a: { queue: idle } }';
const CHAIN = 'requests: [[{ chain: [a, b] }]]';
const CAPPED = 'requests: [[{ chain: [a, b], times: 2, atOnce: 1 }]]';
const TWICE = 'requests: [[{ dispatch: a }], [{ dispatch: a }]]';
const IDLE_MEMBER = ['jobs: { y: { queue: idle } }', 'requests: [[{ chain: [{ batch: [[x, y]] }, last] }]]'];

const charge = (bound: string, call = '{ call: card }') => [
  `require: [card ${bound}]`,
  `jobs: { a: { tries: 2, do: [${call}] } }`,
];
const REPEATED = ['requests: [[{ dispatch: a }]]', stopAt('call card', CRASH)];
const cleared = (request: string, ...steps: string[]) => [
  `requests: [[${request}]]`,
  `schedule: [${[...steps, '{ run: r1 }', '{ clear: default }'].join(', ')}]`,
];

export const EDGE_CASES: Cases = {
  'job-not-lost': {
    breaks: {
      'a job that is deleted for a missing model': [
        'jobs: { a: { model: row, deleteWhenMissingModels: true } }',
        'requests: [[{ write: row }, { dispatch: a }, { delete: row }]]',
      ],
      'a clear of another queue excuses nothing': [
        'jobs: { a: { outcomes: [throw] } }',
        'requests: [[{ dispatch: a }]]',
        stopAt('run a', '{ clear: other }', '{ run: w1, until: delete a }', CRASH),
      ],
    },
    keeps: {
      'a job that was cleared': cleared('{ dispatch: a }'),
      'a job that middleware skipped': ['jobs: { a: { middleware: [skip] } }', CHAIN],
    },
  },
  'chain-link-once': {
    breaks: {
      'a second hand-off inside a batch': [
        'jobs: { a: { tries: 2 } }',
        'requests: [[{ batch: [[a, b]] }]]',
        stopAt('push b', CRASH),
      ],
    },
    keeps: {
      'a retryBatch from a request': [
        'jobs: { b: { outcomes: [throw, ok] } }',
        'requests: [[{ batch: [[a, b]] }], [{ retryBatch: batch }]]',
        stopAt('fail b', '{ run: r2 }'),
      ],
    },
  },
  'chain-completes': {
    breaks: {
      'a prepended job that is dropped': [
        'jobs: { a: { do: [{ prepend: [u] }] }, u: { unique: true, queue: idle } }',
        'requests: [[{ chain: [a, b] }, { dispatch: u }]]',
      ],
      'a lenient batch step that never hands on': [
        'jobs: { x: { outcomes: [throw] } }',
        'requests: [[{ chain: [{ batch: [[x, y]], allowFailures: true }, last] }]]',
      ],
      'a last link that is deleted for a missing model': [
        'jobs: { a: { model: row, deleteWhenMissingModels: true } }',
        'requests: [[{ write: row }, { chain: [a] }, { delete: row }]]',
      ],
    },
    keeps: {
      'a link that failed, and is still on record': ['jobs: { a: { outcomes: [fail] } }', CHAIN],
      'a link that was cleared': cleared('{ chain: [a, b] }'),
      'a link on a queue that nobody polls': [IDLE, CHAIN],
      'a member of a batch step on such a queue': IDLE_MEMBER,
      'a prepended job that failed': [
        'jobs: { a: { do: [{ prepend: [p] }] }, p: { outcomes: [throw] } }',
        CHAIN,
      ],
      'a job that a prepended job prepended, which failed': [
        'jobs: { a: { do: [{ prepend: [p] }] }, p: { do: [{ prepend: [q] }] }, q: { outcomes: [throw] } }',
        CHAIN,
      ],
    },
  },
  'chain-ends-one-way': {
    breaks: {
      'catch for a member of a batch step that had handed on': [
        'requests: [[{ chain: [{ batch: [x] }, last] }]]',
        stopAt('push last', CRASH),
      ],
    },
    keeps: {
      'catch for an appended job, which ran last': [
        'jobs: { a: { do: [{ append: [z] }] }, z: { outcomes: [throw] } }',
        CHAIN,
      ],
      'a catch that dispatches a job that throws, on the sync queue': [
        'settings: { sync: true }',
        'jobs: { b: { outcomes: [throw] }, x: { outcomes: [throw] } }',
        'requests: [[{ chain: [a, b], catch: [{ dispatch: x }] }]]',
      ],
      'catch for a member of a batch step that came second': [
        'jobs: { x: { outcomes: [throw] } }',
        'requests: [[{ chain: [a, { batch: [x] }, last] }]]',
      ],
    },
  },
  'batch-callback-once': {
    breaks: {
      'a then that adds to its batch': [
        'requests: [[{ batch: [x], then: [{ claim: once, do: [{ add: [y] }] }] }]]',
      ],
    },
    keeps: { 'progress for each member': ['requests: [[{ batch: [x, y], progress: [] }]]'] },
  },
  'batch-counts-true': {
    breaks: {
      'a job that runs again and adds its members again': [
        'settings: { afterCommit: true }',
        'jobs: { x: { tries: 2, do: [{ transaction: [{ add: [y] }] }] } }',
        'requests: [[{ batch: [x] }]]',
        stopAt('count x', CRASH),
      ],
    },
    keeps: {
      'a link that throws on the sync queue, after a batch of its own has run': [
        'settings: { sync: true }',
        'jobs: { a: { do: [{ batch: [x] }], outcomes: [throw] } }',
        CHAIN,
      ],
      'a member that fails on the sync queue, and is counted only once the next has run': [
        'settings: { sync: true }',
        'jobs: { a: { outcomes: [fail] } }',
        'requests: [[{ batch: [a, b] }]]',
      ],
      'a crash between counting members and pushing them': [
        'settings: { afterCommit: true }',
        'requests: [[{ transaction: [{ batch: [x, y] }] }]]',
        'schedule: [{ run: r1, until: commit }, { crash: r1 }]',
      ],
      'a deferred push that is refused inside the statement': [
        'settings: { afterCommit: true }',
        'jobs: { x: { do: [{ add: [y, z] }] } }',
        'requests: [[{ batch: [x] }]]',
        'schedule: [{ run: r1 }, { refuse: w1, at: push y }]',
      ],
      'a push that is refused, and takes the count with it': [
        'jobs: { x: { do: [{ add: [y, z] }] } }',
        'requests: [[{ batch: [x] }]]',
        'schedule: [{ run: r1 }, { refuse: w1, at: push y }]',
      ],
      'an addition that was rolled back before any push': [
        'settings: { afterCommit: true }',
        'jobs: { x: { do: [{ transaction: [{ add: [y] }], outcomes: [rollback] }] } }',
        'requests: [[{ batch: [x] }]]',
      ],
    },
  },
  'commit-before-run': {
    breaks: {
      'the sync queue': ['settings: { sync: true }', 'requests: [[{ transaction: [{ dispatch: a }] }]]'],
    },
    keeps: {
      'a start after the rollback, while the request goes on': [
        'requests: [[{ transaction: [{ dispatch: a }], outcomes: [rollback] }, { call: pause }]]',
        'schedule: [{ run: r1, until: call pause }, { run: w1 }]',
      ],
      'a start after the request has crashed': [
        'requests: [[{ transaction: [{ dispatch: a }] }]]',
        'schedule: [{ run: r1, until: push a }, { crash: r1 }]',
      ],
      'a start after the request has thrown': [
        'requests: [[{ transaction: [{ dispatch: a }, { throw: oops }] }]]',
      ],
    },
  },
  'rollback-discards': {
    breaks: {
      'a crash before the dispatch returned': [
        'requests: [[{ transaction: [{ dispatch: a }] }]]',
        'schedule: [{ run: r1, until: push a }, { crash: r1 }]',
      ],
    },
    keeps: {},
  },
  'commit-delivers': {
    breaks: {},
    keeps: {
      'a dispatch that threw, after one that returned': [
        'requests: [[{ dispatch: a }, { dispatch: b }]]',
        'schedule: [{ refuse: r1, at: push b }]',
      ],
    },
  },
  'unique-excludes': {
    breaks: {
      'an untilProcessing twin that has yet to start': [
        'jobs: { a: { unique: untilProcessing } }',
        'requests: [[{ dispatch: a }, { push: a }]]',
      ],
    },
    keeps: {
      'a twin that has succeeded, and is not deleted yet': [
        'jobs: { a: { unique: true } }',
        TWICE,
        stopAt('unlock a', '{ run: r2 }'),
      ],
      "an operator's retry beside a twin": [
        'jobs: { a: { unique: true, outcomes: [throw, ok] } }',
        TWICE,
        stopAt('fail a', '{ run: r2 }', '{ retry: all }'),
      ],
      'a twin that was cleared': [
        'jobs: { a: { unique: true } }',
        'requests: [[{ push: a }, { clear: default }, { push: a }]]',
      ],
      'uniqueFor runs from a deferred dispatch that took no lock': [
        'settings: { afterCommit: true }',
        'jobs: { a: { unique: true, uniqueFor: 60 } }',
        'requests: [[{ transaction: [{ chain: [a] }, { call: pause }] }], [{ dispatch: a }]]',
        'schedule: [{ run: r1, until: call pause }, { advance: 60 }, { run: r1 }, { run: r2 }]',
      ],
    },
  },
  'unique-drop-covered': {
    breaks: {},
    keeps: {
      'a twin that takes the lock while the job is asking for it': [
        'settings: { databaseLocks: true }',
        'jobs: { a: { unique: true } }',
        'requests: [[{ transaction: [{ dispatch: a }, { call: pause }] }], [{ dispatch: a }]]',
        'schedule: [{ run: r1, until: call pause }, { run: r2 }]',
      ],
    },
  },
  'card at most once': {
    breaks: {
      'a job that runs again': [...charge('at most once'), ...REPEATED],
      'two keys': [
        ...charge('at most once', '{ call: card, key: one }, { call: card, key: two }'),
        'requests: [[{ dispatch: a }]]',
      ],
    },
    keeps: {
      'the same with a key': [...charge('at most once', '{ call: card, key: order }'), ...REPEATED],
      'no call at all': [...charge('at most once'), ...cleared('{ dispatch: a }')],
    },
  },
  'card at least once': {
    breaks: {
      'a job that is cleared': [...charge('at least once'), ...cleared('{ dispatch: a }')],
      'a request that threw after the job was queued': [
        ...charge('at least once'),
        ...cleared('{ dispatch: a }, { throw: oops }'),
      ],
      'a request that threw after the chain was queued': [
        ...charge('at least once'),
        ...cleared('{ chain: [first, a] }, { throw: oops }'),
      ],
      'a worker that crashed before it dispatched the job': [
        'require: [card at least once]',
        'jobs: { first: { do: [{ call: pause }, { dispatch: a }] }, a: { do: [{ call: card }] } }',
        'requests: [[{ dispatch: first }]]',
        stopAt('call pause', CRASH),
      ],
    },
    keeps: {
      'one call': [...charge('at least once'), 'requests: [[{ dispatch: a }]]'],
      'two calls': [...charge('at least once'), ...REPEATED],
    },
  },
  'card exactly once': {
    breaks: {
      'two calls': [...charge('exactly once'), ...REPEATED],
      none: [...charge('exactly once'), ...cleared('{ dispatch: a }')],
    },
    keeps: {
      'a request that crashed before the job was queued': [
        ...charge('exactly once'),
        'requests: [[{ write: order }, { dispatch: a }]]',
        'schedule: [{ run: r1, until: write order }, { crash: r1 }]',
      ],
      'a request that threw when only a job with another call was queued': [
        'require: [card exactly once]',
        'jobs: { a: { do: [{ call: card }] }, b: { do: [{ call: mail }] } }',
        'requests: [[{ dispatch: b }, { clear: other }, { throw: oops }, { dispatch: a }]]',
      ],
    },
  },
  'cap-keeps-slots': {
    breaks: {
      'a chain that is cleared': [CAPPED, 'schedule: [{ run: r1 }, { clear: default }]'],
      'a first chain whose deferred push is lost': [
        'settings: { afterCommit: true }',
        'requests: [[{ transaction: [{ chain: [a], times: 2, atOnce: 1 }] }]]',
        'schedule: [{ run: r1, until: commit }, { crash: r1 }]',
      ],
      'a later chain that never reaches the queue': [
        CAPPED,
        stopAt('callback chain.then', '{ refuse: w1, at: push a }'),
      ],
      'a first chain that is queued by a request that crashes': [
        'requests: [[{ chain: [a], times: 2, atOnce: 1 }]]',
        'schedule: [{ run: r1, until: push a }, { crash: r1 }, { clear: default }]',
      ],
    },
    keeps: {
      'chains that succeed': [CAPPED],
      'a chain with no cap beside them': [
        'requests: [[{ chain: [a], times: 2, atOnce: 1 }, { chain: [b] }]]',
      ],
      'chains that fail': ['jobs: { a: { outcomes: [throw] } }', CAPPED],
      'a chain on a queue that nobody polls': [IDLE, CAPPED],
    },
  },
};

/** Runs that come close to a guarantee, and do not put it to the test. */
export const UNTESTED: [guarantee: string, what: string, source: Source][] = [
  [
    'job-not-lost',
    'the sync queue',
    ['settings: { sync: true }', 'jobs: { a: { outcomes: [throw] } }', CHAIN],
  ],
  ['batch-settles', 'a member that is still waiting', IDLE_MEMBER],
  ['batch-then-after-all', "a chain's then", [CAPPED]],
  ['unique-excludes', 'jobs that are not unique', [TWICE]],
  [
    'unique-releases',
    'a job that is still waiting',
    ['jobs: { a: { unique: true, queue: idle } }', 'requests: [[{ dispatch: a }]]'],
  ],
  [
    'unique-releases',
    'a job that was never dispatched',
    ['jobs: { a: { unique: true } }', 'requests: [[{ throw: oops }, { dispatch: a }]]'],
  ],
  [
    'rollback-discards',
    'a dispatch that was never reached',
    ['requests: [[{ transaction: [{ throw: oops }, { dispatch: a }] }]]'],
  ],
  [
    'cap-keeps-slots',
    'chains that were never dispatched',
    ['requests: [[{ throw: oops }, { chain: [a], times: 2, atOnce: 1 }]]'],
  ],
  [
    'cap-keeps-slots',
    'chains that were rolled back',
    [
      'settings: { afterCommit: true }',
      'requests: [[{ transaction: [{ chain: [a], times: 2, atOnce: 1 }], outcomes: [rollback] }]]',
    ],
  ],
];
