import { join } from 'node:path';
import { readScenario } from '../../src/scenario/read.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import { CHECKOUT } from '../support/tools.ts';

/** What the manual says to add to `payloadBytes` for a job that serializes all its properties. */
export const WITHOUT_SERIALIZES_MODELS = 300;

/** Chains of five 20-second jobs, on ten workers. */
export function chains(times: number, atOnce?: number): Scenario {
  return {
    settings: { workers: 10, duration: 20 },
    requests: [[{ chain: ['a', 'b', 'c', 'd', 'e'], times, ...(atOnce && { atOnce }) }]],
  };
}

export function oneChain(links: number, payloadBytes: number): Scenario {
  return { jobs: { link: { payloadBytes } }, requests: [[{ chain: Array<string>(links).fill('link') }]] };
}

export const exampleFile = (name: string) => join(CHECKOUT, 'examples/simulate', `${name}.yaml`);

export async function example(name: string): Promise<Scenario> {
  return (await readScenario(exampleFile(name))).scenario;
}
