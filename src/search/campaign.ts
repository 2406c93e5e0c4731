// `check` from start to end: loads the target, starts its servers, runs on all cores, and cleans up.

import { availableParallelism } from 'node:os';
import { messageOf, UsageError } from '../errors.ts';
import type { Target } from '../run/target.ts';
import { openServices } from '../services/services.ts';
import { loadTarget, type AnyTargetOptions } from '../targets.ts';
import { budgetOf, type CheckOptions, type CheckResult, checkWith, planOf } from './check.ts';
import { Crew } from './crew.ts';
import { stationOn } from './station.ts';
import { Thread } from './thread.ts';
import { targetBench } from './trial.ts';

export type { CheckOptions, CheckResult } from './check.ts';
export { type Coverage, mergeCoverage } from './coverage.ts';
export { type FindingRecord, mergeFindings } from './merge.ts';

/** A thread takes about as long to start as this share of a default budget takes to run. */
const SHARE_OF_A_THREAD = 1 / 8;
/** Each core holds up to about 20 connections, and Postgres allows 100 unless it is told otherwise. */
const MOST_CORES_ON_POSTGRES = 4;

function coresFor(target: Target, options: AnyTargetOptions & CheckOptions): number {
  // Functions cannot be sent to another thread.
  if (typeof options.target === 'object' || options.guarantees?.length) return 1;
  const runs = budgetOf(target, options) / (options.shard?.count ?? 1);
  const worthwhile = Math.ceil(runs / (target.defaultRuns * SHARE_OF_A_THREAD));
  const most = target.needs.includes('postgres') ? MOST_CORES_ON_POSTGRES : 1 / SHARE_OF_A_THREAD;
  return options.jobs ?? Math.min(availableParallelism(), worthwhile, most);
}

function withGuarantees(target: Target, { guarantees = [] }: CheckOptions): Target {
  return {
    ...target,
    guarantees: [...(target.guarantees ?? []), ...guarantees],
    claims: [...target.claims, ...guarantees.map(({ name }) => name)],
  };
}

/** Throws Inconclusive if the target or a server does not start. What goes wrong later is in the verdict. */
export async function runCheck(
  options: AnyTargetOptions & CheckOptions,
): Promise<CheckResult & { target: Target }> {
  const { index, count } = options.shard ?? { index: 1, count: 1 };
  if (!Number.isInteger(index) || !Number.isInteger(count) || index < 1 || index > count)
    throw new UsageError(`There is no shard ${index}/${count}. Shards count from 1, as in 1/4 to 4/4.`);
  const target = withGuarantees(await loadTarget(options), options);
  await options.onTarget?.(target);
  const plan = planOf(target, options);
  const services = await openServices(target.needs, options);
  const closers = [() => services.close()];
  try {
    const session = await target.open((await services.namespace()).namespace);
    closers.push(() => session.close());
    const crew = new Crew(stationOn(target, targetBench(target, session), plan, options.signal));
    // This thread begins at once, and the others join it when they are ready.
    for (let core = coresFor(target, options); core > 1; core--) {
      const thread = new Thread(options, plan, services.namespace());
      closers.push(() => thread.close());
      thread.station.then(
        (station) => station && crew.join(station),
        (error: unknown) => options.log?.(`Going on with one core fewer: ${messageOf(error)}`),
      );
    }
    return { target, ...(await checkWith(target, crew, options)) };
  } finally {
    await closeInTurn(closers);
  }
}

async function closeInTurn(closers: (() => Promise<void>)[]): Promise<void> {
  try {
    await closers.pop()?.();
  } finally {
    if (closers.length > 0) await closeInTurn(closers);
  }
}
