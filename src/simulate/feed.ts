// The changes to the stored jobs. A scheduler reads the whole state after every command, which would
// make a simulation quadratic, so it is given a session that shows it nothing.

import { watchedMemoryQueue } from '../../drivers/memory/queue.ts';
import { driverTarget } from '../driver/target.ts';
import { UsageError } from '../errors.ts';
import { EMPTY_SNAPSHOT, type JobReference, type StoredJob } from '../model/observations.ts';
import type { Envelope } from '../model/operations.ts';
import { referenceTo } from '../model/store/apply.ts';
import type { Session, Target } from '../run/target.ts';

export interface Change {
  job: Required<Pick<StoredJob, 'job' | 'copy' | 'place'>>;
  /** Whether it was put into the store, or taken out. */
  stored: boolean;
}

export interface Feed {
  target: Target;
  /** What has changed since the last call. */
  changes(session: Session): Promise<Change[]>;
}

export function blind(session: Session): Session {
  return {
    begin: (settings) => session.begin(settings),
    spawn: (host) => session.spawn(host),
    inspect: async () => EMPTY_SNAPSHOT,
    setClock: (now) => session.setClock(now),
    close: () => session.close(),
  };
}

/** The memory driver tells of its own changes, at a cost that does not grow with the queue. */
export function memoryFeed(): Feed {
  const pending: Change[] = [];
  const references = new Map<string, JobReference>();
  const queue = watchedMemoryQueue(({ payload, ...place }, stored) => {
    const reference = references.get(payload) ?? referenceTo(JSON.parse(payload) as Envelope);
    references.set(payload, reference);
    pending.push({ job: { job: reference.job, copy: reference.copy, place }, stored });
  });
  return { target: driverTarget({ name: 'memory', queue }), changes: async () => pending.splice(0) };
}

/** Any other target is read whole each time. */
export function snapshotFeed(target: Target): Feed {
  let latest = new Map<string, StoredJob>();
  const missing = (jobs: typeof latest, from: typeof latest) =>
    [...jobs].flatMap(([key, job]) => (from.has(key) ? [] : job));
  function changeOf({ job, copy, place }: StoredJob, stored: boolean): Change {
    if (place) return { job: { job, copy, place }, stored };
    throw new UsageError(
      `${target.description} does not show when its jobs are due, so it cannot be simulated.`,
    );
  }
  return {
    target,
    async changes(session) {
      const before = latest;
      const { jobs } = await session.inspect();
      latest = new Map(jobs.map((job) => [JSON.stringify([job.copy, job.place]), job]));
      return [
        ...missing(before, latest).map((job) => changeOf(job, false)),
        ...missing(latest, before).map((job) => changeOf(job, true)),
      ];
    },
  };
}
