// What a guarantee is, and the questions that several of them ask of the facts.

import type { Mark, StoredBatch } from '../src/model/observations.ts';
import { type Dispatch, type Group, nameOf } from '../src/run/catalog.ts';
import type { PlannedJob } from '../src/scenario/plan.ts';
import type { Copy, Facts } from './facts.ts';

/**
 * Call it wherever the guarantee is really put to the test. `broken` says what went wrong. `variant`
 * keeps apart violations that have different causes although their programs have the same features.
 */
export type Verify = (holds: boolean, broken: () => string, variant?: string) => void;

/** Each hook sees the facts with its own event already in them. */
export interface Guarantee {
  name: string;
  says: string;
  remedy: string;
  /** A job reached the queue, other than by a release or an operator's retry. */
  onPush?(copy: Copy, facts: Facts, verify: Verify): void;
  onStart?(copy: Copy, facts: Facts, verify: Verify): void;
  onCallback?(mark: Mark & { mark: 'callback' }, facts: Facts, verify: Verify): void;
  /** Nothing is left to run. */
  atEnd?(facts: Facts, verify: Verify): void;
}

export function named(facts: Facts, id: string): string {
  return nameOf(facts.catalog, id);
}

/** The copies of a job that reached the queue as part of one stored batch, or of none. */
export function copiesOf(facts: Facts, job: string, batch: string | undefined): Copy[] {
  return (facts.copiesByJob.get(job) ?? []).filter((copy) => copy.batch === batch);
}

export function isQueued(facts: Facts, { copy }: Copy): boolean {
  return facts.snapshot.jobs.some((job) => job.copy === copy);
}

export function isCommitted(facts: Facts, { within }: Dispatch): boolean {
  return within.every(({ attempt }) => facts.snapshot.transactions.includes(attempt));
}

type BatchReference = Pick<StoredBatch, 'id' | 'of'>;

export function groupsOf(facts: Facts, { id, of }: BatchReference): Group[] {
  const first = facts.catalog.batches.get(of)?.group;
  return [...(first ? [first] : []), ...(facts.catalog.additions.get(id) ?? [])];
}

/** Members were added once one of them reached the queue, or their statement returned in committed work. */
export function wasAdded(facts: Facts, { members, dispatch }: Group, batch: string): boolean {
  if (dispatch && facts.returned.has(dispatch.id) && isCommitted(facts, dispatch)) return true;
  return members.some(([head]) => head && copiesOf(facts, head.id, batch).length > 0);
}

export interface Member {
  job: PlannedJob;
  succeeded: boolean;
  everFailed: boolean;
}

export function membersOf(facts: Facts, batch: BatchReference): Member[] {
  return groupsOf(facts, batch)
    .filter((group) => wasAdded(facts, group, batch.id))
    .flatMap(({ members }) => members.flat())
    .map((job) => {
      const copies = copiesOf(facts, job.id, batch.id);
      return {
        job,
        succeeded: copies.some((copy) => copy.succeeded),
        everFailed: copies.some((copy) => copy.everFailed),
      };
    });
}

/** The stored batches of a plan that had a member reach the queue, even if their record is gone. */
export function startedBatches(facts: Facts, of: string): BatchReference[] {
  const heads = facts.catalog.batches.get(of)?.batch.members.flatMap((links) => links.slice(0, 1)) ?? [];
  const ids = heads.flatMap(({ id }) => facts.copiesByJob.get(id) ?? []).flatMap(({ batch }) => batch ?? []);
  return [...new Set(ids)].map((id) => ({ id, of }));
}

/** A member is waiting on a queue that no worker polls. */
export function hasQueuedMember(facts: Facts, { id }: BatchReference): boolean {
  return facts.snapshot.jobs.some(({ batch }) => batch === id);
}
