// `--against BASE`, for check, explore and replay.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import colors from 'picocolors';
import { setUp, setUpCheck, withSeed } from '../api/set-up.ts';
import { compare, type Shown, type Work } from '../compare/compare.ts';
import { CHANGES, meansTheSameOnBoth } from '../compare/pair.ts';
import { configured } from '../config/config.ts';
import { Inconclusive, UsageError } from '../errors.ts';
import { scenarioOf } from '../explore/schedule.ts';
import { survey } from '../explore/search.ts';
import { setUpExplore } from '../explore/set-up.ts';
import { shellCommand } from '../report/command.ts';
import { programLines } from '../report/program.ts';
import { progressOn } from '../report/progress.ts';
import { DEFAULT_FOLDER, prepareFolder, saveCase } from '../report/save.ts';
import { counted, indented, stepLines } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { readScenario } from '../scenario/read.ts';
import { spaceOf } from '../search/round.ts';
import type { CheckFlags } from './check.ts';
import { EXIT, interruption } from './exit.ts';
import type { ExploreFlags } from './explore.ts';
import type { CommonOptions } from './options.ts';
import { log, printJson, type ReportFlags } from './output.ts';
import { optionsFor, readSources } from './sources.ts';

type Flags = CommonOptions & ReportFlags & { out?: string; signal?: AbortSignal };

const DEFAULT_RUNS = 600;
const EXPLORED_STATES = 200_000;
const LABELS = {
  broken: colors.red('✗ newly broken'),
  fixed: colors.green('✓ fixed'),
  changed: colors.yellow('~ changed'),
};

/** The same target, on another Laravel. */
function baseOptions<Options extends Flags>(options: Options): Options {
  const { against = '', target } = options;
  if (!target?.startsWith('laravel-')) {
    throw new UsageError(
      '--against compares two Laravels. Add --target laravel-redis or --target laravel-database.',
    );
  }
  if (options.html ?? options.junit)
    throw new UsageError('--against has no HTML or JUnit report. Use --json.');
  if (/^v?\d+(\.\d+)*$/.test(against)) return { ...options, app: undefined, laravel: against };
  if (!existsSync(against))
    throw new UsageError(`--against takes a version or a folder, and ${against} is neither.`);
  return { ...options, app: against, laravel: undefined };
}

export async function checkAgainst(flags: CheckFlags & Flags): Promise<void> {
  if (flags.shard) throw new UsageError('--against cannot be split into shards.');
  const options = { ...(await configured(flags)), log, signal: interruption() };
  const {
    target,
    options: { seed, time, runs = time === undefined ? DEFAULT_RUNS : Infinity, without = [], faults = 2 },
  } = await setUpCheck(withSeed(baseOptions(options)));
  const space = spaceOf({ without: [...without, ...(target.unsupported ?? [])], faults });
  await conclude(options, { generate: { space, seed, runs, seconds: time ?? Infinity } }, seed);
}

export async function replayAgainst(names: string[], flags: Flags): Promise<void> {
  const sources = await readSources(names);
  for (const source of sources) {
    const index = source.scenario.schedule?.findIndex((step) => !meansTheSameOnBoth(step)) ?? -1;
    const fix = 'Name an effect, with "until" or "at".';
    if (index >= 0)
      throw source.errorAt(
        ['schedule', index],
        'two versions send different commands, so this step differs between them',
        fix,
      );
  }
  const scenarios = sources.map(({ scenario: { settings, jobs, requests, schedule, require } }) => ({
    settings,
    jobs,
    requests,
    schedule,
    require,
  }));
  await conclude(await optionsFor(sources, flags), { scenarios });
}

/** Runs one schedule for each way in which the model of either version can end or go wrong. */
export async function exploreAgainst(file: string, flags: ExploreFlags & Flags): Promise<void> {
  const source = await readScenario(file);
  const options = await optionsFor([source], flags);
  const scenarios = [];
  for (const side of [baseOptions(options), options]) {
    const { space } = await setUpExplore(source.scenario, side);
    const { endings, witnesses, stoppedBy } = await survey(space, {
      states: flags.states ?? EXPLORED_STATES,
      signal: options.signal,
    });
    if (stoppedBy) throw new Inconclusive('The search did not finish. Raise --states, or explore less.');
    const trails = [...endings.values(), ...[...witnesses.values()].map(({ trail }) => trail)];
    scenarios.push(...trails.map((trail) => scenarioOf(space.scenario, trail)));
  }
  await conclude(options, {
    scenarios: [...new Map(scenarios.map((each) => [JSON.stringify(each), each])).values()],
  });
}

async function conclude(options: Flags, work: Work, seed?: number): Promise<void> {
  const { against = '', json, out = DEFAULT_FOLDER } = options;
  const [base, candidate] = [await setUp(baseOptions(options)), await setUp(options)];
  await prepareFolder(out);
  const sides = `${candidate.target.description} against ${base.target.description}`;
  if (!json)
    console.log(`Comparing ${escapeControls(sides)}${seed === undefined ? '' : `, with seed ${seed}`}.\n`);
  const progress = progressOn(process.stderr);
  const onProgress = (runs: number) => progress.show(() => counted(runs, 'run'));
  const { runs, differences } = await compare(base.target, candidate.target, {
    ...options,
    ...work,
    onProgress,
  });
  progress.clear();

  const findings = [];
  for (const difference of differences) {
    const {
      variant: change,
      property,
      message,
      base: { scenario },
    } = difference;
    // A folder of their own, so that `check` does not take them for saved cases.
    const file = await saveCase(
      { ...scenario, name: `${change}: ${message}`, target: candidate.name, finding: property },
      await subfolder(out, change),
    );
    findings.push({ change, property, message, known: change !== 'broken', file });
    if (!json)
      console.log(
        linesOf(difference, `${candidate.replayCommand(file)} ${shellCommand(['--against', against])}`).join(
          '\n',
        ),
      );
  }
  const tally = CHANGES.map((change) => differences.filter(({ variant }) => variant === change).length);
  const verdict = tally[0] ? 'fail' : 'pass';
  if (json) printJson({ target: candidate.name, against, seed, runs, verdict, findings });
  else
    console.log(
      `${counted(runs, 'scenario')} on both: ${tally[0]} newly broken, ${tally[1]} fixed, ${tally[2]} merely changed.`,
    );
  process.exitCode = EXIT[verdict];
}

async function subfolder(out: string, name: string): Promise<string> {
  const folder = join(out, name);
  await prepareFolder(folder);
  return folder;
}

function linesOf({ variant, property, message, base, candidate }: Shown, replay: string): string[] {
  return [
    `${LABELS[variant]}  ${escapeControls(`${property}: ${message}`)}`,
    ...indented([
      '',
      ...programLines(base.scenario),
      '',
      'Before:',
      ...stepLines(base),
      '',
      'After:',
      ...stepLines(candidate),
      '',
      `Replay: ${replay}`,
      '',
    ]),
  ];
}
