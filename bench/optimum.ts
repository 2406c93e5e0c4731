// Whether a counterexample is as small as it can be, by trying everything smaller.

import { actorsOf } from '../dist/src/run/run.js';
import { simplerPrograms } from '../dist/src/scenario/simplify.js';
import type { Scenario, Step } from '../dist/src/scenario/types.js';
import { jobNamesOf } from '../dist/src/scenario/walk.js';
import type { Bench } from '../dist/src/search/trial.js';

const MOST_COMMANDS = 8;

/** Jobs, faults and other steps. */
export function sizeOf(scenario: Scenario): number {
  return jobNamesOf(scenario).length + (scenario.schedule?.length ?? 0);
}

function stepsFor(program: Scenario): Step[] {
  const { requests, workers } = actorsOf(program);
  const own = [...requests, ...workers].flatMap((run): Step[] => [
    { run },
    ...Array.from({ length: MOST_COMMANDS }, (_, less) => ({ run, steps: less + 1 })),
    { crash: run },
    { drop: run },
    { refuse: run },
  ]);
  return [...own, { advance: 1 }, { advance: 90 }];
}

function schedulesOf(steps: Step[], most: number): Step[][] {
  if (most === 0) return [[]];
  return [[], ...schedulesOf(steps, most - 1).flatMap((rest) => steps.map((step) => [step, ...rest]))];
}

/** Tries its program, and those with a job removed, under every schedule that gives a smaller size. */
export async function isOptimal(
  bench: Bench,
  found: Scenario,
  mostRuns: number,
): Promise<boolean | undefined> {
  const own = { ...found, schedule: [] };
  const programs = [
    own,
    ...[...simplerPrograms(own)].filter((each) => sizeOf(each) > 0 && sizeOf(each) < sizeOf(own)),
  ];
  const spaces = programs
    .map((program) => ({ program, steps: stepsFor(program), most: sizeOf(found) - 1 - sizeOf(program) }))
    .filter(({ most }) => most >= 0);
  if (spaces.reduce((runs, { steps, most }) => runs + steps.length ** most, 0) > mostRuns) return undefined;
  for (const { program, steps, most } of spaces) {
    for (const schedule of schedulesOf(steps, most))
      if ((await bench.attempt({ ...program, schedule })).mismatch) return false;
  }
  return true;
}
