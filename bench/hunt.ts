// One core's share of the planted bugs: `check` and the baseline take turns on each, in one session.
// It takes its settings as JSON, and prints a line of JSON for each bug.

import type { Session, Target } from '../dist/src/run/target.js';
import type { Scenario } from '../dist/src/scenario/types.js';
import { check } from '../dist/src/search/check.js';
import { type Bench, targetBench } from '../dist/src/search/trial.js';
import { Plot } from '../test/planted/bug.ts';
import { bugNamed } from '../test/planted/bugs.ts';
import { type Attempt, type Budget, baseline } from './baseline.ts';
import { type Enumeration, enumerateSmaller, sizeOf } from './optimum.ts';
import { secondsSince, withSession } from './session.ts';

export interface HuntSettings extends Budget {
  bugs: string[];
  seeds: number;
  /** How many of the baseline's findings of a bug are shrunk. */
  shrinks: number;
  /** How many of the target's default budgets the enumeration may use. */
  optimumBudgets: number;
}

export interface OurAttempt extends Attempt {
  scenario?: Scenario;
}

export interface Hunted {
  bug: string;
  ours: OurAttempt[];
  theirs: Attempt[];
  enumeration?: Enumeration;
}

/** Shrinking is deterministic, so a failing scenario that an earlier seed met is not shrunk again. */
async function ours(target: Target, real: Bench, seed: number, shrunkFrom: Map<string, OurAttempt>) {
  const start = performance.now();
  const stop = new AbortController();
  const attempt: OurAttempt = { seconds: 0, runs: 0, found: false };
  let first = '';
  const bench: Bench = {
    ...real,
    async attempt(scenario, options) {
      const trial = await real.attempt(scenario, options);
      if (attempt.found) return trial;
      Object.assign(attempt, {
        seconds: secondsSince(start),
        runs: attempt.runs + 1,
        found: !!trial.mismatch,
      });
      if (attempt.found && shrunkFrom.has((first = JSON.stringify(scenario)))) stop.abort();
      return trial;
    },
  };
  const { verdict, reason, findings } = await check(target, bench, { seed, signal: stop.signal });
  if (verdict === 'inconclusive') throw new Error(reason);
  const scenario = findings[0]?.trial.scenario;
  if (verdict === 'fail' && scenario && !shrunkFrom.has(first)) {
    const shrunk = { seconds: secondsSince(start) - attempt.seconds, size: sizeOf(scenario), finished: true };
    shrunkFrom.set(first, { ...attempt, scenario, shrunk });
  }
  return { ...shrunkFrom.get(first), ...attempt };
}

async function hunt(target: Target, session: Session, settings: HuntSettings): Promise<Omit<Hunted, 'bug'>> {
  const bench = targetBench(target, session);
  const shrunkFrom = new Map<string, OurAttempt>();
  const hunted: Omit<Hunted, 'bug'> = { ours: [], theirs: [] };
  // Neither side pays for the first processes and connections.
  await bench.attempt({
    settings: { workers: 2 },
    requests: [[{ batch: ['a'] }], []],
    schedule: [{ run: 'w2' }],
  });
  for (let seed = 1; seed <= settings.seeds; seed++) {
    // A miss costs a whole default budget, and one is enough to fail the goal.
    if (hunted.ours.every(({ found }) => found))
      hunted.ours.push(await ours(target, bench, seed, shrunkFrom));
    const shrinks = hunted.theirs.filter(({ shrunk }) => shrunk).length < settings.shrinks;
    hunted.theirs.push(
      await baseline(target, session, seed, { ...settings, ...(!shrinks && { shrinkSeconds: 0 }) }),
    );
  }
  const scenario = hunted.ours[0]?.scenario;
  return {
    ...hunted,
    enumeration:
      scenario && (await enumerateSmaller(bench, scenario, settings.optimumBudgets * target.defaultRuns)),
  };
}

/** A counterexample that also fails without the planted bug has not caught it. */
async function disownStrays(clean: Bench, attempts: OurAttempt[]): Promise<void> {
  for (const scenario of new Set(attempts.map((attempt) => attempt.scenario))) {
    if (!scenario || !(await clean.attempt(scenario)).mismatch) continue;
    console.error(`This does not conform even without a planted bug: ${JSON.stringify(scenario)}`);
    for (const attempt of attempts) if (attempt.scenario === scenario) attempt.found = false;
  }
}

const settings = JSON.parse(process.argv[2] ?? '') as HuntSettings;
const plot = await Plot.open();
try {
  for (const bug of settings.bugs) {
    const planted = bugNamed(bug);
    const [hunted, options] = await plot.with(planted, (given) =>
      withSession(given, async (target, session) => [await hunt(target, session, settings), given] as const),
    );
    await withSession({ ...options, target: planted.target }, (target, session) =>
      disownStrays(targetBench(target, session), hunted.ours),
    );
    console.log(JSON.stringify({ bug, ...hunted } satisfies Hunted));
  }
} finally {
  await plot.close();
}
