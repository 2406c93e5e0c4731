// Written after the search was tuned. Tuning to these would spoil what they measure.

import type { Bug } from './bug.ts';

/** Each has a scenario that shows it, in `witnesses/`. */
export const HELD_OUT_BUGS: Bug[] = [
  {
    name: 'nothing-due-trims-the-whole-set',
    target: 'redis',
    needs: [],
    file: 'redis/queue.ts',
    edits: [
      [
        "for _, entry in ipairs(redis.call('zrangebyscore', KEYS[i], '-inf', ARGV[1])) do redis.call('zrem', KEYS[i], entry)",
        `local due = redis.call('zrangebyscore', KEYS[i], '-inf', ARGV[1])
         redis.call('zremrangebyrank', KEYS[i], 0, #due - 1)
         for _, entry in ipairs(due) do`,
      ],
    ],
  },
  {
    name: 'loser-renews-the-lock',
    target: 'redis',
    needs: [],
    file: 'redis/locks.ts',
    edits: [
      [
        "redis.set(keyOf(key), owner, 'EX', seconds, 'NX')",
        `redis.multi().set(keyOf(key), owner, 'NX').expire(keyOf(key), seconds).exec()
           .then((replies) => replies?.[0]?.[1])`,
      ],
    ],
  },
  {
    name: 'lock-error-cleans-up-any-holder',
    target: 'redis',
    needs: ['fault'],
    file: 'redis/locks.ts',
    edits: [
      [
        "return (await set) === 'OK';",
        `try {
           return (await set) === 'OK';
         } catch (error) {
           await redis.del(keyOf(key));
           throw error;
         }`,
      ],
    ],
  },
  {
    name: 'id-floor-passes-uncommitted-job',
    target: 'postgres',
    needs: ['race'],
    file: 'postgres/queue.ts',
    edits: [
      ['open: ({ db }) => ({', 'open: ({ db }, floors = new Map<string, string>()) => ({'],
      [
        'SELECT id, payload, attempts FROM jobs WHERE queue = $1',
        `SELECT id, payload, attempts, (SELECT min(id) FROM jobs WHERE queue = $1 AND id >= $3) AS floor
         FROM jobs WHERE queue = $1 AND id >= $3`,
      ],
      ['[queue, now],', '[queue, now, floors.get(queue) ?? 0],'],
      ['const attempts =', 'floors.set(queue, job.floor);\nconst attempts ='],
    ],
  },
  {
    name: 'batch-record-cached-by-process',
    target: 'postgres',
    needs: ['race'],
    file: 'postgres/ledger.ts',
    edits: [
      [
        'export const postgresLedger',
        `function withCache(open) {
           return ({ db }) => {
             const reads = new Map();
             const query = async (text, values) => {
               if (!/^SELECT .* WHERE id = .1$/.test(text)) {
                 reads.delete(values[0]);
                 return db.query(text, values);
               }
               if (!reads.has(values[0])) reads.set(values[0], await db.query(text, values));
               return reads.get(values[0]);
             };
             return open({ db: { query } });
           };
         }
         export const postgresLedger`,
      ],
      ['open: ({ db }) => ({', 'open: withCache(({ db }) => ({'],
      ['[])).rows, }),', '[])).rows,\n})),'],
    ],
  },
  {
    name: 'deliveries-share-a-lock-owner',
    target: 'laravel-redis',
    needs: ['fault', 'race'],
    file: 'Queue/Middleware/WithoutOverlapping.php',
    edits: [
      [
        '$this->getLockKey($job), $this->expiresAfter',
        '$this->getLockKey($job), $this->expiresAfter, $job->job?->uuid()',
      ],
    ],
  },
  {
    name: 'timeout-is-not-an-exception',
    target: 'laravel-redis',
    needs: [],
    file: 'Queue/Worker.php',
    edits: [['$this->markJobAsFailedIfWillExceedMaxExceptions( $job->getConnectionName(), $job, $e );', '']],
  },
  {
    name: 'delete-skips-a-locked-row',
    target: 'laravel-database',
    needs: ['fault', 'race'],
    file: 'Queue/DatabaseQueue.php',
    edits: [['->lockForUpdate()->find($id)', '->lock($this->getLockForPopping())->find($id)']],
  },
  {
    name: 'statement-resent-outside-its-transaction',
    target: 'laravel-database',
    needs: ['fault'],
    file: 'Database/Connection.php',
    edits: [['if ($this->transactions >= 1) { throw $e; }', '']],
  },
  {
    name: 'job-deleted-before-its-hand-off',
    target: 'laravel-database',
    needs: ['fault'],
    file: 'Queue/CallQueuedHandler.php',
    edits: [
      ['if (! $job->isDeletedOrReleased()) { $job->delete(); }', ''],
      [
        'if (! $job->hasFailed() && ! $job->isReleased()) {',
        `if (! $job->isDeletedOrReleased()) { $job->delete(); }
         if (! $job->hasFailed() && ! $job->isReleased()) {`,
      ],
    ],
  },
];
