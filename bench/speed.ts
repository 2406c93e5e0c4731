// What the harness itself costs, in time and in memory.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Redis } from 'ioredis';
import pg from 'pg';
import postgresDriver from '../dist/drivers/postgres/index.js';
import redisDriver from '../dist/drivers/redis/index.js';
import type { Context, Driver } from '../dist/src/driver/api.js';
import { PostgresUpstream } from '../dist/src/gate/postgres/upstream.js';
import type { Session } from '../dist/src/run/target.js';
import type { Scenario } from '../dist/src/scenario/types.js';
import { check } from '../dist/src/search/check.js';
import { summaryOf } from '../dist/src/search/coverage.js';
import { round, spaceOf } from '../dist/src/search/round.js';
import { targetBench } from '../dist/src/search/trial.js';
import { openServices } from '../dist/src/services/services.js';
import { PLANTED_LARAVEL } from '../test/planted/bug.ts';
import { laravelOptions } from '../test/support/php.ts';
import { secondsSince, withSession } from './session.ts';
import { type Row, rounded } from './table.ts';

const JOBS = ['a', 'b', 'c', 'd'];
const UNIQUE_JOBS: Scenario = {
  jobs: Object.fromEntries(JOBS.map((job) => [job, { unique: true }])),
  requests: [JOBS.map((dispatch) => ({ dispatch }))],
};

/** `work` returns how much it did. Twice as long goes first, to warm up. */
async function rate(seconds: number, work: () => Promise<number>): Promise<number> {
  let perSecond = 0;
  for (let pass = 0; pass < 3; pass++) {
    const start = performance.now();
    let done = 0;
    while (secondsSince(start) < seconds) done += await work();
    perSecond = done / secondsSince(start);
  }
  return perSecond;
}

/** Commands a second, when the driver's own code does the work of UNIQUE_JOBS on a plain connection. */
async function bareRate(driver: Driver, server: 'redis' | 'postgres', seconds: number): Promise<number> {
  const services = await openServices([server]);
  const { redis: inRedis, postgres: inPostgres } = (await services.namespace()).namespace;
  const redis = inRedis && new Redis(inRedis.url);
  const options = `-c search_path=${inPostgres?.schema} -c synchronous_commit=off -c plan_cache_mode=force_generic_plan`;
  const client = inPostgres && new pg.Client({ connectionString: inPostgres.url, options });
  let statements = 0;
  // Prepared once, as under the harness.
  const names = new Map<string, string>();
  async function query(text: string, values?: unknown[]) {
    if (!client) return undefined;
    statements++;
    if (values && !names.has(text)) names.set(text, `s${names.size}`);
    return client.query({ text, values, name: names.get(text) });
  }
  const context = { redis, prefix: inRedis?.prefix, db: { query } } as Context;
  const [queue, locks] = [driver.queue?.open(context), driver.locks?.open(context)];
  try {
    if (!queue || !locks) throw new Error('The driver needs a queue and locks.');
    await client?.connect();
    await query(`${driver.queue?.schema}; ${driver.locks?.schema}`);
    let cycles = 0;
    return await rate(seconds, async () => {
      // The harness vacuums too. Dead rows would slow every statement.
      if (++cycles % 100 === 0) await query('VACUUM jobs, locks');
      statements = 0;
      for (const job of JOBS) {
        await locks.acquire(job, 'owner', 0, 1);
        await queue.push([{ queue: 'default', payload: job.repeat(200), availableAt: 1, delayed: false }]);
      }
      for (const job of JOBS) {
        await query('BEGIN');
        const reserved = await queue.reserve('default', 1, 91);
        await query('COMMIT');
        await locks.release(job, 'owner');
        await query('BEGIN');
        if (reserved) await queue.delete({ ...reserved, queue: 'default' });
        await query('COMMIT');
      }
      // On Redis each of a job's five operations is one command.
      return client ? statements : 5 * JOBS.length;
    });
  } finally {
    redis?.disconnect();
    await client?.end();
    await services.close();
  }
}

export async function stepRows(seconds: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [target, driver] of [
    ['redis', redisDriver],
    ['postgres', postgresDriver],
  ] as const) {
    const bare = await bareRate(driver, target, seconds);
    const judged = await withSession({ target }, (loaded, session) => {
      const bench = targetBench(loaded, session);
      return rate(seconds, async () => summaryOf(await bench.attempt(UNIQUE_JOBS)).commands);
    });
    rows.push({
      measure: `Steps a second on \`${target}\`, against bare commands`,
      goal: '0.5',
      figure: `${rounded(judged / bare)} (${rounded(judged)} against ${rounded(bare)})`,
    });
  }
  return rows;
}

/** The same session, but no process serves a second run. */
function withFreshProcesses(session: Session): Session {
  return {
    ...session,
    async spawn(host) {
      const process = await session.spawn(host);
      return { ...process, release: () => process.kill() };
    },
  };
}

/** From now on, the gate closes a dead actor's connections to Postgres instead of lending them again. */
function stopPooling(): () => void {
  const { prototype } = PostgresUpstream;
  const pooling = Object.getOwnPropertyDescriptors(prototype);
  prototype.giveBack = async (backend) => {
    if (!backend.link.broken) await backend.rollBack();
    await backend.link.close();
  };
  return () => void Object.defineProperties(prototype, pooling);
}

export async function laravelRows(programs: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (const name of ['laravel-redis', 'laravel-database']) {
    await withSession({ target: name, ...laravelOptions(PLANTED_LARAVEL) }, async (target, session) => {
      const space = spaceOf({ without: target.unsupported ?? [], faults: 2 });
      async function runsASecond(on: Session): Promise<number> {
        const start = performance.now();
        let runs = 0;
        for (let seed = 1; seed <= programs; seed++)
          for await (const _ of round(targetBench(target, on), space, seed)) runs++;
        return runs / secondsSince(start);
      }
      await runsASecond(session);
      const reused = await runsASecond(session);
      const resume = stopPooling();
      const fresh = await runsASecond(withFreshProcesses(session)).finally(resume);
      rows.push({
        measure: `Runs a second on \`${name}\`, against a fresh process and connection for each actor`,
        goal: '4 times',
        figure: `${rounded(reused / fresh)} times (${rounded(reused)} against ${rounded(fresh)})`,
      });
    });
  }
  return rows;
}

export async function memoryRows(runs: number): Promise<Row[]> {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  const heaps: number[] = [];
  const stop = new AbortController();
  await withSession({ target: 'memory' }, (target, session) =>
    check(target, targetBench(target, session), {
      seed: 1,
      runs: 10 * runs,
      signal: stop.signal,
      onProgress(coverage) {
        if (coverage.runs < runs * 10 ** heaps.length) return;
        collect();
        if (heaps.push(process.memoryUsage().heapUsed / 2 ** 20) === 2) stop.abort();
      },
    }),
  );
  const [short = NaN, long = NaN] = heaps;
  const figure = `${(long / short).toFixed(2)} times (${short.toFixed(1)} MB after ${rounded(runs)} runs)`;
  return [{ measure: 'Live heap after a run ten times as long', goal: 'flat', figure }];
}
