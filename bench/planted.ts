// The planted bugs, shared among the cores, and the figures that come of them.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { bugNamed } from '../test/planted/bugs.ts';
import { HELD_OUT_BUGS } from '../test/planted/held-out.ts';
import { CHECKOUT } from '../test/support/tools.ts';
import type { Attempt } from './baseline.ts';
import type { Hunted, HuntSettings } from './hunt.ts';
import { geometricMean, type Row, rounded, sum, table } from './table.ts';

const MOST_CORES = 4;
/** The geometric mean of an exponential wait, as a share of its mean. */
const GEOMETRIC_SHARE = 0.5615;

export async function huntAll(settings: HuntSettings): Promise<Hunted[]> {
  const cores = Math.min(availableParallelism(), MOST_CORES, settings.bugs.length);
  const results: Hunted[] = [];
  async function huntOn(core: number): Promise<void> {
    const bugs = settings.bugs.filter((_, index) => index % cores === core);
    const jiti = join(CHECKOUT, 'node_modules/.bin/jiti');
    const child = spawn(jiti, [join(CHECKOUT, 'bench/hunt.ts'), JSON.stringify({ ...settings, bugs })], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exit = once(child, 'exit');
    for await (const line of createInterface(child.stdout)) {
      const hunted = JSON.parse(line) as Hunted;
      console.error(`${results.push(hunted)} of ${settings.bugs.length}: ${bugCells(hunted).join(' | ')}`);
    }
    if ((await exit)[0] !== 0) throw new Error('A hunt for planted bugs failed.');
  }
  const outcomes = await Promise.allSettled(Array.from({ length: cores }, (_, core) => huntOn(core)));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  return settings.bugs.flatMap((name) => results.filter(({ bug }) => bug === name));
}

/**
 * The baseline's runs are independent, so an attempt that was cut off had a whole wait still before it.
 * That wait is estimated from all its attempts on the bug, as if one more finding had been about to come.
 */
function baselineToFind(attempts: Attempt[], cost: 'seconds' | 'runs', estimate = true): number {
  const wait = sum(attempts.map((each) => each[cost])) / (attempts.filter(({ found }) => found).length + 1);
  return geometricMean(
    attempts.map((each) => each[cost] + (each.found || !estimate ? 0 : GEOMETRIC_SHARE * wait)),
  );
}

function sooner({ ours, theirs }: Hunted, estimate = true): number {
  return baselineToFind(theirs, 'seconds', estimate) / geometricMean(ours.map(({ seconds }) => seconds));
}

function shrunk(attempts: Attempt[]) {
  return attempts.flatMap((attempt) => attempt.shrunk ?? []);
}

function agreement({ ours }: Hunted): number {
  const texts = ours.map(({ scenario }) => JSON.stringify(scenario));
  return Math.max(...texts.map((text) => texts.filter((other) => other === text).length)) / texts.length;
}

function rowsFor(all: Hunted[]): Row[] {
  const caught = all.filter(({ ours }) => ours.every(({ found }) => found));
  const compared = caught.filter(({ theirs }) => shrunk(theirs).length > 0);
  const sizes = (attempts: Attempt[]) => shrunk(attempts).map(({ size }) => size);
  const time = (attempts: Attempt[]) => geometricMean(shrunk(attempts).map(({ seconds }) => seconds));
  const noLarger = compared.filter(
    ({ ours, theirs }) => Math.max(...sizes(ours)) <= Math.min(...sizes(theirs)),
  );
  const enumerated = caught.filter(({ enumeration }) => enumeration?.finished);
  const theirShrinks = compared.flatMap(({ theirs }) => shrunk(theirs));
  const times = (estimate: boolean) => rounded(geometricMean(all.map((each) => sooner(each, estimate))));
  return [
    {
      measure: 'Caught within the default budget, with every seed',
      goal: 'all',
      figure: `${caught.length} of ${all.length}`,
    },
    {
      measure: 'Time to the first finding, against the baseline',
      goal: '10 times sooner',
      figure: `${times(true)} times (${times(false)} if cut-off attempts count as found)`,
    },
    {
      measure: 'Counterexamples at the optimum, where it was enumerated',
      goal: 'all',
      figure: `${enumerated.filter(({ enumeration }) => !enumeration?.smaller).length} of ${enumerated.length}`,
    },
    {
      measure: "Counterexamples no larger than the baseline's",
      goal: 'all',
      figure: `${noLarger.length} of ${compared.length}`,
    },
    {
      measure: 'Seeds that end at the same counterexample',
      goal: '90%',
      figure: `${rounded((100 * sum(caught.map(agreement))) / caught.length)}%`,
    },
    {
      measure: 'Time to shrink, against the baseline',
      goal: '0.5 or less',
      figure:
        rounded(geometricMean(compared.map(({ ours, theirs }) => time(ours) / time(theirs)))) +
        ` (the baseline finished ${theirShrinks.filter(({ finished }) => finished).length} of ${theirShrinks.length})`,
    },
  ];
}

function bugCells(hunted: Hunted): string[] {
  const { bug, ours, theirs, enumeration } = hunted;
  const found = (attempts: Attempt[]) =>
    `${attempts.filter((each) => each.found).length} of ${attempts.length}`;
  const size = (attempts: Attempt[]) => rounded(geometricMean(shrunk(attempts).map((each) => each.size)));
  return [
    bug,
    bugNamed(bug).target,
    bugNamed(bug).needs.join(', '),
    `${found(ours)} / ${found(theirs)}`,
    `${rounded(geometricMean(ours.map(({ runs }) => runs)))} / ${rounded(baselineToFind(theirs, 'runs'))}`,
    rounded(sooner(hunted)),
    `${size(ours)} / ${size(theirs)}`,
    enumeration?.smaller ? 'no' : enumeration?.finished ? 'yes' : 'unknown',
  ];
}

export function plantedSections(all: Hunted[]): string[] {
  const isHeldOut = ({ bug }: Hunted) => HELD_OUT_BUGS.some(({ name }) => name === bug);
  const groups = [
    ['Bugs that the search was tuned on', all.filter((each) => !isHeldOut(each))],
    ['Bugs written after tuning', all.filter(isHeldOut)],
  ] as const;
  return groups
    .filter(([, hunted]) => hunted.length > 0)
    .flatMap(([title, hunted]) => [
      `### ${title}`,
      table(
        ['Measure', 'Goal', 'Figure'],
        rowsFor(hunted).map(({ measure, goal, figure }) => [measure, goal, figure]),
      ),
      'In each pair, `check` comes first and the baseline second.',
      table(
        ['Bug', 'Target', 'Needs', 'Found', 'Runs to find', 'Times sooner', 'Size', 'Optimum'],
        hunted.map(bugCells),
      ),
    ]);
}
