// A guarantee for targets to bring with them, since only a target knows its limit on redeliveries.

import type { Copy, Facts } from './facts.ts';
import { type Guarantee, named } from './guarantee.ts';

/** The attempt that its newest holder was given. A try that the queue has not counted yet excuses nothing. */
function attemptOf(facts: Facts, copy: Copy): number {
  const holders = [...facts.activities.values()].filter((activity) => activity.copy === copy);
  return Math.max(...holders.map(({ attempts }) => attempts));
}

/** `stalls` is how often a job may come back from a lost worker without using up a try. */
export function deliveryLimit(stalls: number): Guarantee {
  // Each history has copies of its own, so nothing is carried from one run to the next.
  const startsOf = new WeakMap<Copy, number>();
  return {
    name: 'delivery-limit',
    says: "A job starts once for each of its tries, and once for each stall that the queue allows, and no more. Jobs with `retryUntil`, and an operator's retries, are exempt.",
    remedy: "count a job's starts in the handler, and fail it there once they pass the limit.",
    onStart(copy, facts, verify) {
      const starts = (startsOf.get(copy) ?? 0) + 1;
      startsOf.set(copy, starts);
      const link = facts.catalog.jobs.get(copy.job)?.link;
      if (starts === 1 || link?.kind !== 'job' || link.retryUntil !== undefined || copy.retried) return;
      const limit = Math.min(attemptOf(facts, copy), link.tries || Infinity) + stalls;
      verify(
        starts <= limit,
        () => `${named(facts, copy.job)} started ${starts} times, and its limits allow ${limit}`,
      );
    },
  };
}
