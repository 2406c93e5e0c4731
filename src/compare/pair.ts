// Two benches as one. Its violations are the differences between them, so that the search and the
// shrinker work on differences as they do on broken guarantees.

import { isDeepStrictEqual } from 'node:util';
import type { Violation } from '../../properties/guarantees.ts';
import { outcomeOf } from '../../properties/outcome.ts';
import type { Outcome, Step } from '../scenario/types.ts';
import type { Bench, Trial } from '../search/trial.ts';

export const CHANGES = ['broken', 'fixed', 'changed'] as const;
export type Change = (typeof CHANGES)[number];

/** `property` is a guarantee that one side breaks, or the part of the outcome that differs. */
export type Difference = Violation & { variant: Change };

function outcomeIn({ history, facts }: Trial): Outcome {
  return outcomeOf(history, facts.catalog);
}

function onlyIn(trial: Trial, other: Trial, variant: Change): Difference[] {
  return trial.violations
    .filter(({ property }) => !other.violations.some((each) => each.property === property))
    .map((violation) => ({ ...violation, variant }));
}

export function differencesBetween(base: Trial, candidate: Trial): Difference[] {
  const judged = [...onlyIn(candidate, base, 'broken'), ...onlyIn(base, candidate, 'fixed')];
  if (judged.length > 0) return judged;
  const [before, after] = [outcomeIn(base), outcomeIn(candidate)];
  const property = (Object.keys(before) as (keyof Outcome)[]).find(
    (key) => !isDeepStrictEqual(before[key], after[key]),
  );
  if (!property) return [];
  const message = `${JSON.stringify(before[property])} became ${JSON.stringify(after[property])}`;
  return [{ property, message, variant: 'changed' }];
}

/** Two versions send different commands, so "the next command" is not the same fault on both. */
export function meansTheSameOnBoth(step: Step): boolean {
  return step === 'drain' || !('steps' in step || ('refuse' in step && step.at === undefined));
}

function isCutShort({ history: { events } }: Trial): boolean {
  return !events.some(({ type }) => type === 'settled' || type === 'defect');
}

export function pairOf(base: Bench, candidate: Bench): Bench {
  return {
    isModel: true,
    async attempt(scenario, options) {
      const [before, after] = await Promise.all([
        base.attempt(scenario, options),
        candidate.attempt(scenario, options),
      ]);
      const comparable =
        (scenario.schedule ?? []).every(meansTheSameOnBoth) && !isCutShort(before) && !isCutShort(after);
      // A step that one side comes to and the other does not is part of the difference.
      const unmet = before.history.unmet.filter((step) => after.history.unmet.includes(step));
      return {
        ...before,
        history: { ...before.history, unmet },
        mismatch: undefined,
        violations: comparable ? differencesBetween(before, after) : [],
      };
    },
  };
}
