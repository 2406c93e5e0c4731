// Building, loading and generating scenarios.

import { parseScenario as parseFile, readScenario, validateScenario } from '../scenario/read.ts';
import type { Scenario } from '../scenario/types.ts';

export { FEATURES } from '../scenario/features.ts';
export { programs } from '../scenario/generate.ts';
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
