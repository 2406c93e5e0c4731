// The schedules that are one reduction smaller than that of a run.

import { effectText } from '../run/history.ts';
import { actorsOf } from '../run/run.ts';
import type { Step } from '../scenario/types.ts';
import { actorOf } from '../scenario/walk.ts';
import type { Trial } from './trial.ts';

export function countsCommands(step: Step): step is { run: string; steps: number } {
  return typeof step !== 'string' && 'steps' in step;
}

function runnerOf(step: Step | undefined): string | undefined {
  return typeof step === 'object' && 'run' in step ? step.run : undefined;
}

function isAdvance(step: Step | undefined): step is { advance: number } {
  return typeof step === 'object' && 'advance' in step;
}

/** How many commands the steps from `from` to before `to` let an actor send. */
function commandsOf({ history }: Trial, actor: string, from: number, to: number): number {
  return history.events
    .slice(history.stepEnds[from - 1] ?? 0, history.stepEnds[to - 1])
    .filter((event) => event.type === 'command' && event.actor === actor && event.result !== 'resumed')
    .length;
}

/** Without the steps that came after the model was already contradicted. */
function upToMismatch({ scenario, history, mismatch }: Trial): Step[] {
  const { schedule = [] } = scenario;
  const last = mismatch ? history.stepEnds.findIndex((end) => end > mismatch.at) : -1;
  return last < 0 ? schedule : schedule.slice(0, last + 1);
}

/** A race that showed while two actors took turns mostly needs only one of them to stop once. */
function* singleHolds(schedule: Step[]): Generator<Step[]> {
  const last = schedule.at(-1);
  if (!last || !countsCommands(last)) return;
  const actors = [last.run, runnerOf(schedule.at(-2))].filter((actor) => actor !== undefined).sort();
  const from = schedule.findLastIndex((step) => !countsCommands(step) || !actors.includes(step.run)) + 1;
  const turns = Math.ceil((schedule.length - from) / 2);
  if (turns < 2) return;
  for (let steps = turns; steps > 0 && steps > turns - 4; steps--) {
    for (const [held = '', rival = ''] of [actors, actors.toReversed()])
      yield [...schedule.slice(0, from), { run: held, steps }, { run: rival }];
  }
}

/** Cuts that take much away at once, and so are worth trying before the program is touched. */
export function* boldCuts(trial: Trial): Generator<Step[]> {
  const schedule = upToMismatch(trial);
  yield [];
  yield* singleHolds(schedule);
  yield schedule;
}

export function plainerSteps(step: Step): Step[] {
  if (typeof step === 'string') return [];
  if (countsCommands(step)) {
    const fewer = [1, step.steps - 2, step.steps - 1].filter((steps) => steps > 0 && steps < step.steps);
    return [{ run: step.run }, ...fewer.map((steps) => ({ ...step, steps }))];
  }
  if ('until' in step) return [{ run: step.run }];
  if ('advance' in step) return step.advance > 1 ? [{ advance: 1 }] : [];
  if ('at' in step) return [{ refuse: step.refuse }];
  return [];
}

export function* shorterSchedules(schedule: Step[]): Generator<Step[]> {
  for (let length = schedule.length >> 1 || 1; length > 0; length = length > 3 ? length >> 1 : length - 1) {
    for (let from = schedule.length - length; from >= 0; from -= length > 2 ? length : 1)
      yield schedule.toSpliced(from, length);
  }
  for (const [index, step] of schedule.entries()) {
    for (const plainer of plainerSteps(step)) yield schedule.with(index, plainer);
  }
}

function swapped(schedule: Step[], kind: string): Step[] {
  const names: Record<string, string> = { [`${kind}1`]: `${kind}2`, [`${kind}2`]: `${kind}1` };
  return schedule.map((step) => {
    const actor = actorOf(step);
    const name = actor && names[actor.name];
    return name && step !== 'drain' ? { ...step, [actor.key]: name } : step;
  });
}

/** The same things said in fewer steps: two of a kind as one, or the last ones left to the drain. */
export function* rewordedSchedules(trial: Trial): Generator<Step[]> {
  const { schedule = [] } = trial.scenario;
  for (const [index, step] of schedule.entries()) {
    const run = runnerOf(step);
    const next = schedule[index + 1];
    if (isAdvance(step) && isAdvance(next))
      yield schedule.toSpliced(index, 2, { advance: step.advance + next.advance });
    if (!run || !next || !countsCommands(next) || next.run !== run) continue;
    yield schedule.toSpliced(index, 2, { run, steps: Math.max(1, commandsOf(trial, run, index, index + 2)) });
  }
  // The drain takes actors by their numbers, so with the roles exchanged it may do the last step itself.
  for (const kind of ['r', 'w']) {
    if (!schedule.some((step) => actorOf(step)?.name === `${kind}2`)) continue;
    yield swapped(schedule, kind).slice(0, -1);
    yield swapped(schedule, kind);
  }
}

/** For each command of a serial run that had an effect: only refusing it, and then only losing its reply. */
export function soleFaults({ scenario, history }: Trial): Step[][] {
  const { requests } = actorsOf(scenario);
  const commands = history.events.flatMap((event) => {
    const effect = event.type === 'state' && event.effects.at(-1);
    return effect ? { actor: event.actor, effect: effectText(effect) } : [];
  });
  return [
    ...commands.map(({ actor, effect }) => [{ refuse: actor, at: effect }]),
    ...commands.map(({ actor, effect }) => [
      ...(requests.includes(actor) ? [] : requests.map((run) => ({ run }))),
      { run: actor, until: effect },
      { drop: actor },
    ]),
  ];
}
