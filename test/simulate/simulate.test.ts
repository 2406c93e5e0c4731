import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { Heap } from '../../drivers/memory/heap.ts';
import memory from '../../drivers/memory/index.ts';
import { Translator } from '../../src/driver/translate.ts';
import { Inconclusive, UsageError } from '../../src/errors.ts';
import type { JobOutcome, Scenario } from '../../src/scenario/types.ts';
import { compareLayouts } from '../../src/simulate/layouts.ts';
import { simulate } from '../../src/simulate/simulate.ts';
import { chains, example, oneChain, WITHOUT_SERIALIZES_MODELS } from './workloads.ts';

describe('the published figures', () => {
  it.each([
    ['300 chains', () => example('plain'), 2420, 3000],
    ['1,000 chains', () => chains(1000), 8020, 10_000],
    ['a continue queue', () => example('continue-queue'), 100, 3000],
    ['a cap of 10', () => chains(300, 10), 100, 3000],
    ['a cap of 30', () => example('capped'), 260, 3000],
    ['a cap of 100', () => chains(300, 100), 820, 3000],
  ])('come out for %s', async (_name, workload, first, last) => {
    const simulation = await simulate(await workload());
    expect(simulation).toMatchObject({ first, last, warnings: [] });
    expect(simulation.chains.finished).toBe(last / 10);
  });

  it('show the wait come back when failed chains are retried together', async () => {
    const storm = await example('retry-storm');
    const outage = await simulate({ ...storm, schedule: [] });
    expect(outage).toMatchObject({ first: null, end: 400, chains: { failed: 200 } });
    const retried = await simulate(storm);
    expect(retried.chains).toEqual({ started: 200, finished: 200, failed: 0 });
    expect(retried.first).toBe(outage.end + ((await simulate(chains(200))).first ?? NaN));
    expect(retried.first).toBe(2020);
  });

  it('have five links of 2 KB write 35 KB, or 39 KB as jobs without SerializesModels', async () => {
    const kilobytes = async (scenario: Scenario) =>
      Math.round((await simulate(scenario)).bytes.written / 1000);
    expect(await kilobytes(await example('payloads'))).toBe(35);
    expect(await kilobytes(oneChain(5, 2048 + WITHOUT_SERIALIZES_MODELS))).toBe(39);
  });

  it("have bytes grow with the square of a chain's length", async () => {
    const [half, whole] = [await simulate(oneChain(25, 2048)), await simulate(oneChain(50, 2048))];
    expect(whole.bytes.written / half.bytes.written).toBeGreaterThan(3.8);
    expect(whole.bytes.largestPayload / half.bytes.largestPayload).toBeCloseTo(2, 1);
  });

  it('take work in line with the number of jobs, and never read the whole queue', async () => {
    const reads = vi.spyOn(Translator.prototype, 'inspect');
    const [small, large] = [await simulate(chains(1000)), await simulate(chains(10_000))];
    expect(reads).not.toHaveBeenCalled();
    reads.mockRestore();
    expect(large).toMatchObject({ first: 80_020, last: 100_000 });
    expect(large.commands / small.commands).toBeLessThan(10.1);
    expect(large.series).toHaveLength(400);
  });
});

describe('a simulation', () => {
  it('counts waits, queued jobs and hidden jobs', async () => {
    const { waitsByJob, series } = await simulate({
      jobs: { a: { duration: 10 }, b: { duration: 1 } },
      requests: [[{ chain: ['a', 'b'], times: 2 }]],
    });
    expect(series.map(({ time, queued, hidden, finished }) => [time, queued, hidden, finished])).toEqual([
      [0, 1, 2, 0],
      [10, 1, 1, 0],
      [20, 1, 0, 0],
      [21, 0, 0, 1],
      [22, 0, 0, 2],
    ]);
    expect(waitsByJob).toMatchObject([
      { job: 'a', median: 0, longest: 10 },
      { job: 'b', median: 1, longest: 10 },
    ]);
  });

  it('counts a backoff as no wait, and a release as a write', async () => {
    const job = { tries: 2, backoff: 30, duration: 5 };
    const run = (outcomes: JobOutcome[]) =>
      simulate({ jobs: { a: { ...job, outcomes } }, requests: [[{ chain: ['a'] }]] });
    const [once, twice] = [await run(['ok']), await run(['throw', 'ok'])];
    expect(twice).toMatchObject({
      first: 40,
      waits: { longest: 0 },
      bytes: { written: 2 * once.bytes.written },
    });
  });

  it('ends a chain with its last batch step', async () => {
    const scenario = {
      settings: { workers: 2, duration: 10 },
      requests: [[{ chain: ['a', { batch: ['b', 'c', 'd'] }] }]],
    };
    expect(await simulate(scenario)).toMatchObject({ first: 30, peak: { hidden: 3 } });
  });

  it('lets another worker take a job that outlasts retryAfter, and says so', async () => {
    const run = (duration: number) =>
      simulate({
        settings: { workers: 2, duration },
        jobs: { a: { timeout: 90 } },
        requests: [[{ chain: ['a'] }]],
      });
    expect((await run(90)).warnings).toEqual([]);
    expect((await run(91)).warnings).toEqual([
      expect.stringContaining('Longer than retryAfter (90 s)'),
      expect.stringContaining('Longer than its timeout'),
      expect.stringContaining('ran out: 1'),
    ]);
  });

  it('follows late requests and crashes, and tells of jobs that nobody polls', async () => {
    const simulation = await simulate({
      settings: { duration: 20 },
      jobs: { a: { tries: 2 }, stray: { queue: 'other' } },
      requests: [[{ chain: ['a'] }], [{ chain: ['b'] }, { dispatch: 'stray' }]],
      schedule: [{ advance: 5 }, { crash: 'w1' }, { advance: 10 }, { run: 'r2' }],
    });
    expect(simulation.finishes).toEqual([35, 110]);
    expect(simulation.warnings).toContain('Jobs left on queues that no worker polls: 1.');
  });

  it('refuses a step that it cannot follow, and gives up on a job that runs for ever', async () => {
    await expect(simulate({ ...chains(1), schedule: [{ run: 'w1' }] })).rejects.toThrow(UsageError);
    const endless: Scenario = {
      jobs: { a: { tries: 0, outcomes: ['release'] } },
      requests: [[{ dispatch: 'a' }]],
    };
    await expect(simulate(endless, { maxPolls: 50 })).rejects.toThrow(Inconclusive);
  });

  it('gives the same figures from the changes that the memory driver tells as from reading it whole', async () => {
    const job = fc.record({
      duration: fc.nat(40),
      tries: fc.integer({ min: 1, max: 3 }),
      backoff: fc.nat(20),
      queue: fc.constantFrom('default', 'high'),
      outcomes: fc.array(fc.constantFrom<JobOutcome>('ok', 'ok', 'throw', 'release'), { minLength: 1 }),
    });
    const workloads = fc.record({
      a: job,
      b: job,
      workers: fc.integer({ min: 1, max: 4 }),
      times: fc.integer({ min: 1, max: 6 }),
    });
    await fc.assert(
      fc.asyncProperty(workloads, async ({ a, b, workers, times }) => {
        const scenario: Scenario = {
          settings: { workers, retryAfter: 30, queues: ['high', 'default'] },
          jobs: { a: { ...a }, b: { ...b } },
          requests: [
            [
              { chain: ['a', 'b'], times },
              { dispatch: 'b', delay: 7 },
            ],
          ],
        };
        expect(await simulate(scenario)).toEqual(await simulate(scenario, { target: memory }));
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

describe('comparing layouts', () => {
  const times = async (scenario: Scenario, cap?: number) =>
    (await compareLayouts(scenario, { cap })).map(({ layout, workers, first, last }) => [
      layout,
      workers,
      first,
      last,
    ]);

  it('keeps the chains and the workers', async () => {
    expect(await times(chains(300), 30)).toEqual([
      ['plain', 10, 2420, 3000],
      ['continue queue', 10, 100, 3000],
      ['queue for each step', 10, 100, 3000],
      ['cap of 30', 10, 260, 3000],
      // Two workers to a step finish two chains every 20 s, once the first have come through.
      ['pool for each step', 10, 100, 100 + 149 * 20],
    ]);
  });

  it('starts from the layout as written, and copes with one job at several steps', async () => {
    const scenario = {
      settings: { duration: 10 },
      requests: [[{ chain: ['a', 'a', 'a'], times: 4, atOnce: 2 }]],
    };
    expect(await times(scenario)).toEqual([
      ['as written', 1, 50, 120],
      ['plain', 1, 90, 120],
      ['continue queue', 1, 30, 120],
      ['queue for each step', 1, 30, 120],
      ['cap of 2', 1, 50, 120],
      ['pool for each step', 3, 30, 60],
    ]);
  });

  it('gives the slower step more workers', async () => {
    const scenario = {
      settings: { workers: 4 },
      jobs: { a: { duration: 10 }, b: { duration: 30 } },
      requests: [[{ chain: ['a', 'b'], times: 6 }]],
    };
    expect((await times(scenario)).at(-1)).toEqual(['pool for each step', 4, 40, 90]);
  });
});

it('takes items from a heap in order, however adding and taking are mixed', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.array(fc.nat(50)), fc.nat(50))), (rounds) => {
      const heap = new Heap<number>((a, b) => a - b);
      let held: number[] = [];
      for (const [items, limit] of rounds) {
        for (const item of items) heap.push(item);
        held = [...held, ...items].sort((a, b) => a - b);
        expect(heap.takeWhile((item) => item <= limit)).toEqual(held.filter((item) => item <= limit));
        held = held.filter((item) => item > limit);
      }
    }),
    { seed: 1 },
  );
});
