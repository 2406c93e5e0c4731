import { type Guarantee, isQueued, named } from './guarantee.ts';

export const jobNotLost: Guarantee = {
  name: 'job-not-lost',
  says: 'A job that reached the queue ends as completed or as a failed job on record, unless an operator flushed it.',
  remedy: 'keep your own record of the work that is owed, and reconcile it.',
  atEnd(facts, verify) {
    // On the sync queue no job ever reaches a queue.
    for (const copy of facts.settings.sync ? [] : facts.copies.values()) {
      const onRecord = facts.snapshot.failed.some((failed) => failed.copy === copy.copy);
      verify(
        copy.succeeded || onRecord || copy.flushed || isQueued(facts, copy),
        () => `${named(facts, copy.job)} never succeeded, and is neither queued nor among the failed jobs`,
      );
    }
  },
};
