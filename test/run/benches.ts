// Targets that stay open for a whole suite, and the cases that are run on them.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { modelSession } from '../../src/run/model-target.ts';
import type { Target } from '../../src/run/target.ts';
import { parseScenario, readScenario, type ScenarioFile } from '../../src/scenario/read.ts';
import type { Family } from '../../src/scenario/types.ts';
import { laravelBehaviour } from '../../src/model/behaviour.ts';
import { type CheckOptions, check, planOf } from '../../src/search/check.ts';
import { replay } from '../../src/search/replay.ts';
import { round, spaceOf } from '../../src/search/round.ts';
import { type Bench, type Trial, targetBench } from '../../src/search/trial.ts';
import { loadTarget, type TargetOptions } from '../../src/targets.ts';
import { testNamespace } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';

export interface Rig {
  target: Target;
  bench: Bench;
}

export const FAMILIES = ['redis', 'database'] as const;

export const example = (...path: string[]) => join(CHECKOUT, 'examples', ...path);

/** Call it in the body of a suite. Its fields are filled before the first test. */
export function useRig(options: TargetOptions): Rig {
  const rig = {} as Rig;
  beforeAll(async () => {
    const target = await loadTarget(options);
    const servers = await testNamespace(target.needs);
    const session = await target.open(servers.namespace);
    Object.assign(rig, { target, bench: targetBench(target, session) });
    return async () => {
      await session.close();
      await servers.close();
    };
  });
  return rig;
}

/** The model, judged like any other target. */
export function modelRig(family: Family, version: string): Rig {
  const behaviour = laravelBehaviour(family, version);
  const session = modelSession(behaviour);
  const target: Target = {
    name: 'model',
    description: `the model of Laravel ${version}`,
    family,
    behaviour,
    needs: [],
    claims: [],
    conformance: true,
    defaultRuns: 0,
    open: async () => session,
  };
  return { target, bench: { ...targetBench(target, session), isModel: true } };
}

/** The scenario files of a folder of examples, by name without the ending. */
export async function scenariosIn(folder: string): Promise<Map<string, ScenarioFile>> {
  const names = readdirSync(example(folder)).filter((name) => name.endsWith('.yaml'));
  const read = async (name: string) =>
    [name.replace(/\.yaml$/, ''), await readScenario(example(folder, name))] as const;
  return new Map(await Promise.all(names.map(read)));
}

export function replayOn({ target, bench }: Rig, source: ScenarioFile | string) {
  return replay(target, bench, typeof source === 'string' ? parseScenario(source) : source);
}

export function checkOn({ target, bench }: Rig, options: Partial<CheckOptions>) {
  return check(target, bench, { seed: 1, ...options });
}

export function itPassesCheck(rig: Rig, runs: number): void {
  it(`passes a check of ${runs} runs`, async () => {
    const { verdict, reason, findings, coverage } = await checkOn(rig, { runs });
    expect(findings.filter(({ known }) => !known).map(({ trial }) => trial.scenario)).toEqual([]);
    expect({ verdict, reason }).toEqual({ verdict: 'pass' });
    expect(coverage.runs).toBeGreaterThanOrEqual(runs);
  });
}

/** Generated programs with races and faults, as `check` runs them, but with nothing shrunk. */
export async function trialsOn({ target, bench }: Rig, count: number, seed = 1): Promise<Trial[]> {
  const trials: Trial[] = [];
  const space = spaceOf(planOf(target, { seed }));
  for (let next = seed; trials.length < count; next++) {
    for await (const trial of round(bench, space, next)) if (trials.push(trial) === count) break;
  }
  return trials;
}

export function nonconforming(trials: Trial[]) {
  return trials.filter(({ mismatch }) => mismatch).map(({ scenario }) => JSON.stringify(scenario));
}
