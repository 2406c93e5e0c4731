import { execFileSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { Scenario } from '../../src/scenario/types.ts';
import { findLaravel } from '../../src/services/laravel.ts';
import { type Simulation, simulate } from '../../src/simulate/simulate.ts';
import { type LaravelVersion, laravelOptions } from '../support/php.ts';
import { describeWith } from '../support/servers.ts';
import { chains, oneChain, WITHOUT_SERIALIZES_MODELS } from './workloads.ts';

const figuresOf = ({ target: _target, commands: _commands, ...figures }: Simulation) => figures;

/** The length of each payload that Laravel wrote, the harness's own fields included. */
async function payloadsOn(version: LaravelVersion, target: string, scenario: Scenario): Promise<number[]> {
  const folder = await mkdtemp(join(tmpdir(), 'queuecheck-payloads-'));
  onTestFinished(() => rm(folder, { recursive: true }).finally(() => vi.unstubAllEnvs()));
  vi.stubEnv('PAYLOAD_LOG', join(folder, 'log'));
  const setup = fileURLToPath(new URL('log-payloads.php', import.meta.url));
  await simulate(scenario, { target, setup, ...laravelOptions(version) });
  const log = await readFile(join(folder, 'log'), 'utf8');
  return log
    .trimEnd()
    .split('\n')
    .map((payload) => Buffer.byteLength(payload));
}

describeWith(['redis', 'postgres', 'php12', 'php13'], 'a simulation on real Laravel', () => {
  it('finishes sixty chains on ten workers at the same times', async () => {
    const real = await simulate(chains(60), { target: 'laravel-redis', ...laravelOptions('13') });
    expect(real).toMatchObject({ first: 500, last: 600 });
    expect(figuresOf(real)).toEqual(figuresOf(await simulate(chains(60))));
  });

  it('agrees on a cap, pools, failures and a retry, with the database queue', async () => {
    const scenario: Scenario = {
      settings: { duration: 20, workers: [{ count: 2 }, { count: 1, queues: ['slow'] }] },
      jobs: { b: { queue: 'slow', duration: 7, outcomes: ['fail', 'ok', 'throw', 'ok'] } },
      requests: [[{ chain: ['a', 'b', 'c'], times: 8, atOnce: 3 }]],
      schedule: ['drain', { retry: 'all' }],
    };
    const real = await simulate(scenario, { target: 'laravel-database', ...laravelOptions('12') });
    expect(real.chains).toEqual({ started: 8, finished: 8, failed: 0 });
    expect(figuresOf(real)).toEqual(figuresOf(await simulate(scenario)));
  });

  it.each([
    ['12', 'laravel-redis', 5],
    ['12', 'laravel-database', 50],
    ['13', 'laravel-database', 5],
    ['13', 'laravel-redis', 50],
  ] as const)(
    'estimates within a tenth what Laravel %s writes on %s for %i links of 2 KB',
    async (version, target, links) => {
      const scenario = oneChain(links, 2048);
      const payloads = await payloadsOn(version, target, scenario);
      const { written, largestPayload } = (await simulate(scenario)).bytes;
      expect(payloads).toHaveLength(links);
      expect(Math.abs(written / payloads.reduce((a, b) => a + b) - 1)).toBeLessThan(0.1);
      expect(Math.abs(largestPayload / Math.max(...payloads) - 1)).toBeLessThan(0.1);
    },
  );

  it.each(['12', '13'] as const)(
    "sizes the links of an application's own jobs on Laravel %s",
    async (version) => {
      const { php, autoload } = await findLaravel(laravelOptions(version));
      const script = fileURLToPath(new URL('link-bytes.php', import.meta.url));
      const [usual, whole] = JSON.parse(
        execFileSync(php, [script, autoload], { encoding: 'utf8' }),
      ) as number[];
      const largest = async (links: number) => (await simulate(oneChain(links, 1))).bytes.largestPayload;
      const estimate = (await largest(2)) - (await largest(1));
      expect(Math.abs(estimate / Number(usual) - 1)).toBeLessThan(0.1);
      expect(Math.abs((estimate + WITHOUT_SERIALIZES_MODELS) / Number(whole) - 1)).toBeLessThan(0.1);
    },
  );
});
