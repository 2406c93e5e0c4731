// Each queue is a list of ready jobs and two sorted sets, of delayed and of reserved jobs, scored by the
// time at which they are due. An entry is "ATTEMPTS PAYLOAD". Each operation is one script, so no crash
// and no other worker can come between its commands.

import type { Part, Queue, QueuedJob } from 'queuecheck';

// KEYS: one for each job. ARGV: its entry, then its score, which is empty for a ready job.
const PUSH = `
  for i, key in ipairs(KEYS) do
    local entry, score = ARGV[2 * i - 1], ARGV[2 * i]
    if score == '' then redis.call('rpush', key, entry) else redis.call('zadd', key, score, entry) end
  end`;

// KEYS: ready, delayed, reserved. ARGV: now, until.
const RESERVE = `
  for i = 2, 3 do
    for _, entry in ipairs(redis.call('zrangebyscore', KEYS[i], '-inf', ARGV[1])) do
      redis.call('zrem', KEYS[i], entry)
      redis.call('rpush', KEYS[1], entry)
    end
  end
  local entry = redis.call('lpop', KEYS[1])
  if not entry then return false end
  local attempts, payload = string.match(entry, '^(%d+) (.*)$')
  entry = (attempts + 1) .. ' ' .. payload
  redis.call('zadd', KEYS[3], ARGV[2], entry)
  return entry`;

// KEYS: ready, delayed, reserved. ARGV: the reserved entry, the entry to put back, its due time.
const RELEASE = `
  redis.call('zrem', KEYS[3], ARGV[1])
  redis.call('zadd', KEYS[2], ARGV[3], ARGV[2])`;

// KEYS: ready, delayed, reserved.
const INSPECT = `
  return {
    redis.call('lrange', KEYS[1], 0, -1),
    redis.call('zrange', KEYS[2], 0, -1, 'withscores'),
    redis.call('zrange', KEYS[3], 0, -1, 'withscores')
  }`;

export function keysOf(prefix: string, queue: string): [ready: string, delayed: string, reserved: string] {
  return [`${prefix}ready:${queue}`, `${prefix}delayed:${queue}`, `${prefix}reserved:${queue}`];
}

function parseEntry(entry: string): { attempts: number; payload: string } {
  const space = entry.indexOf(' ');
  return { attempts: Number(entry.slice(0, space)), payload: entry.slice(space + 1) };
}

/** The receipt is the entry in the reserved set. */
export const redisQueue: Part<Queue<string>> = {
  store: 'redis',
  open: ({ redis, prefix }) => ({
    push(jobs) {
      const keys = jobs.map(({ queue, delayed }) => keysOf(prefix, queue)[delayed ? 1 : 0]);
      const values = jobs.flatMap(({ payload, delayed, availableAt }) => [
        `0 ${payload}`,
        delayed ? availableAt : '',
      ]);
      return redis.eval(PUSH, keys.length, ...keys, ...values);
    },

    async reserve(queue, now, until) {
      const entry = (await redis.eval(RESERVE, 3, ...keysOf(prefix, queue), now, until)) as string | null;
      return entry ? { ...parseEntry(entry), receipt: entry } : undefined;
    },

    release: ({ queue, payload, attempts, receipt }, availableAt) =>
      redis.eval(RELEASE, 3, ...keysOf(prefix, queue), receipt, `${attempts} ${payload}`, availableAt),

    delete: ({ queue, receipt }) => redis.zrem(keysOf(prefix, queue)[2], receipt),

    async inspect(queues) {
      const stored = await Promise.all(
        queues.map((queue) => redis.eval(INSPECT, 3, ...keysOf(prefix, queue))),
      );
      const jobs: QueuedJob[] = [];
      for (const [position, queue] of queues.entries()) {
        const [ready = [], ...sets] = stored[position] as string[][];
        for (const entry of ready) jobs.push({ queue, ...parseEntry(entry), reserved: false, dueAt: 0 });
        for (const [index, set] of sets.entries()) {
          for (let at = 0; at < set.length; at += 2)
            jobs.push({
              queue,
              ...parseEntry(set[at] ?? ''),
              reserved: index === 1,
              dueAt: Number(set[at + 1]),
            });
        }
      }
      return jobs;
    },
  }),
};
