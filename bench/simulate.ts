// How the time of a simulation grows with its size. Run with: npx jiti bench/simulate.ts

import { simulate } from '../dist/src/simulate/simulate.js';

const MOST_RATIO = 12;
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

// Compiling would be charged to the small workload, and flatter the ratio.
await secondsFor(3000);
const best = { small: Infinity, large: Infinity };
for (let round = 0; round < ROUNDS; round++) {
  best.small = Math.min(best.small, await secondsFor(1000));
  best.large = Math.min(best.large, await secondsFor(10_000));
}
const ratio = best.large / best.small;
console.log(
  `simulate: 1,000 chains in ${best.small.toFixed(2)} s, 10,000 in ${best.large.toFixed(2)} s: ` +
    `${ratio.toFixed(1)} times as long (at most ${MOST_RATIO})`,
);
if (ratio > MOST_RATIO) process.exitCode = 1;
