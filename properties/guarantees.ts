// The built-in guarantees, and the judging of a history by them.

import { type Event, type History } from '../src/run/history.ts';
import type { Scenario } from '../src/scenario/types.ts';
import { requestedGuarantees } from './application.ts';
import { batchCallbackOnce, batchCountsTrue, batchSettles, batchThenAfterAll } from './batches.ts';
import { chainCompletes, chainEndsOneWay, chainInOrder, chainLinkOnce } from './chains.ts';
import { type Facts, noFacts } from './facts.ts';
import { learn } from './learn.ts';
import type { Guarantee, Verify } from './guarantee.ts';
import { jobNotLost } from './jobs.ts';
import { commitBeforeRun, commitDelivers, rollbackDiscards } from './transactions.ts';
import { uniqueDropCovered, uniqueExcludes, uniqueReleases } from './unique.ts';

export const GUARANTEES: Guarantee[] = [
  jobNotLost,
  chainInOrder,
  chainLinkOnce,
  chainCompletes,
  chainEndsOneWay,
  batchThenAfterAll,
  batchCallbackOnce,
  batchSettles,
  batchCountsTrue,
  commitBeforeRun,
  rollbackDiscards,
  commitDelivers,
  uniqueExcludes,
  uniqueReleases,
  uniqueDropCovered,
];

export const GUARANTEE_NAMES = GUARANTEES.map(({ name }) => name);

/** The built-in guarantees, and those that only mean something for this scenario. */
export function guaranteesFor(scenario: Scenario): Guarantee[] {
  return [...GUARANTEES, ...requestedGuarantees(scenario)];
}

export interface Violation {
  property: string;
  message: string;
  variant?: string;
}

export interface Verdicts {
  /** The first of each guarantee and variant. */
  violations: Violation[];
  /** The guarantees that this history put to the test. */
  tested: Set<string>;
  facts: Facts;
}

type Hook = (guarantee: Guarantee, verify: Verify) => void;

function hooksFor(facts: Facts, event: Event): Hook[] {
  if (event.type === 'state' && facts.activities.get(event.actor)?.task !== 'retry') {
    return event.effects
      .flatMap(({ kind, copy = '' }) => (kind === 'push' ? (facts.copies.get(copy) ?? []) : []))
      .map((copy) => (guarantee, verify) => guarantee.onPush?.(copy, facts, verify));
  }
  if (event.type !== 'mark') return [];
  const { mark } = event;
  const copy = facts.activities.get(event.actor)?.copy;
  if (mark.mark === 'start' && copy) return [(guarantee, verify) => guarantee.onStart?.(copy, facts, verify)];
  if (mark.mark === 'callback') return [(guarantee, verify) => guarantee.onCallback?.(mark, facts, verify)];
  return [];
}

/** Adds to `verdicts`, one event at a time. */
export function judgeOf(verdicts: Verdicts, guarantees: Guarantee[]) {
  const { violations, tested, facts } = verdicts;
  const run = (hook: Hook) => {
    for (const guarantee of guarantees) {
      const property = guarantee.name;
      hook(guarantee, (holds, broken, variant) => {
        tested.add(property);
        if (holds || violations.some((seen) => seen.property === property && seen.variant === variant))
          return;
        violations.push({ property, message: broken(), variant });
      });
    }
  };
  return {
    see(event: Event): void {
      learn(facts, event);
      for (const hook of hooksFor(facts, event)) run(hook);
    },
    end: () => run((guarantee, verify) => guarantee.atEnd?.(facts, verify)),
  };
}

export function judgeGuarantees({ settings, events }: History, guarantees = GUARANTEES): Verdicts {
  const verdicts: Verdicts = { violations: [], tested: new Set(), facts: noFacts(settings) };
  const judge = judgeOf(verdicts, guarantees);
  for (const event of events) judge.see(event);
  // A run that was cut short has no end to judge.
  if (events.some(({ type }) => type === 'settled')) judge.end();
  return verdicts;
}
