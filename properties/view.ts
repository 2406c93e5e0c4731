// What must be equal for the model's state to match a target's. Ids that a target makes up itself are
// left out, and so is any time in the past: stores differ in what they remember of it.

import type { Snapshot, StoredJob } from '../src/model/observations.ts';

function jobView({ job, place }: StoredJob, now: number): string {
  if (!place) return job;
  const { queue, attempts, reserved, dueAt } = place;
  // The queue's length tells where its name ends.
  return `${attempts} ${dueAt > now && `${reserved},${dueAt}`} ${queue.length} ${queue} ${job}`;
}

/** For a target that cannot tell how a job is stored, only the payloads that exist are compared. */
export function withoutPlaces(snapshot: Snapshot): Snapshot {
  const jobs = new Map(snapshot.jobs.map(({ job, copy, batch }) => [copy, { job, copy, batch }]));
  return { ...snapshot, jobs: [...jobs.values()] };
}

export function viewOf({ jobs, locks, batches, failed, rows, transactions }: Snapshot, now: number): string {
  return JSON.stringify([
    jobs.map((job) => jobView(job, now)).sort(),
    locks.toSorted(),
    batches
      .map((batch) =>
        [batch.of, batch.total, batch.pending, batch.failed, batch.cancelled, batch.finished].join(),
      )
      .sort(),
    failed.map(({ job }) => job),
    rows.toSorted(),
    transactions.toSorted(),
  ]);
}
