import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { programs } from '../../src/scenario/generate.ts';
import { parseScenario, readScenario } from '../../src/scenario/read.ts';
import type { Scenario } from '../../src/scenario/types.ts';

const folder = fileURLToPath(new URL('../../examples/scenarios/', import.meta.url));

export const samples: Scenario[] = await Promise.all(
  readdirSync(folder)
    .filter((name) => name.endsWith('.yaml'))
    .map(async (name) => (await readScenario(folder + name)).scenario),
);

export function generated(numRuns: number, options?: Parameters<typeof programs>[0]): Scenario[] {
  return fc.sample(programs(options), { seed: 1, numRuns });
}

export function parse(text: string): Scenario {
  return parseScenario(text).scenario;
}
