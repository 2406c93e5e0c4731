// Written after the search was tuned. Tuning to these would spoil what they measure.

import type { Bug } from './bug.ts';

export const HELD_OUT_BUGS: Bug[] = [
  {
    name: 'batch-grows-by-read-and-write',
    target: 'postgres',
    needs: ['race'],
    file: 'postgres/ledger.ts',
    edits: [
      ['grow: (id, count) =>', 'grow: async (id, count) =>'],
      ['pending = pending + $2', 'pending = $3::integer + $2'],
      [
        '[id, count],',
        "[id, count, (await db.query('SELECT pending FROM batches WHERE id = $1', [id])).rows[0]?.pending],",
      ],
    ],
  },
  {
    name: 'expired-job-retaken-without-lock',
    target: 'postgres',
    needs: ['fault', 'race'],
    file: 'postgres/queue.ts',
    edits: [
      ['AND due_at <= $2', 'AND due_at <= $2 AND NOT reserved'],
      [
        'const [job] = rows;',
        `const expired = 'SELECT * FROM jobs WHERE queue = $1 AND due_at <= $2 AND reserved ORDER BY id LIMIT 1';
         const [job] = [...rows, ...(await db.query(expired, [queue, now])).rows].sort((a, b) => a.id - b.id);`,
      ],
    ],
  },
  {
    name: 'unlock-by-get-then-del',
    target: 'redis',
    needs: ['fault', 'race'],
    file: 'redis/locks.ts',
    edits: [
      [
        'redis.eval(RELEASE_IF_OWNER, 1, keyOf(key), owner)',
        'redis.get(keyOf(key)).then((holder) => holder === owner && redis.del(keyOf(key)))',
      ],
    ],
  },
  {
    name: 'lock-expires-a-second-late',
    target: 'postgres',
    needs: ['fault'],
    file: 'postgres/locks.ts',
    edits: [['locks.expires_at <= $4', 'locks.expires_at < $4']],
  },
  {
    name: 'queues-share-their-delayed-jobs',
    target: 'redis',
    needs: [],
    file: 'redis/queue.ts',
    edits: [['delayed:${queue}', 'delayed']],
  },
  {
    name: 'chain-forgets-its-queue',
    target: 'laravel-redis',
    needs: [],
    file: 'Bus/Queueable.php',
    edits: [['$next->chainQueue = $this->chainQueue;', '']],
  },
  {
    name: 'broken-batch-is-not-deleted',
    target: 'laravel-redis',
    needs: ['fault'],
    file: 'Bus/PendingBatch.php',
    edits: [['if (isset($batch)) { $repository->delete($batch->id); }', '']],
  },
  {
    name: 'catch-fires-for-each-failure',
    target: 'laravel-database',
    needs: [],
    file: 'Bus/Batch.php',
    edits: [['$counts->failedJobs === 1 && $this->hasCatchCallbacks()', '$this->hasCatchCallbacks()']],
  },
  {
    name: 'crashed-job-gets-one-more-try',
    target: 'laravel-database',
    needs: ['fault'],
    file: 'Queue/Worker.php',
    edits: [['$job->attempts() <= $maxTries', '$job->attempts() - 1 <= $maxTries']],
  },
  {
    name: 'commit-forgets-other-connections',
    target: 'laravel-redis',
    needs: [],
    file: 'Database/DatabaseTransactionsManager.php',
    edits: [
      [
        '$this->committedTransactions = $forOtherConnections->values();',
        '$this->committedTransactions = new Collection;',
      ],
    ],
  },
];
