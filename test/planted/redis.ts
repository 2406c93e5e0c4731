import type { Bug } from './bug.ts';

const RESERVE_CALL =
  'const entry = (await redis.eval(RESERVE, 3, ...keysOf(prefix, queue), now, until)) as string | null;';
const queue = { target: 'redis', file: 'redis/queue.ts' } as const;
const locks = { target: 'redis', file: 'redis/locks.ts' } as const;

export const REDIS_BUGS: Bug[] = [
  {
    name: 'pop-in-two-commands',
    ...queue,
    needs: ['race'],
    edits: [
      [
        "local entry = redis.call('lpop', KEYS[1])",
        `if not ARGV[3] then return redis.call('lindex', KEYS[1], 0) end
         local entry = ARGV[3]
         redis.call('lrem', KEYS[1], 1, entry)`,
      ],
      [
        RESERVE_CALL,
        `const head = await redis.eval(RESERVE, 3, ...keysOf(prefix, queue), now, until);
         const entry = head && (await redis.eval(RESERVE, 3, ...keysOf(prefix, queue), now, until, head));`,
      ],
    ],
  },
  {
    name: 'lock-by-get-then-set',
    ...locks,
    needs: ['race'],
    edits: [
      ['const set =', 'if (await redis.get(keyOf(key))) return false;\nconst set ='],
      ["seconds, 'NX')", 'seconds)'],
      ["owner, 'NX')", 'owner)'],
    ],
  },
  {
    name: 'release-forgets-attempts',
    ...queue,
    needs: [],
    edits: [['receipt, `${attempts} ${payload}`', 'receipt, `0 ${payload}`']],
  },
  {
    name: 'lock-lifetime-in-milliseconds',
    ...locks,
    needs: [],
    edits: [["'EX', seconds", "'EX', seconds * 1000"]],
  },
  {
    name: 'reservations-never-expire',
    ...queue,
    needs: ['fault'],
    edits: [['for i = 2, 3 do', 'for i = 2, 2 do']],
  },
  {
    name: 'due-jobs-jump-the-queue',
    ...queue,
    needs: [],
    edits: [["redis.call('rpush', KEYS[1], entry)", "redis.call('lpush', KEYS[1], entry)"]],
  },
  {
    name: 'unlock-ignores-owner',
    ...locks,
    needs: ['fault'],
    edits: [['owner === undefined ?', 'true ?']],
  },
  {
    name: 'late-release-is-dropped',
    ...queue,
    needs: ['fault', 'race'],
    edits: [
      [
        "redis.call('zrem', KEYS[3], ARGV[1])",
        "if redis.call('zrem', KEYS[3], ARGV[1]) == 0 then return end",
      ],
    ],
  },
  {
    name: 'expired-jobs-moved-by-the-client',
    ...queue,
    needs: ['fault', 'race'],
    edits: [
      ['for i = 2, 3 do', 'for i = 2, 2 do'],
      [
        RESERVE_CALL,
        `const [ready, , reserved] = keysOf(prefix, queue);
         for (const expired of await redis.zrangebyscore(reserved, '-inf', now))
           await redis.multi().zrem(reserved, expired).rpush(ready, expired).exec();
         ${RESERVE_CALL}`,
      ],
    ],
  },
  {
    name: 'push-retried-blindly',
    ...queue,
    needs: ['fault'],
    edits: [
      [
        'return redis.eval(PUSH, keys.length, ...keys, ...values);',
        'const send = () => redis.eval(PUSH, keys.length, ...keys, ...values);\nreturn send().catch(send);',
      ],
    ],
  },
  {
    name: 'unlock-by-get-then-del',
    ...locks,
    needs: ['fault', 'race'],
    edits: [
      [
        'redis.eval(RELEASE_IF_OWNER, 1, keyOf(key), owner)',
        'redis.get(keyOf(key)).then((holder) => holder === owner && redis.del(keyOf(key)))',
      ],
    ],
  },
  {
    name: 'queues-share-their-delayed-jobs',
    ...queue,
    needs: [],
    edits: [['delayed:${queue}', 'delayed']],
  },
  {
    name: 'release-skips-backoff',
    ...queue,
    needs: [],
    edits: [["redis.call('zadd', KEYS[2], ARGV[3], ARGV[2])", "redis.call('rpush', KEYS[1], ARGV[2])"]],
  },
  {
    name: 'lock-lifetime-set-afterwards',
    ...locks,
    needs: ['fault'],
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
    ...queue,
    needs: ['fault'],
    edits: [
      [
        'redis.eval(RELEASE, 3, ...keysOf(prefix, queue), receipt, `${attempts} ${payload}`, availableAt),',
        `redis.zrem(keysOf(prefix, queue)[2], receipt)
           .then(() => redis.zadd(keysOf(prefix, queue)[1], availableAt, attempts + ' ' + payload)),`,
      ],
    ],
  },
  {
    name: 'nothing-due-trims-the-whole-set',
    ...queue,
    needs: [],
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
    ...locks,
    needs: [],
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
    ...locks,
    needs: ['fault'],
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
];
