// How the time of a simulation grows with its size.

import { simulate } from '../dist/src/simulate/simulate.js';
import type { Row } from './table.ts';

const ROUNDS = 3;

/** Processor time, which other work on the machine disturbs less than it does the time on the wall. */
async function secondsFor(times: number): Promise<number> {
  const before = process.cpuUsage();
  await simulate({
    settings: { workers: 10, duration: 20 },
    requests: [[{ chain: ['a', 'b', 'c', 'd', 'e'], times }]],
  });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

export async function simulateRows(): Promise<Row[]> {
  // Compiling would be charged to the small workload, and flatter the ratio.
  await secondsFor(3000);
  const best = { small: Infinity, large: Infinity };
  for (let round = 0; round < ROUNDS; round++) {
    best.small = Math.min(best.small, await secondsFor(1000));
    best.large = Math.min(best.large, await secondsFor(10_000));
  }
  const figure = `${(best.large / best.small).toFixed(1)} times (${best.large.toFixed(2)} s against ${best.small.toFixed(2)} s)`;
  return [
    { measure: '`simulate` on 10,000 chains, against 1,000', goal: '12 times as long at most', figure },
  ];
}
