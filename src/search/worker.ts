// What runs on another thread: one station, which takes its orders from a Thread.

import { Inconclusive, UsageError } from '../errors.ts';
import type { Session, Target } from '../run/target.ts';
import type { Namespace } from '../services/types.ts';
import { catchStrays } from '../supervise/strays.ts';
import { pulse, throwTrouble } from '../supervise/watch.ts';
import { loadTarget, type AnyTargetOptions } from '../targets.ts';
import { type Plan, type Station, stationOn } from './station.ts';
import { targetBench } from './trial.ts';

export interface Order {
  name: keyof Station | keyof typeof lifecycle;
  given: unknown[];
}

/** An error loses its class on the way between threads, and the class decides the exit code. */
export type Answer = { value: unknown } | { inconclusive: string } | { usage: string };

let target: Target;
let session: Session | undefined;
let station: Station | undefined;

const lifecycle = {
  async load(options: AnyTargetOptions) {
    catchStrays();
    target = await loadTarget(options);
    return pulse;
  },
  async open(namespace: Namespace, plan: Plan) {
    session = await target.open(namespace);
    station = stationOn(target, targetBench(target, session), plan);
  },
  close: async () => session?.close(),
};

export default async function obey({ name, given }: Order): Promise<Answer> {
  const task = { ...lifecycle, ...station }[name] as (...given: unknown[]) => Promise<unknown>;
  try {
    const value = await task(...given);
    throwTrouble();
    return { value };
  } catch (error) {
    if (error instanceof Inconclusive) return { inconclusive: error.message };
    if (error instanceof UsageError) return { usage: error.message };
    throw error;
  }
}
