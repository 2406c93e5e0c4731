import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { messageOf, UsageError } from '../errors.ts';
import { escapeControls } from '../scenario/problem.ts';
import { readScenario } from '../scenario/read.ts';
import { comparisonHtml, simulationHtml } from '../simulate/html.ts';
import { compareLayouts } from '../simulate/layouts.ts';
import { simulate, unsimulated } from '../simulate/simulate.ts';
import { comparisonLines, simulationLines } from '../simulate/terminal.ts';
import { interruption } from './exit.ts';
import type { CommonOptions } from './options.ts';

export interface SimulateFlags extends CommonOptions {
  compare?: boolean;
  cap?: number;
  html?: string;
}

async function savePage(file: string, html: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, html);
  } catch (error) {
    throw new UsageError(escapeControls(`${file} cannot be written: ${messageOf(error)}. Choose another --html.`));
  }
}

export async function simulateCommand(file: string, flags: SimulateFlags): Promise<void> {
  const { compare, cap, html, json } = flags;
  if (cap !== undefined && (!compare || cap === 0)) throw new UsageError('--cap needs --compare, and must be 1 or more.');
  if (html !== undefined && resolve(html) === resolve(file)) throw new UsageError('--html would overwrite the scenario.');
  const source = await readScenario(file);
  const { scenario } = source;
  const problem = unsimulated(scenario);
  if (problem) throw source.errorAt(problem.path, problem.cause, problem.fix);

  const options = { ...flags, signal: interruption(), log: (line: string) => console.error(line) };
  const layouts = compare ? await compareLayouts(scenario, options) : undefined;
  const simulation = layouts?.[0] ?? (await simulate(scenario, options));
  const title = scenario.name ?? file;
  if (json) console.log(JSON.stringify({ ...simulation, layouts }));
  else {
    const lines = layouts ? comparisonLines(layouts) : simulationLines(simulation);
    console.log([escapeControls(title), ...lines].join('\n').trimEnd());
  }
  if (html !== undefined) await savePage(html, layouts ? comparisonHtml(title, layouts) : simulationHtml(title, simulation));
}
