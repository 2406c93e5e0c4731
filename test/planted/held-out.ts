// Written after the search was tuned. Tuning to these would spoil what they measure.

import type { Bug } from './bug.ts';

/** Each has a scenario that shows it, in `witnesses/`. */
export const HELD_OUT_BUGS: Bug[] = [
  {
    name: 'later-job-overwrites-next-due-marker',
    target: 'redis',
    needs: [],
    file: 'redis/queue.ts',
    edits: [
      [
        "else redis.call('zadd', key, score, entry) end",
        `else
           redis.call('zadd', key, score, entry)
           redis.call('set', key .. ':next', score)
         end`,
      ],
      [
        'for i = 2, 3 do',
        `local due = tonumber(redis.call('get', KEYS[2] .. ':next') or 0) <= tonumber(ARGV[1])
         for i = due and 2 or 3, 3 do`,
      ],
      [
        "redis.call('zadd', KEYS[2], ARGV[3], ARGV[2])",
        `redis.call('zadd', KEYS[2], ARGV[3], ARGV[2])
         redis.call('del', KEYS[2] .. ':next')`,
      ],
    ],
  },
  {
    name: 'queues-share-a-sweep-throttle',
    target: 'redis',
    needs: ['fault'],
    file: 'redis/queue.ts',
    edits: [
      ['open: ({ redis, prefix }) => ({', 'open: ({ redis, prefix }, sweptAt = -1) => ({'],
      ['for i = 2, 3 do', "for i = 2, ARGV[3] == 'sweep' and 3 or 2 do"],
      [
        'now, until)) as string | null;',
        `now, until, now > sweptAt ? 'sweep' : '')) as string | null;
         sweptAt = now;`,
      ],
    ],
  },
  {
    name: 'deliveries-share-an-attempt-counter',
    target: 'redis',
    needs: ['fault', 'race'],
    file: 'redis/queue.ts',
    edits: [
      ['(attempts + 1)', "redis.call('hincrby', KEYS[3] .. ':attempts', payload, 1)"],
      [
        'delete: ({ queue, receipt }) => redis.zrem(keysOf(prefix, queue)[2], receipt),',
        `delete: ({ queue, payload, receipt }) => redis.eval(
           "redis.call('zrem', KEYS[1], ARGV[1]) redis.call('hdel', KEYS[1] .. ':attempts', ARGV[2])",
           1, keysOf(prefix, queue)[2], receipt, payload),`,
      ],
    ],
  },
  {
    name: 'locked-head-hides-the-queue',
    target: 'postgres',
    needs: ['race'],
    file: 'postgres/queue.ts',
    edits: [
      [
        'ORDER BY id LIMIT 1 FOR UPDATE',
        'AND id = (SELECT min(id) FROM jobs WHERE queue = $1 AND due_at <= $2) FOR UPDATE',
      ],
    ],
  },
  {
    name: 'finished-job-stays-once-retaken',
    target: 'postgres',
    needs: ['fault', 'race'],
    file: 'postgres/queue.ts',
    edits: [
      [
        "delete: ({ receipt }) => db.query('DELETE FROM jobs WHERE id = $1', [receipt])",
        `delete: ({ receipt, attempts }) =>
           db.query('DELETE FROM jobs WHERE id = $1 AND attempts = $2', [receipt, attempts])`,
      ],
    ],
  },
  {
    name: 'job-marked-deleted-after-the-reply',
    target: 'laravel-redis',
    needs: ['fault'],
    file: 'Queue/Jobs/RedisJob.php',
    edits: [
      ['parent::delete();', ''],
      ['deleteReserved($this->queue, $this);', 'deleteReserved($this->queue, $this); parent::delete();'],
    ],
  },
  {
    name: 'until-processing-lock-freed-twice',
    target: 'laravel-redis',
    needs: [],
    file: 'Queue/CallQueuedHandler.php',
    edits: [
      [
        '->then(function ($command) use ($job, &$lockReleased)',
        '->then(function ($command) use ($job, $lockReleased)',
      ],
    ],
  },
  {
    name: 'chain-waits-for-a-flawless-batch',
    target: 'laravel-redis',
    needs: [],
    file: 'Bus/ChainedBatch.php',
    edits: [['$batch->finally(', '$batch->then(']],
  },
  {
    name: 'poll-error-fails-the-previous-job',
    target: 'laravel-database',
    needs: ['fault'],
    file: 'Queue/DatabaseQueue.php',
    edits: [
      ['protected $table;', 'protected $table; protected $picked;'],
      ['$jobRecord = null;', '$jobRecord = &$this->picked;'],
    ],
  },
  {
    name: 'throwing-failed-hook-hides-the-failure',
    target: 'laravel-database',
    needs: [],
    file: 'Queue/Jobs/Job.php',
    edits: [
      ['} finally {', '} catch (Throwable $thrown) { throw $thrown; }'],
      ['new ManuallyFailedException )); }', 'new ManuallyFailedException));'],
    ],
  },
];
