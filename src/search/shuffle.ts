// A schedule drawn by chance: actors take short turns, and faults fall between them. It needs no
// earlier run, and one run tries many meetings.

import { actorsOf } from '../run/run.ts';
import { settingsOf } from '../scenario/defaults.ts';
import type { Scenario, Step } from '../scenario/types.ts';
import { jobNamesOf } from '../scenario/walk.ts';
import { type Choose, durationsOf, type Fault, faultsOf, withSchedule } from './interventions.ts';

const TURNS_FOR_A_JOB = 5;
const MOST_TURNS = 24;
/** In commands. With none, the turn lasts to the end of the task. */
const TURN_LENGTHS = [1, 1, 1, 1, 2, 2, 3, 4, undefined];

function faultStep(fault: Fault, actor: string, advance: number): Step {
  const steps = {
    crash: { crash: actor },
    drop: { drop: actor },
    refuse: { refuse: actor },
    advance: { advance },
    retry: { retry: 'all' },
    flush: { flush: 'all' },
  } as const;
  return steps[fault];
}

/** Goes on from the scenario's own schedule, with as many of `faults` as `most` leaves room for. */
export function shuffled(
  scenario: Scenario,
  pick: Choose,
  faults: Fault[],
  most: number,
  waits: number[] = [],
): Scenario {
  const { requests, workers } = actorsOf(scenario);
  const staff = workers.length > 1 || settingsOf(scenario).pools ? workers : [...workers, 'w2'];
  const turnsOf = (actors: string[], length: number) =>
    Array.from({ length }, () => {
      const steps = pick(TURN_LENGTHS);
      return { run: pick(actors) ?? 'w1', ...(steps && { steps }) };
    });
  const early = pick([[], requests, [...requests, ...staff]]) ?? [];
  const turns: { run: string; steps?: number }[] = [
    ...turnsOf(early, 2 * early.length),
    ...requests.map((run) => ({ run })),
    ...turnsOf(staff, Math.min(MOST_TURNS, TURNS_FOR_A_JOB * jobNamesOf(scenario).length)),
  ];
  const victims = Array.from({ length: most - faultsOf(scenario).length }, () =>
    pick(turns.filter((turn) => turn.steps)),
  );
  const durations = [settingsOf(scenario).retryAfter, ...durationsOf(scenario, waits)];
  const steps = turns.flatMap((turn) => {
    const fault = victims.includes(turn) && pick(faults);
    return fault ? [turn, faultStep(fault, turn.run, pick(durations) ?? 1)] : [turn];
  });
  return withSchedule(scenario, scenario.schedule ?? [], steps).scenario;
}
