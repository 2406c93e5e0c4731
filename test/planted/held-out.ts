// Written after the search was tuned. Tuning to these would spoil what they measure.

import type { Bug } from './bug.ts';

/** Each has a scenario that shows it, in `witnesses/`. */
export const HELD_OUT_BUGS: Bug[] = [
  {
    name: 'release-skips-backoff',
    target: 'redis',
    needs: [],
    file: 'redis/queue.ts',
    edits: [["redis.call('zadd', KEYS[2], ARGV[3], ARGV[2])", "redis.call('rpush', KEYS[1], ARGV[2])"]],
  },
  {
    name: 'lock-lifetime-set-afterwards',
    target: 'redis',
    needs: ['fault'],
    file: 'redis/locks.ts',
    edits: [
      [
        "seconds > 0 ? redis.set(keyOf(key), owner, 'EX', seconds, 'NX') : redis.set(keyOf(key), owner, 'NX');",
        "await redis.set(keyOf(key), owner, 'NX');",
      ],
      [
        "return (await set) === 'OK';",
        `if (set === 'OK' && seconds > 0) await redis.expire(keyOf(key), seconds);
         return set === 'OK';`,
      ],
    ],
  },
  {
    name: 'release-in-two-commands',
    target: 'redis',
    needs: ['fault'],
    file: 'redis/queue.ts',
    edits: [
      [
        'redis.eval(RELEASE, 3, ...keysOf(prefix, queue), receipt, `${attempts} ${payload}`, availableAt),',
        `redis.zrem(keysOf(prefix, queue)[2], receipt)
           .then(() => redis.zadd(keysOf(prefix, queue)[1], availableAt, attempts + ' ' + payload)),`,
      ],
    ],
  },
  {
    name: 'grown-batch-stays-finished',
    target: 'postgres',
    needs: [],
    file: 'postgres/ledger.ts',
    edits: [['pending + $2, finished = false', 'pending + $2']],
  },
  {
    name: 'lock-takeover-keeps-old-owner',
    target: 'postgres',
    needs: ['fault'],
    file: 'postgres/locks.ts',
    edits: [['SET owner = $2, expires_at = $3', 'SET expires_at = $3']],
  },
  {
    name: 'release-reads-attempts-from-row',
    target: 'postgres',
    needs: ['fault', 'race'],
    file: 'postgres/queue.ts',
    edits: [
      ['release({ queue, payload, attempts, receipt }', 'release({ queue, payload, receipt }'],
      [
        "await db.query('DELETE FROM jobs WHERE id = $1', [receipt]);",
        `const { rows } = await db.query('DELETE FROM jobs WHERE id = $1 RETURNING attempts', [receipt]);
         const attempts = rows[0]?.attempts ?? 0;`,
      ],
    ],
  },
  {
    name: 'savepoint-rollback-keeps-inner-callbacks',
    target: 'laravel-redis',
    needs: [],
    file: 'Database/DatabaseTransactionsManager.php',
    edits: [
      ['$this->removeCommittedTransactionsThatAreChildrenOf($this->currentTransaction[$connection]);', ''],
    ],
  },
  {
    name: 'exception-keeps-overlap-lock',
    target: 'laravel-redis',
    needs: [],
    file: 'Queue/Middleware/WithoutOverlapping.php',
    edits: [['try { $next($job); } finally { $lock->release(); }', '$next($job); $lock->release();']],
  },
  {
    name: 'then-rereads-pending-count',
    target: 'laravel-database',
    needs: ['race'],
    file: 'Bus/Batch.php',
    edits: [
      [
        '$counts->pendingJobs === 0 && $this->hasThenCallbacks()',
        '$this->hasThenCallbacks() && $this->fresh()?->pendingJobs === 0',
      ],
    ],
  },
  {
    name: 'retaken-job-keeps-old-reservation',
    target: 'laravel-database',
    needs: ['fault', 'race'],
    file: 'Queue/DatabaseQueue.php',
    edits: [["'reserved_at' => $job->touch(),", "'reserved_at' => $job->reserved_at ?? $job->touch(),"]],
  },
];
