// Checks every target, and writes each guarantee against each of them to docs/matrix.md.
// It runs the built package, in which drivers and harness share one copy of the code.

import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { APPLICABLE, type BullmqTargetOptions, bullmqTarget } from '../dist/drivers/bullmq/target.js';
import { deliveryLimit } from '../dist/properties/deliveries.js';
import { outcomeOf } from '../dist/properties/outcome.js';
import { messageOf } from '../dist/src/errors.js';
import { savedCase } from '../dist/src/report/save.js';
import type { Target } from '../dist/src/run/target.js';
import { formatScenario } from '../dist/src/scenario/write.js';
import { type CheckResult, check } from '../dist/src/search/check.js';
import { guaranteesOf } from '../dist/src/search/trial.js';
import { loadTarget, withBench } from '../dist/src/targets.js';
import { laravelOptions } from '../test/support/php.ts';
import { table } from './table.ts';

interface Column {
  id: string;
  runs: number;
  load(): Promise<Target>;
  /** What goes around `queuecheck replay FILE`. */
  replay: { variables?: string; flags: string };
  /** The built-in guarantees that have a meaning for it, if not all. */
  applicable?: string[];
}

interface Checked extends Column, CheckResult {
  target: Target;
}

const driver = (id: string, runs: number): Column => ({
  id,
  runs,
  load: () => loadTarget({ target: id }),
  replay: { flags: `--target ${id}` },
});

const laravel = (id: string): Column => ({
  id,
  runs: 400,
  load: () => loadTarget({ target: id, ...laravelOptions('13') }),
  replay: { flags: `--target ${id} --laravel 13` },
});

const bullmq = (id: string, options: Required<Omit<BullmqTargetOptions, 'bullmqStalls'>>): Column => ({
  id,
  runs: 6000,
  load: () => bullmqTarget({ ...options, bullmqStalls: 1 }),
  replay: {
    variables: `QUEUECHECK_BULLMQ=${options.bullmq} QUEUECHECK_BULLMQ_WORKER=${options.bullmqWorker} `,
    flags: '--target bullmq',
  },
  applicable: APPLICABLE,
});

const COLUMNS = [
  driver('memory', 4000),
  driver('redis', 1500),
  driver('postgres', 1000),
  laravel('laravel-redis'),
  laravel('laravel-database'),
  bullmq('bullmq-manual', { bullmq: 'bullmq', bullmqWorker: 'manual' }),
  bullmq('bullmq-processor', { bullmq: 'bullmq', bullmqWorker: 'processor' }),
  bullmq('bullmq-5-manual', { bullmq: 'bullmq-5', bullmqWorker: 'manual' }),
];

const CASES = 'counterexamples';

async function checkColumn(column: Column, seed: number, scale: number): Promise<Checked> {
  const loaded = await column.load();
  // In Laravel, a job that comes back from a lost worker uses up a try.
  const target = loaded.conformance ? { ...loaded, guarantees: [deliveryLimit(0)] } : loaded;
  const runs = Math.ceil(column.runs * scale);
  // With no claims, a check goes on past its first violation. The survey of the model shrinks only with the scale.
  const unclaimed = { ...target, claims: [], defaultRuns: column.runs };
  const result = await withBench(target, {}, (bench) => check(unclaimed, bench, { seed, runs }));
  if (result.verdict !== 'pass') {
    throw new Error(`${column.id}: ${result.reason ?? 'it does not conform. Run queuecheck check on it.'}`);
  }
  return { ...column, ...result, target };
}

/** The text of one cell. A counterexample is added to `files`. */
function cell(
  { id, target, applicable, findings, coverage }: Checked,
  name: string,
  files: Map<string, string>,
) {
  const isOwn = target.guarantees?.some((guarantee) => guarantee.name === name);
  const finding = findings.find(({ property }) => property === name);
  if (finding) {
    const file = `${CASES}/${id}/${name}.yaml`;
    const saved = savedCase(finding, target.name);
    const { runs } = outcomeOf(finding.trial.history, finding.trial.facts.catalog);
    // `replay` does not know the guarantee that was lent to this target, so the file expects the runs.
    const isLent = isOwn && target.conformance;
    files.set(file, formatScenario(isLent ? { ...saved, finding: undefined, expect: { runs } } : saved));
    return target.claims.includes(name) ? `[**broken**](${file})` : `[broken](${file})`;
  }
  if (!isOwn && applicable?.includes(name) === false) return 'not applicable';
  return coverage.tested[name] ? `not broken in ${coverage.tested[name]}` : 'not reached';
}

function page(columns: Checked[], command: string, files: Map<string, string>): string {
  const names = new Set(columns.flatMap(({ target }) => guaranteesOf(target).map(({ name }) => name)));
  const cells = table(
    ['Guarantee', ...columns.map(({ id }) => id)],
    [...names].map((name) => [`\`${name}\``, ...columns.map((column) => cell(column, name, files))]),
  );
  const explored = table(
    ['Column', 'What ran', 'Runs', 'Distinct histories', 'Faults that hit', 'Runs on the model'],
    columns.map(({ id, target, coverage }) => [
      id,
      target.description,
      String(coverage.runs),
      String(coverage.distinctHistories),
      Object.entries(coverage.faults)
        .map(([fault, count]) => `${fault} ${count}`)
        .sort()
        .join(', '),
      String(coverage.modelRuns),
    ]),
  );
  const replays = table(
    ['Column', 'Command'],
    columns.map(({ id, replay }) => [
      id,
      `\`${replay.variables ?? ''}queuecheck replay FILE ${replay.flags}\``,
    ]),
  );
  return `# Guarantees by target

\`${command}\` wrote this page. \`npm run matrix -- --help\` lists its options.

${cells}

| Cell | Meaning |
| --- | --- |
| broken | The link is a shrunk scenario that broke the guarantee on that target. In bold, the target claims it |
| not broken in N | N runs put the guarantee to the test, and none broke it. That is no proof |
| not reached | No run put it to the test |
| not applicable | The target lacks what the guarantee is about |

The three drivers run under the model of Laravel, so they share its faults. [BullMQ](bullmq.md) runs its own flows and deduplication.

## What was explored

${explored}

The model only suggests cases. Each counterexample ran on its target.

## Replaying a counterexample

${replays}
`;
}

function numberThat(is: (value: number) => boolean, expected: string) {
  return (text: string) => {
    if (text.trim() === '' || !is(Number(text))) throw new InvalidArgumentError(`Give ${expected}.`);
    return Number(text);
  };
}

const program = new Command('npm run matrix --')
  .option('--seed <n>', 'the seed of every check', numberThat(Number.isSafeInteger, 'a whole number'), 1)
  .option(
    '--scale <factor>',
    "multiplies each target's runs",
    numberThat((value) => value > 0 && value < Infinity, 'a number above 0'),
    1,
  )
  .option('--only <columns...>', `any of ${COLUMNS.map(({ id }) => id).join(', ')}`)
  .option('--out <folder>', `where matrix.md and ${CASES}/ go`, 'docs')
  .parse();
const { seed, scale, only, out } = program.opts<{
  seed: number;
  scale: number;
  only?: string[];
  out: string;
}>();
const unknown = only?.find((name) => !COLUMNS.some(({ id }) => id === name));
if (unknown !== undefined) program.error(`There is no column "${unknown}". See --help.`, { exitCode: 2 });

const checked: Checked[] = [];
for (const column of COLUMNS.filter(({ id }) => only?.includes(id) ?? true)) {
  const start = performance.now();
  checked.push(await checkColumn(column, seed, scale).catch((error) => program.error(messageOf(error))));
  console.error(`${column.id}: ${Math.round((performance.now() - start) / 1000)} s`);
}

// Nothing is replaced before every check has ended well.
const files = new Map<string, string>();
const flags = `--seed ${seed} --scale ${scale}${only ? ` --only ${only.join(' ')}` : ''}`;
files.set('matrix.md', page(checked, `npm run matrix -- ${flags}`, files));
for (const { id, coverage } of checked) {
  const folder = join(out, CASES, id);
  const earlier = await readdir(folder).catch(() => []);
  for (const name of earlier)
    if (name.replace(/\.yaml$/, '') in coverage.tested) await rm(join(folder, name));
}
for (const [file, text] of files) {
  await mkdir(dirname(join(out, file)), { recursive: true });
  await writeFile(join(out, file), text);
}
