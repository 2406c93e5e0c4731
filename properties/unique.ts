import { lockOf } from '../src/run/catalog.ts';
import type { Copy, Facts } from './facts.ts';
import { type Guarantee, isQueued, named } from './guarantee.ts';

function twinsOf(facts: Facts, key: string): Copy[] {
  return [...facts.copies.values()].filter(({ job }) => lockOf(facts.catalog, job)?.key === key);
}

function shouldExclude(facts: Facts, twin: Copy): boolean {
  const lock = lockOf(facts.catalog, twin.job);
  if (!lock || (lock.seconds > 0 && facts.now - twin.dispatchedAt >= lock.seconds)) return false;
  const over = twin.succeeded || twin.everFailed || (lock.untilProcessing && twin.started);
  return !over && isQueued(facts, twin);
}

export const uniqueExcludes: Guarantee = {
  name: 'unique-excludes',
  says: 'A job does not reach the queue while a twin, dispatched less than `uniqueFor` ago, is on the queue and has yet to succeed or fail (for `untilProcessing`, to start).',
  remedy: 'queue unique jobs only through dispatch(): Bus::chain() and Bus::batch() take no lock.',
  onPush(copy, facts, verify) {
    const key = lockOf(facts.catalog, copy.job)?.key;
    const twins = key === undefined ? [] : twinsOf(facts, key).filter((twin) => twin !== copy);
    for (const twin of twins) {
      verify(
        !shouldExclude(facts, twin),
        () => `${named(facts, copy.job)} was queued beside its twin ${named(facts, twin.job)}`,
      );
    }
  },
  atEnd(facts, verify) {
    // Each duplicate that was turned away was a test of this guarantee too.
    for (const { job } of facts.dropped.filter(({ job }) => facts.catalog.jobs.get(job)?.dispatch)) {
      verify(
        !facts.copiesByJob.has(job),
        () => `${named(facts, job)} was refused its lock, and was queued anyway`,
      );
    }
  },
};

export const uniqueReleases: Guarantee = {
  name: 'unique-releases',
  says: 'When nothing is left to run, no lock remains that would never expire.',
  remedy: 'always set uniqueFor.',
  atEnd(facts, verify) {
    const keys = new Set(
      [...facts.catalog.jobs.keys()].flatMap((job) => lockOf(facts.catalog, job)?.key ?? []),
    );
    for (const key of keys) {
      const twins = twinsOf(facts, key);
      const held = facts.snapshot.locks.includes(key);
      if (twins.some((twin) => isQueued(facts, twin)) || (!held && twins.length === 0)) continue;
      verify(!held, () => `the lock ${key} is held for good, with no job to free it`);
    }
  },
};

export const uniqueDropCovered: Guarantee = {
  name: 'unique-drop-covered',
  says: 'A dispatch is dropped as a duplicate only for a twin that does reach the queue.',
  remedy: 'set a short uniqueFor, and dispatch unique jobs after the transaction, not inside it.',
  atEnd(facts, verify) {
    for (const { job, holders } of facts.dropped) {
      verify(
        holders.some((holder) => facts.copiesByJob.has(holder)),
        () => `${named(facts, job)} was dropped as a duplicate, but no twin reached the queue`,
      );
    }
  },
};
