import fc from 'fast-check';
import { guaranteesFor } from '../../properties/guarantees.ts';
import { modelTarget } from '../../src/explore/model.ts';
import type { Survey } from '../../src/explore/search.ts';
import { FAULT_KINDS, type Space } from '../../src/explore/world.ts';
import { programs } from '../../src/scenario/generate.ts';
import type { Family, Scenario } from '../../src/scenario/types.ts';
import { jobNamesOf } from '../../src/scenario/walk.ts';

export const UNREDUCED = { hashing: true, symmetry: false, partialOrder: false, forgetting: false };
export const PLAIN = { ...UNREDUCED, hashing: false };

export const familyAt = (index: number): Family => (index % 2 === 0 ? 'redis' : 'database');

export function spaceOf(program: Scenario, family: Family, workers: number, faults: number): Space {
  const scenario = { ...program, settings: { ...program.settings, workers } };
  const { behaviour } = modelTarget(family);
  return { scenario, behaviour, guarantees: guaranteesFor(scenario), faults, faultKinds: FAULT_KINDS };
}

export function smallPrograms(seed: number, count: number, mostJobs: number): Scenario[] {
  const small = programs().filter((program) => jobNamesOf(program).length <= mostJobs);
  return fc.sample(small, { seed, numRuns: count });
}

/** All that two complete searches of one space must agree on. */
export function conclusionsOf({ endings, witnesses, tested, deadlocks }: Survey) {
  return {
    endings: [...endings.keys()].sort(),
    broken: [...witnesses].map(([name, { faults }]) => `${name} with ${faults} faults`).sort(),
    tested: [...tested].sort(),
    deadlocks,
  };
}
