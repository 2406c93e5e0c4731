// What goes wrong in a queue, a lock or a batch's record, whoever wrote it.

import type { Scenario } from '../../scenario/types.ts';
import {
  alone,
  dispatch,
  EXPIRY,
  lockstep,
  lost,
  of,
  refused,
  run,
  type Stops,
  scheduled,
  TWO_QUEUES,
  TWO_WORKERS,
  twins,
  under,
} from './parts.ts';

const BATCH = under(TWO_WORKERS, of({}, { batch: ['a', 'b'] }));
const EXPIRING = twins({ uniqueFor: 60 });
const TRIPLETS: Scenario = { ...EXPIRING, requests: [[dispatch('a')], [dispatch('b')], [dispatch('b')]] };
const TWO_UNIQUE: Scenario = {
  jobs: { a: { unique: true }, b: { unique: true } },
  requests: [[dispatch('a')], [dispatch('b')]],
};
const RELEASED = alone({ tries: 3, outcomes: ['release', 'ok'] });
const OUTLIVING = [run('r1'), run('w1', 'run a'), EXPIRY, run('w2', 'run a'), run('w1')];
const ONE_MORE = { run: 'w1', steps: 1 };

export const STORAGE: Stops = {
  'a worker outlives its reservation, and then releases': scheduled(RELEASED, OUTLIVING),
  'two workers race for an expired job and a delayed one': scheduled(
    under({ workers: 3 }, of({}, dispatch('a'), dispatch('b', { delay: 90 }))),
    run('r1'),
    run('w1', 'reserve a'),
    EXPIRY,
    lockstep('w2', 'w3', 6),
  ),
  'twins race for their lock, and the winner is released and fails': scheduled(
    twins({ uniqueFor: 60, tries: 3, outcomes: ['throw', 'release', 'throw'] }),
    lockstep('r1', 'r2', 3),
  ),
  'a lock runs out to the second, and is taken over': scheduled(
    TRIPLETS,
    run('r1'),
    { advance: 59 },
    run('r2'),
    { advance: 1 },
    run('r3'),
  ),
  'names differ only in case, or in how they end': under(
    { queues: ['mail', 'Mail'] },
    of(
      {
        a: { class: 'Sync', unique: true, uniqueId: 'x', queue: 'mail' },
        b: { class: 'Sync', unique: true, uniqueId: 'X', queue: 'Mail' },
        c: { class: 'Sync', unique: true, uniqueId: 'x é', queue: 'mail2' },
      },
      dispatch('c'),
      dispatch('b'),
      dispatch('a'),
    ),
  ),
  'the replies to a lock and to a push are lost': scheduled(
    TWO_UNIQUE,
    lost('r1', 'lock a'),
    lost('r2', 'push b'),
    run('w1'),
  ),
  'two reservations expire at once': scheduled(
    under({ workers: 3 }, of({}, dispatch('a'), dispatch('b'))),
    run('r1'),
    run('w1', 'reserve a'),
    run('w2', 'reserve b'),
    { advance: 200 },
    run('w3'),
  ),
  'two workers go through a batch in step': scheduled(BATCH, run('r1'), lockstep('w1', 'w2', 12)),
  'jobs fall due on two queues, together and apart': scheduled(
    under(
      TWO_QUEUES,
      of(
        { a: { tries: 2, outcomes: ['release', 'ok'] }, d: { queue: 'high' } },
        dispatch('a'),
        dispatch('b', { delay: 10 }),
        dispatch('c', { delay: 5 }),
        dispatch('d', { delay: 11 }),
      ),
    ),
    run('r1'),
    { advance: 10 },
  ),
  'twins race for a lock that has run out': scheduled(
    TRIPLETS,
    run('r1'),
    { advance: 60 },
    lockstep('r2', 'r3', 3),
  ),
  'a lock and a push are refused': scheduled(TWO_UNIQUE, { refuse: 'r1' }, run('r2', 'lock b'), {
    refuse: 'r2',
  }),
  'the replies to an unlock and to a delete are lost': scheduled(
    twins({}),
    run('r1'),
    lost('w1', 'unlock a'),
    run('r2'),
    run('w1'),
    lost('w1', 'delete b'),
  ),
  'a request dies with its lock, and a worker with its job': scheduled(
    {
      jobs: { a: { unique: true, uniqueFor: 60 }, b: { tries: 2 } },
      requests: [[dispatch('a')], [dispatch('b')]],
    },
    run('r1', 'lock a'),
    { crash: 'r1' },
    run('r2'),
    run('w1', 'reserve b'),
    { crash: 'w1' },
  ),
  'two members fail in step': scheduled(
    { ...BATCH, jobs: { a: { outcomes: ['throw'] }, b: { outcomes: ['throw'] } } },
    run('r1'),
    lockstep('w1', 'w2', 20),
  ),
  'a finished batch grows, and its neighbour fails': of(
    { b: { outcomes: ['fail'] } },
    { batch: ['a'], then: [{ claim: 'more', do: [{ add: ['c'] }] }] },
    { batch: ['b'], name: 'second' },
  ),
  'a worker outlives its reservation, and then deletes': scheduled(
    alone({ tries: 3, outcomes: ['ok', 'release', 'ok'] }),
    OUTLIVING,
  ),
  'a lock runs out while it is being freed': scheduled(
    EXPIRING,
    run('r1'),
    run('w1', 'run a'),
    ONE_MORE,
    { advance: 60 },
    run('r2'),
  ),
  'an unlock and a delete are refused': scheduled(
    of({ a: { unique: true }, b: { outcomes: ['throw'] } }, dispatch('a'), dispatch('b')),
    run('r1'),
    refused('w1', 'unlock a'),
    refused('w1', 'delete b'),
  ),
  'a member is counted twice': scheduled(
    under(TWO_WORKERS, of({ a: { tries: 2 } }, { batch: ['a'] })),
    run('r1'),
    run('w1', 'count a'),
    EXPIRY,
    run('w2'),
  ),
  'the replies to a reservation and to a release are lost': scheduled(
    under(TWO_WORKERS, of({ b: { tries: 3, outcomes: ['release', 'ok'] } }, dispatch('a'), dispatch('b'))),
    run('r1'),
    lost('w1', 'reserve a'),
    run('w1'),
    lost('w1', 'release b'),
    run('w2'),
  ),
  'a member is overtaken once it is counted': scheduled(BATCH, run('r1'), run('w1', 'count a'), run('w2')),
  'the replies to a batch and to a count are lost': scheduled(
    { requests: [[{ batch: ['a'] }], [{ batch: ['b'], name: 'second' }]] },
    run('r1'),
    lost('r2', 'push b'),
    run('r2'),
    lost('w1', 'count a'),
  ),
  'a member is overtaken while it cancels its batch': scheduled(
    { ...BATCH, jobs: { a: { outcomes: ['fail'] } } },
    run('r1'),
    run('w1', 'count a'),
    ONE_MORE,
    run('w2'),
  ),
  'two members grow their batch at once': scheduled(
    { ...BATCH, jobs: { a: { do: [{ add: ['c'] }] }, b: { do: [{ add: ['d'] }] } } },
    run('r1'),
    lockstep('w1', 'w2', 8),
  ),
  'a release and a count are refused': scheduled(
    of({ a: { tries: 2, outcomes: ['release', 'ok'] } }, { batch: ['a', 'b'] }),
    run('r1'),
    refused('w1', 'release a'),
    refused('w1', 'count b'),
  ),
  'a push waits for its commit while a later job comes and goes': scheduled(
    { requests: [[{ transaction: [dispatch('a'), { call: 'card' }] }], [dispatch('b')]] },
    run('r1', 'call card'),
    run('r2'),
    run('w1'),
  ),
  'a worker outlives its reservation and its lock, which its rival holds by then': scheduled(
    under(
      TWO_WORKERS,
      of(
        { a: { tries: 2, middleware: [{ withoutOverlapping: 'key', expireAfter: 60 }] } },
        { chain: ['a', 'b'] },
      ),
    ),
    OUTLIVING,
  ),
  'a worker outlives its reservation, and both it and its rival fail': scheduled(
    under(TWO_WORKERS, of({ a: { tries: 2, unique: true, outcomes: ['fail', 'throw'] } }, dispatch('a'))),
    OUTLIVING,
  ),
  'more jobs wait than one digit can count': of({}, ...Array.from('kjihgfedcba', (job) => dispatch(job))),
};
