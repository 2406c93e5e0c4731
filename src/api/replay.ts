import { stripVTControlCharacters } from 'node:util';
import { Inconclusive, UsageError } from '../errors.ts';
import { replayLines } from '../report/terminal.ts';
import { escapeControls, formatPath, formatProblem } from '../scenario/problem.ts';
import { readScenario, type ScenarioFile, validateScenario } from '../scenario/read.ts';
import type { Scenario } from '../scenario/types.ts';
import { type Replay, replay as replayOn, requireSuited } from '../search/replay.ts';
import { countsCommands } from '../search/schedules.ts';
import { withBench } from '../targets.ts';
import type { TargetOptions } from './options.ts';
import { type SetUp, setUp } from './set-up.ts';

export interface ReplayResult extends Omit<Replay, 'trial'> {
  /** The program, and what happened step by step. */
  story: string;
}

/** A file, or a scenario that was built in code. */
export async function sourceOf(given: string | Scenario): Promise<ScenarioFile> {
  if (typeof given === 'string') return readScenario(given);
  return {
    scenario: validateScenario(given),
    file: 'scenario',
    errorAt: (path, cause, fix) => new UsageError(formatProblem(formatPath(path), { path, cause, fix })),
  };
}

export async function replayAll(
  sources: ScenarioFile[],
  { target, name }: SetUp,
  options: TargetOptions,
  onEach?: (replay: Replay) => void,
): Promise<Replay[]> {
  for (const source of sources) {
    requireSuited(target, source);
    const { schedule = [], target: madeOn = name } = source.scenario;
    if (schedule.some(countsCommands) && madeOn !== name)
      options.log?.(
        escapeControls(
          `${source.file} counts the commands of ${madeOn}. On another target it may stop in other places.`,
        ),
      );
  }
  return withBench(target, options, async (bench) => {
    const replays: Replay[] = [];
    for (const source of sources) {
      if (options.signal?.aborted) throw new Inconclusive('The replay was interrupted.');
      const result = await replayOn(target, bench, source);
      replays.push(result);
      onEach?.(result);
    }
    return replays;
  });
}

/** Runs a scenario, or the file of one, as it is written. `passed` says whether it conformed and met its `expect`. */
export async function replay(
  scenario: string | Scenario,
  options: TargetOptions = {},
): Promise<ReplayResult> {
  const [full] = (await replayAll([await sourceOf(scenario)], await setUp(options), options)) as [Replay];
  const { trial: _trial, ...result } = full;
  return { ...result, story: stripVTControlCharacters(replayLines(full, true).join('\n')).trimEnd() };
}
