import { type BullmqTargetOptions, bullmqTarget } from '../../drivers/bullmq/target.ts';
import type { Target } from '../../src/run/target.ts';
import type { Bench } from '../../src/search/trial.ts';
import { withBench } from '../../src/targets.ts';

/** Every option is given, so that the environment cannot change what a test checks. */
export async function withBullmq<T>(
  options: BullmqTargetOptions,
  use: (bench: Bench, target: Target) => Promise<T>,
): Promise<T> {
  const target = await bullmqTarget({
    bullmq: 'bullmq',
    bullmqWorker: 'manual',
    bullmqStalls: 1,
    ...options,
  });
  return withBench(target, {}, (bench) => use(bench, target));
}
