// Whether a counterexample is as small as it can be, by trying everything smaller.

import { effectsOf, effectText, type History } from '../dist/src/run/history.js';
import { actorsOf } from '../dist/src/run/run.js';
import { simplerPrograms } from '../dist/src/scenario/simplify.js';
import type { Scenario, Step } from '../dist/src/scenario/types.js';
import { jobNamesOf } from '../dist/src/scenario/walk.js';
import { durationsOf } from '../dist/src/search/interventions.js';
import type { Bench, Trial } from '../dist/src/search/trial.js';

/** Jobs, faults and other steps. */
export function sizeOf(scenario: Scenario): number {
  return jobNamesOf(scenario).length + (scenario.schedule?.length ?? 0);
}

/** What can follow a schedule. Effects and counts of commands are those of the drain that followed it. */
function stepsAfter({ scenario, history }: Trial): Step[] {
  const { requests, workers } = actorsOf(scenario);
  const rest = history.events.slice(history.stepEnds.at(-1) ?? 0);
  const past = history.events.slice(0, history.stepEnds.at(-1) ?? 0);
  const isBusy = (actor: string) =>
    past.findLast(
      (event) => ['task', 'done', 'crash'].includes(event.type) && 'actor' in event && event.actor === actor,
    )?.type === 'task';
  const own = [...requests, ...workers].flatMap((run): Step[] => {
    // The drain gives one worker what any could have done.
    const alike = rest.filter((event) => 'actor' in event && event.actor[0] === run[0]);
    const effects = [...new Set(alike.flatMap(effectsOf).map(effectText))];
    const tasks = alike.map(({ type }) => (type === 'command' ? '.' : type === 'done' ? ' ' : '')).join('');
    const commands = Math.max(...tasks.split(' ').map((task) => task.length));
    return [
      { run },
      ...Array.from({ length: commands }, (_, less) => ({ run, steps: less + 1 })),
      ...effects.flatMap((effect) => [
        { run, until: effect },
        { refuse: run, at: effect },
      ]),
      // To an idle worker, these would do nothing.
      ...(isBusy(run) || requests.includes(run) ? [{ crash: run }] : []),
      ...(isBusy(run) ? [{ drop: run }] : []),
      { refuse: run },
    ];
  });
  return [...own, ...durationsOf(scenario, []).map((advance) => ({ advance })), { retry: 'all' }];
}

/** Schedules with the same key have the same futures. A refusal that is armed does not show in the events. */
function keyOf({ events, stepEnds }: History, schedule: Step[]): string {
  const refusals = schedule.filter((step) => typeof step === 'object' && 'refuse' in step);
  return JSON.stringify([events.slice(0, stepEnds.at(-1) ?? 0), refusals]);
}

export interface Enumeration {
  /** False if the runs did not suffice. */
  finished: boolean;
  smaller?: Scenario;
}

/** Tries its program, and those with a job removed, under every schedule that gives a smaller size. */
export async function enumerateSmaller(
  bench: Bench,
  found: Scenario,
  mostRuns: number,
): Promise<Enumeration> {
  const own = { ...found, schedule: [] };
  const fewerJobs = [...simplerPrograms(own)].filter(
    (each) => sizeOf(each) > 0 && sizeOf(each) < sizeOf(own),
  );
  let runs = 0;
  for (const program of [...fewerJobs, own]) {
    const seen = new Set<string>();
    const open: Scenario[] = sizeOf(program) < sizeOf(found) ? [program] : [];
    for (const scenario of open) {
      const trial = await bench.attempt(scenario);
      if (trial.mismatch) return { finished: true, smaller: scenario };
      const { schedule = [] } = scenario;
      const key = keyOf(trial.history, schedule);
      if (sizeOf(scenario) + 1 === sizeOf(found) || trial.history.unmet.length > 0 || seen.has(key)) continue;
      seen.add(key);
      open.push(...stepsAfter(trial).map((step) => ({ ...program, schedule: [...schedule, step] })));
      if (runs + open.length > mostRuns) return { finished: false };
    }
    runs += open.length;
  }
  return { finished: true };
}
