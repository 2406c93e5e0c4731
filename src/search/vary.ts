// A scenario of the tour with something changed. Its schedule sets up a meeting that chance seldom
// does, and a change brings that meeting together with another feature, or moves it by a few commands.

import { withoutKey } from '../scenario/trim.ts';
import type { Job, Scenario, Statement, Step } from '../scenario/types.ts';
import { jobNamesOf, rewriteStatements } from '../scenario/walk.ts';
import type { Choose } from './interventions.ts';
import { dispatch, NEWCOMER, TWO_QUEUES, under } from './tour/parts.ts';

type Change = (scenario: Scenario, pick: Choose) => Scenario;

function withKeys(scenario: Scenario, names: string[], keys: Partial<Job> = {}): Scenario {
  const changed = names.map((name) => [name, { ...scenario.jobs?.[name], ...keys }]);
  return { ...scenario, jobs: { ...scenario.jobs, ...Object.fromEntries(changed) } };
}

/** One actor stops a few commands sooner or later. */
const shiftStep: Change = (scenario, pick) => {
  const { schedule = [] } = scenario;
  const step = pick(schedule.filter((each) => typeof each !== 'string' && 'run' in each));
  if (!step) return scenario;
  const few: Step = { run: step.run, steps: pick([1, 1, 2, 2, 3, 4, 5]) };
  const steps = step.until === undefined ? [few] : (pick([[few], [step, few], [step, few]]) ?? []);
  return { ...scenario, schedule: schedule.toSpliced(schedule.indexOf(step), 1, ...steps) };
};

const otherOutcome: Change = (scenario, pick) =>
  withKeys(scenario, [pick(jobNamesOf(scenario)) ?? NEWCOMER], {
    tries: pick([1, 2, 3]),
    outcomes: [pick(['throw', 'fail', 'release'] as const) ?? 'ok', 'ok'],
    ...pick([{}, {}, { backoff: 10 }]),
  });

const otherLock: Change = (scenario, pick) => {
  const keys = pick<Partial<Job>>([
    { unique: true },
    { unique: true, uniqueFor: 60 },
    { unique: 'untilProcessing' },
    { tries: 3, middleware: [{ withoutOverlapping: 'key' }] },
    { tries: 3, unique: false, middleware: [{ withoutOverlapping: 'key', expireAfter: 60 }] },
  ]);
  return withKeys(scenario, jobNamesOf(scenario), keys);
};

const otherSettings: Change = (scenario, pick) =>
  under(
    pick([{ databaseLocks: true }, { afterCommit: true }, { jobsConnection: 'separate' as const }]),
    scenario,
  );

const otherQueue: Change = (scenario) =>
  withKeys(under(TWO_QUEUES, scenario), jobNamesOf(scenario), { queue: 'high' });

const otherStatement: Change = (scenario, pick) => {
  const name = pick(jobNamesOf(scenario));
  const form = pick<(job: string, plain: Statement) => Statement>([
    (job) => ({ chain: [job, NEWCOMER] }),
    (job) => ({ batch: [job] }),
    (job) => ({ batch: [[job, NEWCOMER]] }),
    (_, plain) => ({ transaction: [plain] }),
  ]);
  return rewriteStatements(scenario, (statement) => [
    form && 'dispatch' in statement && statement.dispatch === name ? form(name, statement) : statement,
  ]);
};

const withBystander: Change = (scenario, pick) => {
  const [first = [], ...others] = scenario.requests;
  const bystander = dispatch(NEWCOMER, pick([{}, { delay: 60 }, { delay: 90 }]));
  const joined = { ...scenario, requests: [[...first, bystander], ...others] };
  return withKeys(joined, [NEWCOMER], pick([{}, { unique: true, uniqueFor: 60 }]));
};

const CHANGES = [
  shiftStep,
  shiftStep,
  shiftStep,
  otherOutcome,
  otherOutcome,
  otherLock,
  otherSettings,
  otherQueue,
  otherStatement,
  withBystander,
];

export function varied(stop: Scenario, pick: Choose): Scenario {
  let scenario = stop;
  for (let left = pick([1, 2, 2, 3]) ?? 1; left > 0; left--)
    scenario = pick(CHANGES)?.(scenario, pick) ?? scenario;
  return scenario;
}

/** The program, and the same without its delays, with one job that throws or is released. */
export function withOtherOutcomes(program: Scenario): Scenario[] {
  const undelayed = rewriteStatements(program, (statement) => [withoutKey(statement, 'delay')]);
  return [program, undelayed].flatMap((each) =>
    jobNamesOf(each).flatMap((name) =>
      (['throw', 'release'] as const).map((outcome) => withKeys(each, [name], { outcomes: [outcome] })),
    ),
  );
}
