// Many runs of correct targets on real servers: no finding may be new, and memory must stay flat.
// `npm run soak` prints a Markdown table.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Command } from 'commander';
import { integer, positive } from '../dist/src/cli/options.js';
import { runCheck } from '../dist/src/search/campaign.js';
import { type LaravelVersion, laravelOptions } from '../test/support/php.ts';
import { table } from './table.ts';

const flags = new Command('npm run soak --')
  .option('--runs <count>', 'for each driver; a Laravel target gets a quarter', positive, 40_000)
  .option('--targets <name...>', '', ['redis', 'postgres', 'laravel-redis', 'laravel-database'])
  .option('--laravel <version>', '', '13')
  .option('--seed <number>', '', integer, 1)
  .option('--jobs <count>', 'cores; the heap that is measured is the first one', positive, 1)
  .parse()
  .opts<{ runs: number; targets: string[]; laravel: LaravelVersion; seed: number; jobs: number }>();

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

function memory(): NodeJS.MemoryUsage {
  collectGarbage();
  return process.memoryUsage();
}

function growth(early?: number, late?: number): string {
  if (early === undefined || late === undefined) return 'not reached';
  const megabytes = (bytes: number) => (bytes / 2 ** 20).toFixed(1);
  return `${megabytes(early)} → ${megabytes(late)} MB (×${(late / early).toFixed(2)})`;
}

const rows: string[][] = [];
for (const target of flags.targets) {
  const runs = Math.ceil(flags.runs / (target.startsWith('laravel-') ? 4 : 1));
  const start = performance.now();
  let early: NodeJS.MemoryUsage | undefined;
  let late: NodeJS.MemoryUsage | undefined;
  const { verdict, reason, findings, coverage } = await runCheck({
    ...(target.startsWith('laravel-') && laravelOptions(flags.laravel)),
    target,
    runs,
    seed: flags.seed,
    jobs: flags.jobs,
    log: console.error,
    onProgress(sofar) {
      if (sofar.runs >= runs / 10) early ??= memory();
      if (sofar.runs >= runs) late ??= memory();
    },
  });
  const mistaken = findings.filter(({ known }) => !known);
  const seconds = Math.round((performance.now() - start) / 1000);
  const memories = (['heapUsed', 'rss'] as const).map((kind) => growth(early?.[kind], late?.[kind]));
  rows.push([target, coverage.runs, verdict, mistaken.length, ...memories, seconds].map(String));
  console.error(rows.at(-1)?.join(', '));
  if (reason) console.error(`${target}: ${reason}`);
  for (const { property, trial } of mistaken)
    console.error(`${target}, ${property}: ${JSON.stringify(trial.scenario)}`);
  if (verdict !== 'pass') process.exitCode = 1;
}
const head = [
  'Target',
  'Runs',
  'Verdict',
  'False findings',
  'Heap, a tenth → the end',
  'Resident',
  'Seconds',
];
console.log(table(head, rows));
