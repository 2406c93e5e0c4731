// One run of one scenario, judged.

import { findMismatch, type Mismatch } from '../../properties/conformance.ts';
import {
  GUARANTEES,
  guaranteesFor,
  judgeGuarantees,
  type Verdicts,
  type Violation,
} from '../../properties/guarantees.ts';
import type { History } from '../run/history.ts';
import { modelSession } from '../run/model-target.ts';
import { type RunOptions, runScenario } from '../run/run.ts';
import type { Session, Target } from '../run/target.ts';
import type { Scenario } from '../scenario/types.ts';

export const CONFORMANCE = 'conformance';

export interface Trial extends Verdicts {
  scenario: Scenario;
  history: History;
  mismatch?: Mismatch;
}

/** Somewhere to try scenarios: a target, or the model of it. */
export interface Bench {
  /** Counts of commands mean nothing to a target, so schedules made on the model only name effects. */
  isModel: boolean;
  /** The target's own lifetimes, which clock jumps should reach. */
  waits?: number[];
  attempt(scenario: Scenario, options?: RunOptions): Promise<Trial>;
}

export function guaranteesOf(target: Target) {
  return [...GUARANTEES, ...(target.guarantees ?? [])];
}

function mismatchIn(history: History, target: Target): Mismatch | undefined {
  if (target.conformance) return findMismatch(history, target.behaviour);
  const at = history.events.findIndex(({ type }) => type === 'defect');
  return at < 0 ? undefined : { at, allowed: [] };
}

export function targetBench(target: Target, session: Session): Bench {
  return {
    isModel: false,
    waits: target.waits,
    async attempt(scenario, options = { repeatable: true }) {
      const history = await runScenario(scenario, session, options);
      return {
        scenario,
        history,
        mismatch: mismatchIn(history, target),
        ...judgeGuarantees(history, [...guaranteesFor(scenario), ...(target.guarantees ?? [])]),
      };
    },
  };
}

export function modelBench({ behaviour }: Target): Bench {
  const session = modelSession(behaviour);
  return {
    isModel: true,
    async attempt(scenario, options = { repeatable: true }) {
      const history = await runScenario(scenario, session, options);
      return { scenario, history, ...judgeGuarantees(history, guaranteesFor(scenario)) };
    },
  };
}

/** What a history that does not conform goes on to break says nothing more. */
export function problemsOf({ mismatch, violations }: Trial): Violation[] {
  return mismatch
    ? [{ property: CONFORMANCE, message: 'the model cannot do what the target did' }]
    : violations;
}

export function problemLike(trial: Trial, { property, variant }: Violation): Violation | undefined {
  return problemsOf(trial).find((problem) => problem.property === property && problem.variant === variant);
}
