// Building, loading and generating scenarios.

import type { Arbitrary } from 'fast-check';
import memory from '../../drivers/memory/index.ts';
import { driverTarget } from '../driver/target.ts';
import { FEATURES, type Feature } from '../scenario/features.ts';
import { programs as anyPrograms } from '../scenario/generate.ts';
import { parseScenario as parseFile, readScenario, validateScenario } from '../scenario/read.ts';
import type { Scenario } from '../scenario/types.ts';

export { FEATURES };
export type { Job, Outcome, Scenario, Statement, Step } from '../scenario/types.ts';
export { formatScenario } from '../scenario/write.ts';
export { FAULTS } from '../search/interventions.ts';

/** Checks a scenario that is built in code. Throws a UsageError that names the place, the cause and the fix. */
export function defineScenario(scenario: Scenario): Scenario {
  return validateScenario(scenario);
}

/** Reads a YAML or JSON file. */
export async function loadScenario(file: string): Promise<Scenario> {
  return (await readScenario(file)).scenario;
}

/** Reads YAML or JSON text. */
export function parseScenario(text: string): Scenario {
  return parseFile(text).scenario;
}

/** Small programs that are valid and always end. Features that no driver supports need `laravelOnly`. */
export function programs(
  options: { without?: readonly Feature[]; laravelOnly?: boolean } = {},
): Arbitrary<Scenario> {
  const { without = [], laravelOnly } = options;
  const { unsupported = [] } = laravelOnly ? {} : driverTarget(memory);
  return anyPrograms({
    without: [...without, ...FEATURES.filter((feature) => unsupported.includes(feature))],
  });
}
