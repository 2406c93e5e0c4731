import { GUARANTEE_NAMES } from '../../properties/guarantees.ts';
import { Inconclusive } from '../errors.ts';
import { counted, replayLines } from '../report/terminal.ts';
import { readScenario, type ScenarioFile } from '../scenario/read.ts';
import { type Replay, replay } from '../search/replay.ts';
import { countsCommands } from '../search/shrink.ts';
import { loadTarget, TARGET_NAMES, withBench } from '../targets.ts';
import { EXIT, interruption } from './exit.ts';
import type { CommonOptions } from './options.ts';

/** A file may name a built-in target. A path is never taken from a file, since loading it runs its code. */
function recordedTarget(sources: ScenarioFile[]): string | undefined {
  const [name, ...others] = new Set(sources.map(({ scenario }) => scenario.target));
  return name !== undefined && others.length === 0 && TARGET_NAMES.includes(name) ? name : undefined;
}

export async function replayCommand(files: string[], options: CommonOptions): Promise<void> {
  const sources: ScenarioFile[] = [];
  for (const file of files) sources.push(await readScenario(file, { guarantees: GUARANTEE_NAMES }));
  const logged = {
    ...options,
    target: options.target ?? recordedTarget(sources),
    log: (line: string) => console.error(line),
  };
  const signal = interruption();
  const target = await loadTarget(logged);
  for (const { file, scenario } of sources) {
    if (scenario.schedule?.some(countsCommands) && (scenario.target ?? logged.target) !== logged.target) {
      logged.log(
        `${file} counts the commands of ${scenario.target}. On another target it may stop in other places.`,
      );
    }
  }

  const replays: Replay[] = [];
  await withBench(target, logged, async (bench) => {
    for (const source of sources) {
      if (signal.aborted) throw new Inconclusive('The replay was interrupted.');
      const result = await replay(target, bench, source);
      replays.push(result);
      if (!options.json) console.log(replayLines(result, files.length === 1).join('\n'));
    }
  });

  const passed = replays.filter((each) => each.passed).length;
  if (options.json)
    console.log(
      JSON.stringify(
        replays.map(({ trial: _trial, ...result }) => result),
        null,
        2,
      ),
    );
  else console.log(`${passed} of ${counted(replays.length, 'file')} passed on ${target.description}.`);
  process.exitCode = passed === replays.length ? EXIT.pass : EXIT.fail;
}
