// Unmodified BullMQ as a target. docs/bullmq.md says how scenarios map onto it.

import {
  Inconclusive,
  messageOf,
  defineTarget,
  deliveryLimit,
  type Fault,
  type Feature,
  type Namespace,
  openGate,
  type Session,
  type Target,
  UsageError,
} from 'queuecheck';
import { Actor, type Setup } from './actor.ts';
import { findBullmq, type Installation, loadBullmq } from './library.ts';
import { stateReader } from './state.ts';
import { World } from './world.ts';

export interface BullmqTargetOptions {
  /** The package or folder of the BullMQ to check. The default is QUEUECHECK_BULLMQ, or else `bullmq`. */
  bullmq?: string;
  /**
   * `manual` fetches and finishes jobs by hand. `processor` leaves that to the Worker's own code.
   * The default is QUEUECHECK_BULLMQ_WORKER, or else `manual`.
   */
  bullmqWorker?: string;
  /** The workers' `maxStalledCount`. The default is QUEUECHECK_BULLMQ_STALLS, or else BullMQ's own 1. */
  bullmqStalls?: number;
}

type WorkerSetup = Pick<Setup, 'worker' | 'maxStalledCount'>;

const FLOWS: Feature[] = ['chain', 'batch', 'chainInBatch', 'allowFailures'];
const JOBS: Feature[] = ['delay', 'tries', 'backoff', 'failure', 'handlerStatements'];
const DEDUPLICATION: Feature[] = ['unique', 'uniqueFor'];
const FAULTS: Fault[] = ['crash', 'drop', 'refuse', 'advance', 'flush'];

const CLAIMS = {
  always: ['job-not-lost', 'chain-link-once', 'chain-completes', 'batch-settles', 'commit-delivers'],
  deduplication: ['unique-excludes', 'unique-releases', 'unique-drop-covered'],
  // BullMQ leaves the parent of a failed child for the Worker's own processing to fail.
  processor: ['chain-in-order', 'batch-then-after-all'],
};

/** The built-in guarantees that have a meaning for BullMQ. It delivers at least once, so one is never claimed. */
export const APPLICABLE = [...Object.values(CLAIMS).flat(), 'batch-callback-once'];

function workerSetup(options: BullmqTargetOptions): WorkerSetup {
  const worker = options.bullmqWorker ?? (process.env.QUEUECHECK_BULLMQ_WORKER || 'manual');
  if (worker !== 'manual' && worker !== 'processor') {
    throw new UsageError(`There is no BullMQ worker "${worker}". Choose manual or processor.`);
  }
  const stalls = String(options.bullmqStalls ?? (process.env.QUEUECHECK_BULLMQ_STALLS || 1));
  if (!/^\d{1,9}$/.test(stalls)) {
    throw new UsageError(`BullMQ's maxStalledCount must be a whole number, 0 or more, and not "${stalls}".`);
  }
  return { worker, maxStalledCount: Number(stalls) };
}

export async function bullmqTarget(options: BullmqTargetOptions = {}): Promise<Target> {
  const { worker, maxStalledCount } = workerSetup(options);
  const fetching = worker === 'manual' ? 'jobs fetched by hand' : 'a processor';
  const installation = findBullmq(options.bullmq ?? (process.env.QUEUECHECK_BULLMQ || 'bullmq'));
  const deduplicates = 'getDeduplicationJobId' in loadBullmq(installation, Date.now).Queue.prototype;
  return defineTarget({
    name: 'bullmq',
    description: `BullMQ ${installation.version}, with ${fetching} and maxStalledCount ${maxStalledCount}`,
    needs: ['redis'],
    supports: [...FLOWS, ...JOBS, ...(deduplicates ? DEDUPLICATION : []), ...FAULTS],
    claims: [
      ...CLAIMS.always,
      ...(deduplicates ? CLAIMS.deduplication : []),
      ...(worker === 'processor' ? CLAIMS.processor : []),
    ],
    guarantees: [deliveryLimit(maxStalledCount)],
    defaultRuns: 6000,
    open: (namespace) => openSession(namespace, installation, { worker, maxStalledCount }),
  });
}

async function openSession(
  namespace: Namespace,
  installation: Installation,
  workers: WorkerSetup,
): Promise<Session> {
  let current: World | undefined;
  const world = () => {
    if (!current) throw new Error('No run has begun');
    return current;
  };
  const library = loadBullmq(installation, () => current?.milliseconds ?? 0);
  const gate = await openGate(namespace);
  const prefix = `${namespace.redis?.prefix}bull`;
  const setup: Setup = { library, gate, prefix, ...workers };
  const read = stateReader(gate.freeDoor(), prefix);
  const idle: Actor[] = [];

  return {
    async begin(settings) {
      current = new World(settings, gate, read);
      await gate.reset();
    },
    async spawn(host) {
      const actor = idle.pop() ?? new Actor(setup, world());
      actor.attach(host, world());
      return {
        start: (task) => actor.start(task),
        kill: () => actor.kill(),
        release: () => void idle.push(actor),
      };
    },
    inspect: () =>
      world()
        .inspect()
        .catch((error: unknown) => {
          throw error instanceof Inconclusive
            ? error
            : new Inconclusive(`The stored state could not be read: ${messageOf(error)}`);
        }),
    setClock: (now) => world().setClock(now),
    async close() {
      await Promise.allSettled(idle.map((actor) => actor.kill()));
      await gate.close();
    },
  };
}
