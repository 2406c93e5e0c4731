import { callbackKey } from './facts.ts';
import {
  type Guarantee,
  groupsOf,
  hasQueuedMember,
  membersOf,
  named,
  startedBatches,
  wasAdded,
} from './guarantee.ts';

export const batchThenAfterAll: Guarantee = {
  name: 'batch-then-after-all',
  says: '`then` fires only after every member has succeeded.',
  remedy: "in then, check the members' own results. The counter counts runs, not jobs.",
  onCallback({ kind, of, batch }, facts, verify) {
    if (kind !== 'then' || batch === undefined) return;
    const open = membersOf(facts, { id: batch, of }).find(({ succeeded }) => !succeeded);
    verify(!open, () => `${named(facts, of)}.then fired before ${open?.job.name} had succeeded`);
  },
};

export const batchCallbackOnce: Guarantee = {
  name: 'batch-callback-once',
  says: 'Each of `then`, `catch` and `finally` fires once at most.',
  remedy: 'make callbacks safe to run twice.',
  onCallback({ kind, of, batch }, facts, verify) {
    if (batch === undefined || kind === 'progress') return;
    verify(
      facts.callbacks.get(callbackKey(batch, kind)) === 1,
      () => `${named(facts, of)}.${kind} fired twice`,
    );
  },
};

export const batchSettles: Guarantee = {
  name: 'batch-settles',
  says: 'If any member reached the queue, `finally` has fired when nothing is left to run.',
  remedy: 'do not rely on finally alone: have a scheduled task look for batches that have stopped moving.',
  atEnd(facts, verify) {
    for (const of of facts.catalog.batches.keys()) {
      for (const batch of startedBatches(facts, of)) {
        if (hasQueuedMember(facts, batch)) continue;
        verify(
          facts.callbacks.has(callbackKey(batch.id, 'finally')),
          () => `${named(facts, of)}.finally never fired`,
        );
      }
    }
  },
};

export const batchCountsTrue: Guarantee = {
  name: 'batch-counts-true',
  says: 'At the end, `total` is the members added, `pending` those that never succeeded, and `failed` those that ever failed.',
  remedy: "show progress from the members' own records. The batch's counters are an estimate.",
  atEnd(facts, verify) {
    for (const batch of facts.snapshot.batches) {
      const members = membersOf(facts, batch);
      // A statement that was cut short before any member was queued may or may not have added them.
      const inDoubt = groupsOf(facts, batch)
        .filter((group) => !wasAdded(facts, group, batch.id) && !facts.returned.has(group.dispatch?.id ?? ''))
        .flatMap((group) => group.members.flat()).length;
      const extra = Math.min(Math.max(batch.total - members.length, 0), inDoubt);
      const truth = {
        total: members.length + extra,
        pending: members.filter(({ succeeded }) => !succeeded).length + extra,
        failed: members.filter(({ everFailed }) => everFailed).length,
      };
      for (const count of ['total', 'pending', 'failed'] as const) {
        verify(
          batch[count] === truth[count],
          () => `${named(facts, batch.of)} shows ${batch[count]} ${count}, and the truth is ${truth[count]}`,
        );
      }
    }
  },
};
