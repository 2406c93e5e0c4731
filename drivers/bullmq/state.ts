// Reads BullMQ's keys, and says what they mean in the terms of a snapshot.

import { type Door, EMPTY_SNAPSHOT, type JobReference, type Snapshot, type StoredJob } from 'queuecheck';
import { type Payload, QUEUE } from './flows.ts';

// `waiting-children` is left out: no worker can take such a job, so it has not reached the queue.
const READ = `
local base, jobs, locks = ARGV[1], {}, {}
local function note(state, id, score)
  local fields = redis.call('HMGET', base .. id, 'data', 'ats')
  if fields[1] then jobs[#jobs + 1] = { state, id, fields[1], fields[2] or '0', score or '0' } end
end
for _, state in ipairs({ 'active', 'wait' }) do
  for _, id in ipairs(redis.call('LRANGE', base .. state, 0, -1)) do note(state, id) end
end
for _, state in ipairs({ 'delayed', 'failed' }) do
  local scored = redis.call('ZRANGE', base .. state, 0, -1, 'WITHSCORES')
  for at = 1, #scored, 2 do note(state, scored[at], scored[at + 1]) end
end
for _, key in ipairs(redis.call('KEYS', base .. 'de:*')) do locks[#locks + 1] = key:sub(#base + 4) end
return { jobs, locks }`;

type Row = [state: string, id: string, data: string, starts: string, score: string];

/** A delayed job's score is its time in milliseconds, above 12 bits that break ties. */
const SCORE_PER_MILLISECOND = 0x1000;

export interface State {
  snapshot: Snapshot;
  /** The parents of batches, which stand for callbacks and so are not among the snapshot's jobs. */
  activeParents: { dueAt: number }[];
  failedParents: { of: string; batch: string }[];
}

/** Due times are on the clock of `now`, in Unix seconds. BullMQ's own is `skipped` seconds ahead. */
export type StateReader = (now: number, skipped: number) => Promise<State>;

export function stateReader(door: Door, prefix: string): StateReader {
  const redis = door.redis({ protocol: 2 });
  const base = `${prefix}:${QUEUE}:`;

  /** An active job can be reclaimed once its lock has lapsed and another stalled check is allowed. */
  async function secondsToReclaim(id: string): Promise<number> {
    return Math.max(
      0,
      ...(await Promise.all([`${id}:lock`, 'stalled-check'].map((key) => redis.ttl(base + key)))),
    );
  }

  return async (now, skipped) => {
    const [rows, locks] = (await redis.eval(READ, 0, base)) as [Row[], string[]];
    const jobs: StoredJob[] = [];
    const failed: JobReference[] = [];
    const state: State = {
      snapshot: { ...EMPTY_SNAPSHOT, jobs, failed, locks: locks.toSorted() },
      activeParents: [],
      failedParents: [],
    };
    for (const [where, copy, data, starts, score] of rows) {
      const { job, batch, callbacksOf = '' } = JSON.parse(data) as Payload;
      const reserved = where === 'active';
      let dueAt = reserved ? now + (await secondsToReclaim(copy)) : now;
      if (where === 'delayed')
        dueAt = Math.ceil(Math.floor(Number(score) / SCORE_PER_MILLISECOND) / 1000) - skipped;

      if (job === undefined) {
        if (reserved) state.activeParents.push({ dueAt });
        if (where === 'failed') state.failedParents.push({ of: callbacksOf, batch: copy });
      } else if (where === 'failed') failed.push({ job, copy, batch });
      else
        jobs.push({ job, copy, batch, place: { queue: QUEUE, attempts: Number(starts), reserved, dueAt } });
    }
    return state;
  };
}
