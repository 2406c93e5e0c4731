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

/** More than nearly any generated program needs. */
const USUAL_TASKS = 80;
const CUT_SHORT = 'the run was cut short';

/** The same session, but a run ends with a defect once it has had `USUAL_TASKS`. */
function impatient(session: Session): Session {
  let tasks = 0;
  return {
    begin: (settings) => ((tasks = 0), session.begin(settings)),
    async spawn(host) {
      const process = await session.spawn(host);
      return {
        start: (task) =>
          ++tasks > USUAL_TASKS ? host({ type: 'defect', message: CUT_SHORT }) : process.start(task),
        kill: () => process.kill(),
        release: () => process.release(),
      };
    },
    inspect: (changed) => session.inspect(changed),
    setClock: (now) => session.setClock(now),
    probe: session.probe?.bind(session),
    close: () => session.close(),
  };
}

export function targetBench(target: Target, session: Session): Bench {
  async function attemptOn(on: Session, scenario: Scenario, options: RunOptions): Promise<Trial> {
    const history = await runScenario(scenario, on, options);
    return {
      scenario,
      history,
      mismatch: mismatchIn(history, target),
      ...judgeGuarantees(history, [...guaranteesFor(scenario), ...(target.guarantees ?? [])]),
    };
  }
  return {
    isModel: false,
    waits: target.waits,
    // A bug can make a job run for ever. A run that goes on and on is judged early, so that this is a
    // finding and not an inconclusive run. If nothing is wrong by then, it is run again in full.
    async attempt(scenario, options = { repeatable: true }) {
      if (!target.conformance) return attemptOn(session, scenario, options);
      const trial = await attemptOn(impatient(session), scenario, options);
      const stop = trial.mismatch && trial.history.events[trial.mismatch.at];
      return stop?.type === 'defect' && stop.message === CUT_SHORT
        ? attemptOn(session, scenario, options)
        : trial;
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
