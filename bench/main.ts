// `npm run bench`. It prints the figures of docs/benchmarks.md, as Markdown; progress goes to stderr.

import { availableParallelism, cpus } from 'node:os';
import { Command, Option } from 'commander';
import { openServices } from '../dist/src/services/services.js';
import { URL_VARIABLES } from '../dist/src/services/urls.js';
import { BUGS, bugNamed } from '../test/planted/bugs.ts';
import { useTools } from '../test/support/tools.ts';
import { commandRows } from './commands.ts';
import { exploreRows } from './explore.ts';
import { huntAll, plantedSections } from './planted.ts';
import { simulateRows } from './simulate.ts';
import { laravelRows, memoryRows, stepRows } from './speed.ts';
import { type Row, table } from './table.ts';

const MEASURES = ['planted', 'steps', 'laravel', 'memory', 'explore', 'simulate', 'commands'] as const;

const flags = new Command('npm run bench --')
  .option('--quick', 'two seeds, and short timings')
  .addOption(new Option('--measures <name...>', 'only these').choices(MEASURES))
  .option('--bugs <name...>', 'only these planted bugs')
  .option('--seeds <count>', 'seeds for each bug (default: 20)', Number)
  .option('--find <seconds>', "the baseline's budget for finding a bug with one seed", Number, 2)
  .option('--shrink <seconds>', "the baseline's budget for shrinking", Number, 4)
  .parse()
  .opts<{
    quick?: true;
    measures?: string[];
    bugs?: string[];
    seeds?: number;
    find: number;
    shrink: number;
  }>();
const { quick, measures = MEASURES, seeds = quick ? 2 : 20 } = flags;
const bugs = (flags.bugs?.map(bugNamed) ?? BUGS).map(({ name }) => name);

const ROWS: Record<string, () => Promise<Row[]>> = {
  steps: () => stepRows(quick ? 0.5 : 2),
  laravel: () => laravelRows(quick ? 3 : 20),
  memory: () => memoryRows(quick ? 300 : 2000),
  explore: exploreRows,
  simulate: simulateRows,
  commands: () => commandRows(Boolean(quick)),
};

useTools();
const services = await openServices(['redis', 'postgres']);
try {
  for (const server of ['redis', 'postgres'] as const)
    process.env[URL_VARIABLES[server]] = services.urls[`${server}Url`];
  const print = (...blocks: string[]) => console.log(`${blocks.join('\n\n')}\n`);
  print(
    `\`${['npm run bench', ...(process.argv.length > 2 ? ['--', ...process.argv.slice(2)] : [])].join(' ')}\`, ` +
      `with ${seeds} seeds, on ${availableParallelism()} cores (${cpus()[0]?.model}) and Node ${process.versions.node}.`,
  );

  const rows: Row[] = [];
  for (const measure of measures) rows.push(...((await ROWS[measure]?.()) ?? []));
  if (rows.length > 0)
    print(
      '### Speed, memory and `explore`',
      table(
        ['Measure', 'Goal', 'Figure'],
        rows.map(({ measure, goal, figure }) => [measure, goal, figure]),
      ),
    );

  if (measures.includes('planted')) {
    const budget = { findSeconds: flags.find, shrinkSeconds: flags.shrink, shrinks: quick ? 1 : 2 };
    print(...plantedSections(await huntAll({ bugs, seeds, ...budget, optimumBudgets: quick ? 0.1 : 3 })));
  }
} finally {
  await services.close();
}
