import type { Chain } from '../src/run/catalog.ts';
import type { Link } from '../src/scenario/plan.ts';
import type { Copy, Facts } from './facts.ts';
import {
  copiesOf,
  type Guarantee,
  hasQueuedMember,
  isQueued,
  membersOf,
  named,
  startedBatches,
} from './guarantee.ts';

function placeOf(facts: Facts, job: string): { chain: Chain; index: number } | undefined {
  const chain = facts.catalog.jobs.get(job)?.chain;
  return chain && { chain, index: chain.links.findIndex(({ id }) => id === job) };
}

function mayBeFollowed(facts: Facts, link: Link, batch: string | undefined): boolean {
  if (link.kind === 'job') return copiesOf(facts, link.id, batch).some(({ succeeded }) => succeeded);
  return startedBatches(facts, link.id).some((started) =>
    membersOf(facts, started).every(({ succeeded, everFailed }) => succeeded || everFailed),
  );
}

export const chainInOrder: Guarantee = {
  name: 'chain-in-order',
  says: 'A step starts only after the step before it succeeded; for a batch step, after each of its jobs has ended.',
  remedy:
    "have the step after a batch check for the batch's results itself, and release itself until they are there.",
  onStart(copy, facts, verify) {
    const place = placeOf(facts, copy.job);
    const before = place?.chain.links[place.index - 1];
    if (!before) return;
    verify(
      mayBeFollowed(facts, before, copy.batch),
      () => `${named(facts, copy.job)} started before ${before.name} was done`,
    );
  },
};

export const chainLinkOnce: Guarantee = {
  name: 'chain-link-once',
  says: "A link is stored in the queue once, its releases and an operator's retries aside.",
  remedy: 'make every link safe to run twice.',
  onPush(copy, facts, verify) {
    if (!placeOf(facts, copy.job)) return;
    const pushes = copiesOf(facts, copy.job, copy.batch).reduce((sum, each) => sum + each.pushes, 0);
    verify(pushes <= 1, () => `${named(facts, copy.job)} was queued twice`);
  },
};

function isHeldUp(facts: Facts, copy: Copy): boolean {
  return copy.failed || copy.flushed || isQueued(facts, copy);
}

/** Jobs that the link put into its chain stand between it and the next. */
function hasHeldUpDetour(facts: Facts, link: string): boolean {
  return [...facts.catalog.jobs].some(
    ([id, { insertedBy }]) =>
      insertedBy === link &&
      ((facts.copiesByJob.get(id) ?? []).some((copy) => isHeldUp(facts, copy)) || hasHeldUpDetour(facts, id)),
  );
}

/** Whether a chain that got no further than this link has ended well, or is still waiting. */
function mayStopAt(facts: Facts, link: Link, copies: Copy[], isLast: boolean): boolean {
  if (copies.some((copy) => isHeldUp(facts, copy) || (isLast && copy.succeeded))) return true;
  if (link.kind === 'job') return hasHeldUpDetour(facts, link.id);
  return startedBatches(facts, link.id).some(
    (batch) =>
      hasQueuedMember(facts, batch) ||
      (!link.allowFailures && membersOf(facts, batch).some(({ everFailed }) => everFailed)),
  );
}

export const chainCompletes: Guarantee = {
  name: 'chain-completes',
  says: 'Once its first job has reached the queue, a chain runs to its end, or stops at a link that failed.',
  remedy:
    'give a unique link a uniqueId for its own chain, and watch for chains whose last link never reports.',
  atEnd(facts, verify) {
    for (const { links } of facts.catalog.chains.values()) {
      const heads = facts.copiesByJob.get(links[0]?.id ?? '') ?? [];
      for (const batch of new Set(heads.map((head) => head.batch))) {
        const furthest = links.findLast(({ id }) => copiesOf(facts, id, batch).length > 0);
        if (!furthest) continue;
        verify(
          mayStopAt(facts, furthest, copiesOf(facts, furthest.id, batch), furthest === links.at(-1)),
          () => `the chain stopped at ${furthest.name}, which did not fail`,
        );
      }
    }
  },
};

/** The step of the chain that a copy is, or is a member of. */
function stepOf(facts: Facts, chain: Chain, copy: Pick<Copy, 'job' | 'batch'>): number {
  const inserter = facts.catalog.jobs.get(copy.job)?.insertedBy;
  if (inserter !== undefined) return stepOf(facts, chain, { job: inserter });
  return chain.links.findIndex(
    (link) => link.id === copy.job || startedBatches(facts, link.id).some(({ id }) => id === copy.batch),
  );
}

export const chainEndsOneWay: Guarantee = {
  name: 'chain-ends-one-way',
  says: 'A chain does not both call catch and go on, unless an operator retried it.',
  remedy: 'do not undo work in catch without checking how far the chain has got.',
  atEnd(facts, verify) {
    for (const [id, culprits] of facts.caught) {
      const chain = facts.catalog.chains.get(id);
      if (
        !chain ||
        [...facts.copies.values()].some((copy) => copy.retried && stepOf(facts, chain, copy) >= 0)
      )
        continue;
      for (const culprit of culprits) {
        const step = stepOf(facts, chain, culprit);
        // On the sync queue, a job that is no step of the chain can be what failed it.
        // An appended job runs after steps that come later in the chain than the job that appended it.
        const later =
          step < 0 || facts.catalog.jobs.get(culprit.job)?.insertedBy ? [] : chain.links.slice(step + 1);
        const ran = later.find((link) => copiesOf(facts, link.id, undefined).some(({ started }) => started));
        verify(
          !ran,
          () => `the chain called catch for ${named(facts, culprit.job)}, and still ran ${ran?.name}`,
        );
      }
    }
  },
};
