import type { ShrinkOptions } from '../api/options.ts';
import { shrink } from '../api/shrink.ts';
import { Inconclusive } from '../errors.ts';
import { counted } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { readScenario } from '../scenario/read.ts';
import type { Scenario } from '../scenario/types.ts';
import { jobNamesOf } from '../scenario/walk.ts';
import { storyLines } from './conclude.ts';
import type { CommonOptions } from './options.ts';
import { printJson } from './output.ts';
import { optionsFor } from './sources.ts';

export type ShrinkFlags = CommonOptions & Pick<ShrinkOptions, 'property' | 'out'>;

function sizeWords(scenario: Scenario): string {
  return `${counted(jobNamesOf(scenario).length, 'job')} and ${counted(scenario.schedule?.length ?? 0, 'step')}`;
}

export async function shrinkCommand(file: string, flags: ShrinkFlags): Promise<void> {
  const source = await readScenario(file);
  const options = await optionsFor([source], flags);
  const found = await shrink(file, options);
  const sizes = `From ${sizeWords(source.scenario)} to ${sizeWords(found.scenario)}`;
  if (flags.json) printJson(found);
  else console.log([...storyLines(found), `${sizes}, saved as ${escapeControls(found.file)}.`].join('\n'));
  if (options.signal.aborted) throw new Inconclusive('It was interrupted, so the result may not be minimal.');
}
