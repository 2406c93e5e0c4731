// The built-in guarantees, and the judging of a history by them.

import { type Event, type History, OPERATOR } from '../src/run/history.ts';
import { batchCallbackOnce, batchCountsTrue, batchSettles, batchThenAfterAll } from './batches.ts';
import { chainCompletes, chainEndsOneWay, chainInOrder, chainLinkOnce } from './chains.ts';
import { type Facts, learn, noFacts } from './facts.ts';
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
  if (event.type === 'state' && event.actor !== OPERATOR) {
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

export function judgeGuarantees({ settings, events }: History, guarantees = GUARANTEES): Verdicts {
  const verdicts: Verdicts = { violations: [], tested: new Set(), facts: noFacts(settings) };
  const { violations, tested, facts } = verdicts;
  const judges = guarantees.map((guarantee): [Guarantee, Verify] => [
    guarantee,
    (holds, broken, variant) => {
      const property = guarantee.name;
      tested.add(property);
      if (holds || violations.some((seen) => seen.property === property && seen.variant === variant)) return;
      violations.push({ property, message: broken(), variant });
    },
  ]);

  for (const event of events) {
    learn(facts, event);
    for (const hook of hooksFor(facts, event)) for (const judge of judges) hook(...judge);
  }
  // A run that was cut short has no end to judge.
  if (events.some(({ type }) => type === 'settled')) {
    for (const [guarantee, verify] of judges) guarantee.atEnd?.(facts, verify);
  }
  return verdicts;
}
