import type { Dispatch } from '../src/run/catalog.ts';
import type { Facts } from './facts.ts';
import { type Guarantee, isCommitted, named } from './guarantee.ts';

/** The dispatch of a job, if it was in a transaction and did not ask for beforeCommit. */
function enclosedDispatch(facts: Facts, job: string): Dispatch | undefined {
  const dispatch = facts.catalog.jobs.get(job)?.dispatch;
  return dispatch && dispatch.within.length > 0 && dispatch.afterCommit !== false ? dispatch : undefined;
}

/** A job that asked to wait and did not is another fault than one that never asked. */
function variantOf(facts: Facts, job: string): string | undefined {
  const { link, dispatch } = facts.catalog.jobs.get(job) ?? {};
  const asked =
    dispatch?.afterCommit || (link?.kind === 'job' && link.afterCommit) || facts.settings.afterCommit;
  return asked ? 'deferred' : undefined;
}

export const commitBeforeRun: Guarantee = {
  name: 'commit-before-run',
  says: 'A job dispatched in a transaction does not start before the outermost commit, unless it asked for `beforeCommit`.',
  remedy: 'turn on after_commit, and dispatch outside the transactions of other connections.',
  onStart({ job }, facts, verify) {
    const outermost = enclosedDispatch(facts, job)?.within[0];
    if (!outermost) return;
    const open = [...facts.activities.values()].some(({ transactions }) =>
      transactions.has(outermost.statement),
    );
    verify(
      !open || facts.snapshot.transactions.includes(outermost.attempt),
      () => `${named(facts, job)} started before its transaction had committed`,
      variantOf(facts, job),
    );
  },
};

export const rollbackDiscards: Guarantee = {
  name: 'rollback-discards',
  says: 'A job dispatched in work that was rolled back never runs, unless it asked for `beforeCommit`.',
  remedy: 'turn on after_commit, and have the job check that the rows it is about exist.',
  atEnd(facts, verify) {
    for (const job of facts.catalog.jobs.keys()) {
      const dispatch = enclosedDispatch(facts, job);
      const copies = facts.copiesByJob.get(job) ?? [];
      if (
        !dispatch ||
        isCommitted(facts, dispatch) ||
        !(facts.returned.has(dispatch.id) || copies.length > 0)
      )
        continue;
      verify(
        !copies.some(({ started }) => started),
        () => `${named(facts, job)} ran although its transaction was undone`,
        variantOf(facts, job),
      );
    }
  },
};

export const commitDelivers: Guarantee = {
  name: 'commit-delivers',
  says: 'A dispatch that returned, in committed work or outside any transaction, reaches the queue, unless it is dropped as a duplicate.',
  remedy: 'write the intent to an outbox table inside the transaction, and dispatch from there.',
  atEnd(facts, verify) {
    for (const dispatch of facts.catalog.dispatches.values()) {
      if (!facts.returned.has(dispatch.id) || !isCommitted(facts, dispatch)) continue;
      for (const { id, name } of dispatch.heads) {
        verify(
          facts.copiesByJob.has(id) || facts.dropped.some(({ job }) => job === id),
          () => `${name} was dispatched in committed work, and never reached the queue`,
        );
      }
    }
  },
};
