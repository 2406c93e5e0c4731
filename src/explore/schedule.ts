// From the moves of the search to a scenario that any target can be asked to follow.

import type { Violation } from '../../properties/guarantees.ts';
import { type Effect, effectText } from '../run/history.ts';
import { effectMatcher } from '../run/run.ts';
import { jobOf } from '../scenario/defaults.ts';
import type { Scenario, Step } from '../scenario/types.ts';
import { EFFECTS, vocabularyOf } from '../scenario/vocabulary.ts';
import { countsCommands } from '../search/schedules.ts';
import { type Bench, problemLike, type Trial } from '../search/trial.ts';
import { movesOf, scheduleName, type Trail, type Turn } from './world.ts';

/** The text of one of the effects, if a file may name any. */
export type Namer = (effects: Effect[]) => string | undefined;

export function namerFor(scenario: Scenario): Namer {
  const vocabulary = vocabularyOf(scenario);
  return (effects) => {
    const effect = effects.findLast(({ kind, subject }) => {
      const noun = EFFECTS.get(kind)?.subject;
      return !noun || vocabulary[noun].has(subject);
    });
    return effect && effectText(effect);
  };
}

/** The steps that take an actor through turns of one task, up to the last effect by name and then by count. */
function stepsThrough(scenario: Scenario, nameOf: Namer, turns: Turn[]): Step[] {
  const last = turns.at(-1);
  if (!last) return [];
  const run = scheduleName(last.actor);
  if (last.stop === 'done' || last.stop === 'blocked') return [{ run }];
  const anchor = turns.findLastIndex(({ effects }) => nameOf(effects));
  const until = nameOf(turns[anchor]?.effects ?? []);
  const named =
    until === undefined
      ? []
      : turns
          .slice(0, anchor + 1)
          .filter(({ effects }) => effects.some(effectMatcher(scenario, until)))
          .map(() => ({ run, until }));
  const steps = turns.slice(anchor + 1).filter(({ stop }) => stop === 'command').length;
  return steps === 0 ? named : [...named, { run, steps }];
}

function withThrow(scenario: Scenario, { job, run }: NonNullable<Turn['threw']>): Scenario {
  const given = jobOf(scenario, job).outcomes;
  const outcomes = Array.from({ length: Math.max(given.length, run + 2) }, (_, index) =>
    index === run ? 'throw' : (given[index] ?? given.at(-1) ?? 'ok'),
  );
  return { ...scenario, jobs: { ...scenario.jobs, [job]: { ...scenario.jobs?.[job], outcomes } } };
}

export function scenarioOf(program: Scenario, trail: Trail | undefined): Scenario {
  const nameOf = namerFor(program);
  const schedule: Step[] = [];
  let scenario = program;
  let stretch: Turn[] = [];
  const flush = () => schedule.push(...stepsThrough(program, nameOf, stretch.splice(0)));

  for (const move of movesOf(trail)) {
    if (move.kind !== 'turn') {
      flush();
      if (move.kind === 'retry') schedule.push({ retry: 'all' });
      else if (move.kind !== 'advance') schedule.push({ [move.kind]: scheduleName(move.actor) } as Step);
      else {
        const last = schedule.at(-1);
        const earlier = typeof last === 'object' && 'advance' in last && schedule.pop() ? last.advance : 0;
        schedule.push({ advance: earlier + move.seconds });
      }
      continue;
    }
    if (stretch[0]?.actor !== move.actor) flush();
    if (move.threw) scenario = withThrow(scenario, move.threw);
    if (move.refused) {
      const refuse = scheduleName(move.actor);
      const at = nameOf(move.refused);
      const isFirst = (text: string) =>
        !stretch.some(({ effects, refused }) => refused || effects.some(effectMatcher(program, text)));
      // `at` is found by rehearsal, which needs the actor to get there with nothing else changed.
      if (at === undefined || !isFirst(at)) flush();
      schedule.push(at === undefined ? { refuse } : { refuse, at });
    }
    stretch = [...stretch, move];
    if (move.stop === 'done' || move.stop === 'blocked') flush();
  }
  flush();
  return { ...scenario, schedule };
}

function* shorter(schedule: Step[]): Generator<Step[]> {
  // The drain does the rest, so most of a long schedule goes from its end.
  for (let kept = 0; kept < schedule.length; kept++) yield schedule.slice(0, kept);
  for (const length of [3, 2, 1]) {
    for (let from = schedule.length - length - 1; from >= 0; from--) yield schedule.toSpliced(from, length);
  }
  for (const [index, step] of schedule.entries()) {
    if (typeof step === 'object' && 'run' in step && (step.until ?? step.steps))
      yield schedule.with(index, { run: step.run });
  }
}

/** Leaves out every step that the violation does not need. The program is the user's, and stays as it is. */
export async function trimmed(bench: Bench, scenario: Scenario, violation: Violation): Promise<Scenario> {
  for (const schedule of shorter(scenario.schedule ?? [])) {
    const trial = await bench.attempt({ ...scenario, schedule });
    if (problemLike(trial, violation) && trial.history.unmet.length === 0) {
      return trimmed(bench, trial.scenario, violation);
    }
  }
  return scenario;
}

/** How far a count of commands is varied. A target sends up to this many where the model sends one. */
const MOST_COMMANDS = 8;
const MOST_RECOUNTS = 64;

function* recounts(schedule: Step[], from = 0): Generator<Step[]> {
  const index = schedule.findIndex((step, at) => at >= from && countsCommands(step));
  const step = schedule[index];
  if (!step || !countsCommands(step)) return yield schedule;
  const counts = Array.from({ length: step.steps + MOST_COMMANDS }, (_, less) => less + 1);
  for (const steps of counts.sort((a, b) => Math.abs(a - step.steps) - Math.abs(b - step.steps))) {
    yield* recounts(schedule.with(index, { ...step, steps }), index + 1);
  }
}

/** Counts of commands differ between targets, so this runs a schedule with those near the model's, nearest first. */
export async function* fittings(bench: Bench, scenario: Scenario): AsyncGenerator<Trial> {
  let left = MOST_RECOUNTS;
  for (const schedule of recounts(scenario.schedule ?? [])) {
    if (left-- === 0) return;
    yield await bench.attempt({ ...scenario, schedule });
  }
}
