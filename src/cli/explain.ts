import colors from 'picocolors';
import { GUARANTEE_NAMES, GUARANTEES } from '../../properties/guarantees.ts';
import { Inconclusive, UsageError } from '../errors.ts';
import { targetFlags, replayCommandFor } from '../report/command.ts';
import { findingLines } from '../report/terminal.ts';
import { show, suggest } from '../scenario/problem.ts';
import { readScenario } from '../scenario/read.ts';
import { findingOf } from '../search/findings.ts';
import { loadTarget, withBench } from '../targets.ts';
import { printJson } from './output.ts';
import { shipped } from './shipped.ts';

/** The example is run each time, so that what is told is what happened. */
async function counterexampleTo(name: string) {
  const { scenario, file } = await readScenario(shipped(`examples/guarantees/${name}.yaml`));
  const target = await loadTarget({ target: 'memory' });
  const finding = await withBench(target, {}, async (bench) => {
    const problem = (await bench.attempt(scenario)).violations.find(({ property }) => property === name);
    return problem && findingOf(bench, target, scenario, problem, []);
  });
  if (!finding) throw new Inconclusive(`${file} did not break ${name}.`);
  return { finding, scenario, file };
}

export async function explainCommand(name: string | undefined, { json }: { json?: boolean }): Promise<void> {
  if (name === undefined) {
    if (json) return printJson(GUARANTEES.map(({ name, says, remedy }) => ({ name, says, remedy })));
    return console.log(GUARANTEES.map(({ name, says }) => `${colors.bold(name)}\n  ${says}`).join('\n'));
  }
  const guarantee = GUARANTEES.find((each) => each.name === name);
  if (!guarantee)
    throw new UsageError(`There is no guarantee ${show(name)}. ${suggest(name, GUARANTEE_NAMES)}`);
  const { says, remedy } = guarantee;
  const { finding, scenario, file } = await counterexampleTo(name);
  if (json) return printJson({ name, says, remedy, message: finding.message, file, scenario });
  const story = findingLines(finding, replayCommandFor(file, targetFlags({ target: 'laravel-redis' })));
  console.log(
    [colors.bold(name), `  ${says}`, '', 'The smallest counterexample that is known:', '', ...story].join(
      '\n',
    ),
  );
}
