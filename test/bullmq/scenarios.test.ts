import { expect, it } from 'vitest';
import type { BullmqTargetOptions } from '../../drivers/bullmq/target.ts';
import { outcomeOf } from '../../properties/outcome.ts';
import type { Scenario, Step } from '../../src/scenario/types.ts';
import { describeWith } from '../support/servers.ts';
import { withBullmq } from './support.ts';

function run(options: BullmqTargetOptions, scenario: Scenario) {
  return withBullmq(options, async (bench) => {
    const { history, facts, violations, mismatch } = await bench.attempt(scenario);
    expect([history.unmet, mismatch]).toEqual([[], undefined]);
    return {
      ...outcomeOf(history, facts.catalog),
      violations: violations.map(({ property }) => property),
      seconds: history.events.reduce((sum, event) => sum + (event.type === 'advance' ? event.seconds : 0), 0),
    };
  });
}

const processor = { bullmqWorker: 'processor' };
const stall = (until: string): Step[] => [{ run: 'w1', until }, { crash: 'w1' }, { advance: 90 }];
/** The first check after a crash only marks the job, and a later one reclaims it. */
const markAsStalled: Step[] = [{ run: 'w1' }, { advance: 1 }];
const stallsTwice: Step[] = [{ run: 'r1' }, ...stall('run a'), ...markAsStalled, ...stall('run a')];
const twin = { class: 'Sync', unique: true };

describeWith(['redis'], 'scenarios on BullMQ', () => {
  it('runs chains and batches as flows', async () => {
    const requests = [[{ chain: ['a', 'b'] }, { batch: ['c', ['d', 'e']] }]];
    expect(await run({}, { requests })).toMatchObject({
      // BullMQ puts a parent that has become ready at the front of the queue.
      runs: ['a', 'b', 'c', 'd', 'e'],
      callbacks: ['batch.then', 'batch.finally'],
      violations: [],
    });
  });

  it('waits for delays and backoff on the virtual clock, and leaves Date alone', async () => {
    const jobs: Scenario['jobs'] = { a: { tries: 2, backoff: 7, outcomes: ['throw', 'ok'] } };
    const real = Date.now;
    const outcome = await run({}, { jobs, requests: [[{ dispatch: 'a', delay: 3600 }]] });
    expect(outcome).toMatchObject({ runs: ['a', 'a'], failed: [], seconds: 3607 });
    expect(Date.now).toBe(real);
  });

  it.each([false, true])('ends a batch with a failed member (allowFailures: %s)', async (allowFailures) => {
    const scenario: Scenario = {
      jobs: { a: { tries: 3, outcomes: ['fail'] } },
      requests: [[{ batch: ['a', 'b'], allowFailures }]],
    };
    expect(await run(processor, scenario)).toMatchObject({
      runs: ['a', 'b'],
      failed: ['a'],
      callbacks: ['batch.catch', 'batch.finally'],
      violations: [],
    });
  });

  it('drops a twin until its lifetime is over', async () => {
    const timed = { ...twin, uniqueFor: 60 };
    const scenario: Scenario = {
      jobs: { a: timed, b: timed, c: timed },
      requests: [[{ dispatch: 'a' }], [{ dispatch: 'b' }], [{ dispatch: 'c' }]],
      schedule: [{ run: 'r1' }, { advance: 59 }, { run: 'r2' }, { advance: 1 }],
    };
    expect(await run({}, scenario)).toMatchObject({ runs: ['a', 'c'], violations: [] });
  });

  it('recovers a parent whose worker crashed', async () => {
    const schedule: Step[] = [{ run: 'r1' }, { run: 'w1', until: 'callback batch.then' }, { crash: 'w1' }];
    expect(await run(processor, { requests: [[{ batch: ['a'] }]], schedule })).toMatchObject({
      callbacks: ['batch.then', 'batch.then', 'batch.finally'],
      violations: ['batch-callback-once'],
    });
  });

  it.each(['manual', 'processor'])('recovers a job whose reply was lost (%s)', async (bullmqWorker) => {
    const schedule: Step[] = [{ run: 'r1' }, { run: 'w1', until: 'reserve a' }, { drop: 'w1' }];
    const outcome = await run({ bullmqWorker }, { requests: [[{ dispatch: 'a' }]], schedule });
    // One check marks it when its lock lapses, and the next reclaims it.
    expect(outcome).toMatchObject({ runs: ['a'], seconds: 91, violations: [] });
  });

  it('goes on when a lock lapses inside a fetch that is failing a job', async () => {
    const scenario: Scenario = {
      jobs: { a: { outcomes: ['throw'] } },
      requests: [[{ chain: ['a', 'b'] }]],
      schedule: [{ run: 'r1' }, { run: 'w1' }, { run: 'w1', until: 'reserve b' }, { advance: 90 }],
    };
    expect(await run({ bullmq: 'bullmq-5.80.7' }, scenario)).toMatchObject({
      failed: ['a', 'b'],
      violations: [],
    });
  });

  it.each([
    ['bullmq', 'manual', ['delivery-limit']],
    ['bullmq', 'processor', []],
    ['bullmq-5.80.7', 'manual', []],
    ['bullmq-5', 'manual', []],
  ])('a job that stalls twice on %s (%s) breaks %j', async (bullmq, bullmqWorker, violations) => {
    const outcome = await run(
      { bullmq, bullmqWorker },
      { requests: [[{ dispatch: 'a' }]], schedule: stallsTwice },
    );
    expect(outcome).toMatchObject({ violations, failed: violations.length > 0 ? [] : ['a'] });
  });

  it.each([
    ['bullmq-5.7.1', ['batch-settles']],
    ['bullmq-5.49.2', []],
    ['bullmq', []],
  ])('a member that stalls out on %s breaks %j', async (bullmq, violations) => {
    const scenario = { requests: [[{ batch: ['a'] }]], schedule: stallsTwice };
    expect(await run({ bullmq, ...processor }, scenario)).toMatchObject({ failed: ['a'], violations });
  });

  it.each([
    ['bullmq-5.49.2', ['unique-excludes']],
    ['bullmq-5.80.7', []],
    ['bullmq', []],
  ])('removing an old failed twin on %s breaks %j', async (bullmq, violations) => {
    const scenario: Scenario = {
      jobs: { a: { ...twin, outcomes: ['throw'] }, b: twin, c: twin },
      requests: [[{ dispatch: 'a' }], [{ dispatch: 'b' }], [{ dispatch: 'c' }]],
      schedule: [{ run: 'r1' }, { run: 'w1' }, { run: 'r2' }, { flush: 'all' }],
    };
    expect(await run({ bullmq }, scenario)).toMatchObject({ violations });
  });
});
