// No ledger can make the last count and the join one step, so some groups will never join. A watchdog
// lists them, and a guarantee checks that it misses none.

import { callbackKey, type Facts, type Guarantee, type Part } from 'queuecheck';

/** The ids of the groups that were created and have not joined. It never expires. */
export const openGroups = (prefix: string) => `${prefix}open`;

/** It is asked when nothing is left to run, so a group that is open is stuck. */
export const watchdog: Part<() => Promise<string[]>> = {
  store: 'redis',
  open:
    ({ redis, prefix }) =>
    () =>
      redis.smembers(openGroups(prefix)),
};

export function joinsOf(facts: Facts, group: string): number {
  return facts.callbacks.get(callbackKey(group, 'then')) ?? 0;
}

export const watchdogReportsAll: Guarantee = {
  name: 'watchdog-reports-all',
  says: 'The watchdog lists every group that had a child queued and never joined.',
  remedy: 'list open groups in a key that does not expire, and let only the join take them off it.',
  atEnd(facts, verify) {
    const reported = facts.probe as string[];
    const groups = new Set([...facts.copies.values()].flatMap(({ batch }) => batch ?? []));
    for (const group of groups) {
      if (joinsOf(facts, group) > 0) continue;
      verify(reported.includes(group), () => 'a group never joined, and the watchdog does not list it');
    }
  },
};
