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

/**
 * An arbitrary that fast-check 4 and 5 both accept. Their types differ in what `shrink` returns, which only
 * fast-check itself calls. queuecheck keeps its own copy at 4, since 5 draws other values from a seed.
 */
export interface PortableArbitrary<T> extends Arbitrary<T> {
  shrink(value: T, context: unknown): never;
  filter<U extends T>(refinement: (value: T) => value is U): PortableArbitrary<U>;
  filter(predicate: (value: T) => boolean): PortableArbitrary<T>;
  map<U>(mapper: (value: T) => U, unmapper?: (value: unknown) => T): PortableArbitrary<U>;
  chain<U>(chainer: (value: T) => { generate(...given: never[]): { value_: U } }): PortableArbitrary<U>;
}

/** Small programs that are valid and always end. Features that no driver supports need `laravelOnly`. */
export function programs(
  options: { without?: readonly Feature[]; laravelOnly?: boolean } = {},
): PortableArbitrary<Scenario> {
  const { without = [], laravelOnly } = options;
  const { unsupported = [] } = laravelOnly ? {} : driverTarget(memory);
  return anyPrograms({
    without: [...without, ...FEATURES.filter((feature) => unsupported.includes(feature))],
  }) as PortableArbitrary<Scenario>;
}
