// What Laravel has had wrong and put right, where no other stop tells the two apart. A fix can be undone.

import type { Statement } from '../../scenario/types.ts';
import { DEFERRING, dispatch, lost, of, run, type Stops, scheduled, twins, under } from './parts.ts';

const DATABASE_LOCKS = { databaseLocks: true };
const UNIQUE = { a: { unique: true }, b: { unique: true } };

function locking(first: string, second: string): Statement[] {
  return [{ transaction: [dispatch(first), { call: first }, dispatch(second)] }];
}

export const FIXES: Stops = {
  'members wait for the commit of their batch on another connection': under(
    { ...DEFERRING, jobsConnection: 'separate' },
    of({}, { batch: ['a'] }),
  ),
  'a link that never took its lock is rolled back': under(
    DEFERRING,
    of(twins({}).jobs, dispatch('a'), { transaction: [{ chain: ['b'] }], outcomes: ['rollback'] }),
  ),
  'a member that never took its lock is tried again while a twin holds it': scheduled(
    {
      ...twins({ unique: 'untilProcessing', tries: 2, outcomes: ['release', 'ok'] }),
      requests: [[{ batch: ['a'] }], [dispatch('b')]],
    },
    run('r1'),
    run('w1'),
    run('r2'),
  ),
  'a member fails for its model, and is retried': scheduled(
    of({ a: { model: 'order' } }, { batch: ['a'] }),
    'drain',
    { retry: 'all' },
  ),
  'the ROLLBACK after a timeout is refused': scheduled(
    of({ a: { do: [{ transaction: [{ sleep: 61 }] }] } }, dispatch('a')),
    run('r1'),
    run('w1'),
    { refuse: 'w1' },
  ),
  'a batch cannot be read once its member has cancelled it': scheduled(
    of({ a: { do: [{ cancel: 'batch' }] } }, { batch: ['a'] }),
    run('r1'),
    run('w1', 'reserve a'),
    { run: 'w1', steps: 2 },
    { refuse: 'w1' },
  ),
  'a transaction finds a database lock taken': under(
    DATABASE_LOCKS,
    of(UNIQUE, dispatch('a'), { transaction: [dispatch('a'), dispatch('b')] }),
  ),
  'two transactions take database locks in opposite orders': scheduled(
    { settings: DATABASE_LOCKS, jobs: UNIQUE, requests: [locking('a', 'b'), locking('b', 'a')] },
    run('r1', 'call a'),
    run('r2'),
    run('r1'),
  ),
  'the reply to the COMMIT of a database lock is lost': scheduled(
    under({ ...DEFERRING, ...DATABASE_LOCKS }, of({ a: { unique: true } }, { transaction: [dispatch('a')] })),
    lost('r1', 'commit'),
  ),
};
