import { writeFile } from 'node:fs/promises';
import { UsageError } from '../errors.ts';
import { escapeControls } from '../scenario/problem.ts';
import { readScenario } from '../scenario/read.ts';
import { comparisonHtml, simulationHtml } from '../simulate/html.ts';
import { compareLayouts } from '../simulate/layouts.ts';
import { simulate, unsimulated } from '../simulate/simulate.ts';
import { comparisonLines, simulationLines } from '../simulate/terminal.ts';
import type { CommonOptions } from './options.ts';
import { prepareReports, printJson } from './output.ts';
import { optionsFor } from './sources.ts';

export interface SimulateFlags extends CommonOptions {
  compare?: boolean;
  cap?: number;
  html?: string;
}

export async function simulateCommand(file: string, flags: SimulateFlags): Promise<void> {
  const { compare, cap, html, json } = flags;
  if (cap !== undefined && !compare) throw new UsageError('--cap has no effect without --compare.');
  const source = await readScenario(file);
  const { scenario } = source;
  const problem = unsimulated(scenario);
  if (problem) throw source.errorAt(problem.path, problem.cause, problem.fix);

  await prepareReports(flags, [file]);
  // The target in a settings file is for checks, and would be slow here, so only a flag chooses another.
  const elsewhere = (flags.target ?? flags.targetCommand) !== undefined;
  const options = await optionsFor([], elsewhere ? flags : { ...flags, config: false });
  const layouts = compare ? await compareLayouts(scenario, options) : undefined;
  const simulation = layouts?.[0] ?? (await simulate(scenario, options));
  const title = scenario.name ?? file;
  if (json) printJson({ ...simulation, layouts });
  else {
    const lines = layouts ? comparisonLines(layouts) : simulationLines(simulation);
    console.log([escapeControls(title), ...lines].join('\n').trimEnd());
  }
  if (html !== undefined)
    await writeFile(html, layouts ? comparisonHtml(title, layouts) : simulationHtml(title, simulation));
}
