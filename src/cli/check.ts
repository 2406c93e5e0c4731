import { randomInt } from 'node:crypto';
import colors from 'picocolors';
import { GUARANTEE_NAMES } from '../../properties/guarantees.ts';
import { Inconclusive, UsageError } from '../errors.ts';
import { progressOn } from '../report/progress.ts';
import { prepareFolder, type SavedFinding, saveFindings } from '../report/save.ts';
import { columns, counted, coverageLines, findingLines } from '../report/terminal.ts';
import { FEATURES } from '../scenario/features.ts';
import { escapeControls, suggest } from '../scenario/problem.ts';
import { type CheckResult, check } from '../search/check.ts';
import { Tally } from '../search/coverage.ts';
import { FAULTS } from '../search/interventions.ts';
import { loadTarget, withBench } from '../targets.ts';
import { EXIT, interruption } from './exit.ts';
import { type CommonOptions, shellCommand, targetFlags } from './options.ts';

export interface CheckFlags extends CommonOptions {
  seed?: number;
  runs?: number;
  time?: number;
  faults?: number;
  without?: string[];
  require?: string[];
  out: string;
}

/** On `memory`, which is where people look first, these known findings are told in full if they are found. */
const SHOWCASE = [
  ['chain-completes', 'unique'],
  ['chain-link-once', 'crash'],
] as const;

function among<Name extends string>(flag: string, given: string[] = [], choices: readonly Name[]): Name[] {
  const wrong = given.find((name) => !(choices as readonly string[]).includes(name));
  if (wrong !== undefined)
    throw new UsageError(`${flag} does not know "${escapeControls(wrong)}". ${suggest(wrong, choices)}`);
  return given as Name[];
}

export async function checkCommand(options: CheckFlags): Promise<void> {
  const { seed = randomInt(2 ** 31), runs, time: seconds, faults } = options;
  const without = among('--without', options.without, [...FEATURES, ...FAULTS]);
  const require = among('--require', options.require, GUARANTEE_NAMES);
  const name = options.target ?? options.targetCommand ?? 'memory';
  const logged = { ...options, log: (line: string) => console.error(line) };
  const signal = interruption();
  const progress = progressOn(process.stderr);

  let result: CheckResult;
  let description: string | undefined;
  try {
    const target = await loadTarget(logged);
    await prepareFolder(options.out);
    description = target.description;
    if (!options.json) console.log(`Checking ${escapeControls(description)}, with seed ${seed}.\n`);
    result = await withBench(target, logged, (bench) =>
      check(target, bench, {
        seed,
        runs,
        seconds,
        faults,
        without,
        require,
        signal,
        onProgress: (coverage, findings) =>
          progress.show(
            () => `${counted(coverage.runs, 'run')}, ${counted(findings.length, 'known finding')}`,
          ),
      }),
    );
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    result = {
      verdict: 'inconclusive',
      reason: error.message,
      findings: [],
      coverage: new Tally(GUARANTEE_NAMES).coverage,
    };
  }
  progress.clear();

  const { verdict, reason, coverage } = result;
  const saved = await saveFindings(result.findings, options.out, name);
  if (options.json) {
    const findings = saved.map(({ property, known, file, message, cause }) => ({
      property,
      known,
      file,
      message,
      cause,
    }));
    console.log(
      JSON.stringify(
        { target: name, description, seed, runs: coverage.runs, verdict, reason, findings, coverage },
        null,
        2,
      ),
    );
  } else console.log(summaryLines(result, saved, name, options).join('\n'));
  if (reason) console.error(reason);
  process.exitCode = EXIT[verdict];
}

function summaryLines(
  { verdict, coverage }: CheckResult,
  saved: SavedFinding[],
  name: string,
  options: CheckFlags,
): string[] {
  const fresh = saved.filter(({ known }) => !known);
  const known = saved.filter((finding) => finding.known);
  const showcase = SHOWCASE.flatMap(
    ([shown, needs]) =>
      known.find(({ property, cause }) => property === shown && cause.includes(needs)) ?? [],
  );
  const inFull = fresh.length === 0 && name === 'memory' ? showcase : fresh;
  const rows = known.map(({ file, message, cause }) => [
    `  ${escapeControls(file)}`,
    escapeControls(message),
    colors.dim(cause.join(', ')),
  ]);
  const closing = {
    pass: colors.green(`Passed: nothing new, and ${counted(known.length, 'known finding')}.`),
    fail: colors.red(`Failed: ${fresh.map(({ property }) => property).join(', ')}.`),
    inconclusive: colors.yellow('Inconclusive.'),
  };
  return [
    ...(known.length > 0
      ? ['Known in Laravel, and so in any target that conforms:', ...columns(rows), '']
      : []),
    ...inFull.flatMap((finding) =>
      findingLines(finding, shellCommand(['queuecheck', 'replay', finding.file, ...targetFlags(options)])),
    ),
    ...(coverage.runs > 0 ? [...coverageLines(coverage), ''] : []),
    closing[verdict],
  ];
}
