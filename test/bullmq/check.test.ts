import { describe, expect, it } from 'vitest';
import { type BullmqTargetOptions, bullmqTarget } from '../../drivers/bullmq/target.ts';
import { UsageError } from '../../src/errors.ts';
import { type CheckOptions, check } from '../../src/search/check.ts';
import { describeWith } from '../support/servers.ts';
import { withBullmq } from './support.ts';

async function checked(options: BullmqTargetOptions, budget: CheckOptions) {
  const { verdict, findings, coverage } = await withBullmq(options, (bench, target) =>
    check(target, bench, budget),
  );
  return {
    verdict,
    coverage,
    failing: findings.filter(({ known }) => !known).map(({ property }) => property),
    scenarios: findings.map(({ trial }) => trial.scenario),
  };
}

describeWith(['redis'], 'check on BullMQ', () => {
  it("finds the stall limit broken on the newest version, at BullMQ's default limit", async () => {
    // It takes two stalls of one job, which plain programs reach in a fraction of the runs.
    const without: CheckOptions['without'] = [
      'chain',
      'batch',
      'unique',
      'failure',
      'delay',
      'handlerStatements',
      'refuse',
    ];
    expect(await checked({}, { seed: 1, without })).toMatchObject({
      verdict: 'fail',
      failing: ['delivery-limit'],
    });
  });

  // With no stall allowed, one fault reaches the limit, so a short check meets it many times.
  it.each([
    ['bullmq', 'manual', ['delivery-limit']],
    ['bullmq', 'processor', []],
    ['bullmq-5.80.7', 'manual', []],
  ])('on %s (%s) with no stall allowed, fails %j', async (bullmq, bullmqWorker, failing) => {
    const result = await checked({ bullmq, bullmqWorker, bullmqStalls: 0 }, { seed: 1, runs: 600 });
    expect(result).toMatchObject({ verdict: failing.length > 0 ? 'fail' : 'pass', failing });
  });

  it('finds on 5.7.1 that a member that stalls out leaves its parent waiting', async () => {
    const { failing, scenarios } = await checked(
      { bullmq: 'bullmq-5.7.1', bullmqStalls: 0 },
      { seed: 1, without: ['failure', 'refuse', 'allowFailures'] },
    );
    expect(failing).toEqual(['batch-settles']);
    expect(scenarios[0]?.requests).toMatchObject([[{ batch: expect.anything() }]]);
  });

  it('gives the same result for the same seed, under every kind of fault', async () => {
    const first = await checked({ bullmqWorker: 'processor' }, { seed: 7, runs: 400 });
    expect(Object.keys(first.coverage.faults)).toEqual(
      expect.arrayContaining(['crash', 'drop', 'refuse', 'advance']),
    );
    expect(await checked({ bullmqWorker: 'processor' }, { seed: 7, runs: 400 })).toEqual(first);
  });
});

describe('the options of the BullMQ target', () => {
  it('takes a folder, and supports only what that version has', async () => {
    const target = await bullmqTarget({ bullmq: './node_modules/bullmq-5.7.1' });
    expect(target.description).toContain('5.7.1');
    expect(target.unsupported).toEqual(expect.arrayContaining(['unique', 'transaction', 'retry']));
    expect(target.claims).not.toContain('unique-excludes');
  });

  it.each([
    [{ bullmq: './nowhere' }, /npm install bullmq/],
    [{ bullmq: 'ioredis' }, /not the bullmq package/],
    [{ bullmqWorker: 'automatic' }, /manual or processor/],
    [{ bullmqStalls: -1 }, /whole number/],
  ])('refuses %j', async (options, message) => {
    const error: unknown = await bullmqTarget(options).catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(String(error)).toMatch(message);
  });
});
