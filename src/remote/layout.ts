// Laravel's tables and keys, and the reading of a snapshot from them.

import type { Redis } from 'ioredis';
import type { ApplicationState } from '../driver/application.ts';
import { APPLICATION_SCHEMA, APPLICATION_STATE } from '../driver/application-schema.ts';
import type { Database } from '../driver/api.ts';
import type { JobReference, Snapshot, StoredBatch, StoredJob } from '../model/observations.ts';
import { extended } from '../scenario/extended.ts';

export const LARAVEL_SCHEMA = `${APPLICATION_SCHEMA}
  CREATE TABLE jobs (
    id bigserial PRIMARY KEY, queue text NOT NULL, payload text NOT NULL, attempts smallint NOT NULL,
    reserved_at integer, available_at integer NOT NULL, created_at integer NOT NULL
  );
  CREATE TABLE job_batches (
    position bigserial, id text PRIMARY KEY, name text NOT NULL, total_jobs integer NOT NULL, pending_jobs integer NOT NULL,
    failed_jobs integer NOT NULL, failed_job_ids text NOT NULL, options text,
    cancelled_at integer, created_at integer NOT NULL, finished_at integer
  );
  CREATE TABLE cache (key text PRIMARY KEY, value text NOT NULL, expiration integer NOT NULL);
  CREATE TABLE cache_locks (key text PRIMARY KEY, owner text NOT NULL, expiration integer NOT NULL);`;

/** The tables that may hold a queue whose layout is unknown. */
export const QUEUE_TABLES = `
  SELECT quote_ident(tablename) AS name FROM pg_tables
  WHERE schemaname = current_schema() AND tablename NOT IN ('failed_jobs', 'job_batches') ORDER BY 1`;

const TAG = /qc_([0-9a-f]+)_([0-9a-f-]*)_([0-9a-f-]+)_qc/g;
const LOCK_KEY = /^laravel[-_].*qc_([0-9a-f]*)$/;

const fromHex = (hex = '') => Buffer.from(hex, 'hex').toString();

function jobsIn(text: string): JobReference[] {
  return [...text.matchAll(TAG)].map(([, job, batch, copy = '']) => ({
    job: fromHex(job),
    copy,
    batch: batch || undefined,
  }));
}

function locksAmong(keys: string[]): string[] {
  return keys.flatMap((key) => LOCK_KEY.exec(key)?.slice(1).map(fromHex) ?? []);
}

/** What one server holds. `anywhere` is every payload in it, however it is stored. */
export type Holdings = Partial<Snapshot> & Pick<Snapshot, 'jobs' | 'locks'> & { anywhere: JobReference[] };

interface PostgresRow extends ApplicationState {
  jobs: (NonNullable<StoredJob['place']> & { payload: string })[];
  locks: string[];
  batches: StoredBatch[];
  texts: string[];
}

export async function readPostgres(
  db: Database,
  now: number,
  retryAfter: number,
  scan: string[],
): Promise<Holdings> {
  const list = (query: string) => `(SELECT coalesce(json_agg(item), '[]') FROM (${query}) item)`;
  const texts = scan.map((table) => `SELECT item::text FROM ${table} item`).join(' UNION ALL ');
  const { rows } = await db.query<PostgresRow>(
    `SELECT ${APPLICATION_STATE},
      ${list(`SELECT payload, queue, attempts, reserved_at IS NOT NULL AS reserved,
        coalesce(reserved_at + $2, available_at) AS "dueAt" FROM jobs ORDER BY id`)} AS jobs,
      ${list(`SELECT id, name AS of, total_jobs AS total, pending_jobs AS pending, failed_jobs AS failed,
        cancelled_at IS NOT NULL AS cancelled, finished_at IS NOT NULL AS finished FROM job_batches ORDER BY id`)} AS batches,
      ARRAY(SELECT key FROM cache_locks WHERE expiration > $1 ORDER BY key) AS locks,
      ARRAY(${texts || "SELECT '' WHERE false"}) AS texts`,
    [now, retryAfter],
  );
  const { jobs, locks, failed, texts: scanned, ...plain } = rows[0] as PostgresRow;
  return {
    ...plain,
    jobs: jobs.flatMap(({ payload, ...place }) => jobsIn(payload).map((job) => extended(job, { place }))),
    locks: locksAmong(locks),
    failed: failed.flatMap(({ payload }) => jobsIn(payload)),
    anywhere: scanned.flatMap(jobsIn),
  };
}

// Each key under the prefix, with its type and all the strings in it.
const DUMP = `
  local readers = {
    string = function(key) return { redis.call('get', key) } end,
    list = function(key) return redis.call('lrange', key, 0, -1) end,
    zset = function(key) return redis.call('zrange', key, 0, -1, 'withscores') end,
    set = function(key) return redis.call('smembers', key) end,
    hash = function(key) return redis.call('hgetall', key) end,
    stream = function(key) return { cjson.encode(redis.call('xrange', key, '-', '+')) } end,
  }
  local keys, dump = redis.call('keys', ARGV[1] .. '*'), {}
  table.sort(keys)
  for i, key in ipairs(keys) do
    local kind = redis.call('type', key).ok
    dump[i] = { string.sub(key, #ARGV[1] + 1), kind, readers[kind](key) }
  end
  return dump`;

function queuedAt(key: string, type: string, values: string[]): StoredJob[] {
  const [, queue, set] =
    (type === 'zset' ? /^queues:(.*):(delayed|reserved)$/s : /^queues:(.*)$/s).exec(key) ?? [];
  if (queue === undefined) return [];
  return values.flatMap((payload, index) =>
    jobsIn(payload).map((job) => {
      const attempts = Number(/"attempts":(\d+)/.exec(payload)?.[1] ?? 0);
      const dueAt = set ? Number(values[index + 1]) : 0;
      return extended(job, { place: { queue, attempts, reserved: set === 'reserved', dueAt } });
    }),
  );
}

export async function readRedis(redis: Redis, prefix: string): Promise<Holdings> {
  const dump = (await redis.eval(DUMP, 0, prefix)) as [key: string, type: string, values: string[]][];
  return {
    jobs: dump.flatMap((entry) => queuedAt(...entry)),
    locks: locksAmong(dump.map(([key]) => key)),
    anywhere: dump.flatMap(([, , values]) => values.flatMap(jobsIn)),
  };
}
