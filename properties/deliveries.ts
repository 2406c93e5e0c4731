// A guarantee for targets to bring with them, since only a target knows its limit on redeliveries.

import type { Copy, Facts } from './facts.ts';
import { type Guarantee, named } from './guarantee.ts';

/** The highest attempt among the workers that hold it now. */
function attemptOf(facts: Facts, copy: Copy): number {
  const holders = [...facts.activities.values()].filter((activity) => activity.copy === copy);
  return Math.max(...holders.map(({ attempts }) => attempts));
}

/** `stalls` is how often a job may come back from a lost worker without using up a try. */
export function deliveryLimit(stalls: number): Guarantee {
  // Each history has copies of its own, so nothing is carried from one run to the next.
  const seen = new WeakMap<Copy, { starts: number; attempt: number }>();
  return {
    name: 'delivery-limit',
    says: "A job starts once for each of its tries, and once for each stall that the queue allows, and no more. Jobs with `retryUntil`, and an operator's retries, are exempt.",
    remedy: "count a job's starts in the handler, and fail it there once they pass the limit.",
    onStart(copy, facts, verify) {
      const earlier = seen.get(copy) ?? { starts: 0, attempt: 0 };
      const starts = earlier.starts + 1;
      // A slow worker may start an early attempt after a later one is over.
      const attempt = Math.max(earlier.attempt, attemptOf(facts, copy));
      seen.set(copy, { starts, attempt });
      const link = facts.catalog.jobs.get(copy.job)?.link;
      if (starts === 1 || link?.kind !== 'job' || link.retryUntil !== undefined || copy.retried) return;
      // A try that the queue has not counted excuses nothing. A payload stored twice is counted twice over.
      const limit = Math.min(attempt * Math.max(copy.pushes, 1), link.tries || Infinity) + stalls;
      verify(
        starts <= limit,
        () => `${named(facts, copy.job)} started ${starts} times, and its limits allow ${limit}`,
      );
    },
  };
}
