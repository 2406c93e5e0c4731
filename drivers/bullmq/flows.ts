// A scenario's jobs, chains and batches as BullMQ's own jobs and flows.

import type { FlowJob, JobsOptions } from 'bullmq';
import type { PlannedBatch, PlannedJob } from 'queuecheck';

export const QUEUE = 'default';

/** A job's data. The parent of a batch has `callbacksOf` and no `job`. */
export interface Payload {
  job?: string;
  batch?: string;
  callbacksOf?: string;
  allowFailures?: boolean;
}

export type NextId = () => string;

/**
 * BullMQ reclaims stalled jobs in the order of a Redis set, which before Redis 7.2 differs from one
 * server to the next unless all members are integers. BullMQ refuses a custom id that survives
 * parseInt, and odd numbers of this size do not.
 */
export function jobIds(): NextId {
  let id = 9_000_000_000_000_000_001n;
  return () => String((id += 2n));
}

export function optionsOf({ tries, backoff, lock }: PlannedJob, jobId: string, delay = 0): JobsOptions {
  return {
    jobId,
    attempts: tries || Number.MAX_SAFE_INTEGER,
    ...(backoff > 0 && { backoff: { type: 'fixed', delay: backoff * 1000 } }),
    ...(delay > 0 && { delay: delay * 1000 }),
    ...(lock && { deduplication: { id: lock.key, ...(lock.seconds > 0 && { ttl: lock.seconds * 1000 }) } }),
  };
}

function asChild(flow: FlowJob, mayFail = false): FlowJob {
  const onFailure = mayFail ? { ignoreDependencyOnFailure: true } : { failParentOnFailure: true };
  return { ...flow, opts: { ...flow.opts, ...onFailure } };
}

/** Each link is the only child of the next, so the last link is the root. */
export function chainFlow(
  links: PlannedJob[],
  nextId: NextId,
  { batch, delay }: { batch?: string; delay?: number } = {},
): FlowJob {
  const link = links.at(-1);
  if (!link) throw new Error('A chain has no links');
  const before = links.slice(0, -1);
  const children = before.length > 0 ? [asChild(chainFlow(before, nextId, { batch, delay }))] : undefined;
  const data: Payload = { job: link.id, batch };
  const opts = optionsOf(link, nextId(), children ? 0 : delay);
  return { name: link.name, queueName: QUEUE, data, opts, children };
}

export function batchFlow({ id, name, allowFailures, members }: PlannedBatch, nextId: NextId): FlowJob {
  const batch = nextId();
  const data: Payload = { batch, callbacksOf: id, allowFailures };
  const children = members.map((links) => asChild(chainFlow(links, nextId, { batch }), allowFailures));
  return { name, queueName: QUEUE, data, opts: { jobId: batch }, children };
}

export function hasUniqueJob({ opts, children = [] }: FlowJob): boolean {
  return (opts !== undefined && 'deduplication' in opts) || children.some(hasUniqueJob);
}
