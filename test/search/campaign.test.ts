import { expect, it } from 'vitest';
import {
  type CheckOptions,
  type CheckResult,
  mergeCoverage,
  mergeFindings,
  runCheck,
} from '../../src/search/campaign.ts';
import { Distinct, fingerprint } from '../../src/search/distinct.ts';
import type { Finding } from '../../src/search/findings.ts';
import { Plot } from '../planted/bug.ts';
import { bugNamed } from '../planted/bugs.ts';
import { describeWith } from '../support/servers.ts';

const plain = (findings: Finding[]) =>
  findings.map(({ trial, ...rest }) => ({ ...rest, scenario: trial.scenario }));
const told = ({ verdict, findings, coverage }: CheckResult) => ({
  verdict,
  coverage,
  findings: plain(findings),
  histories: findings.map(({ trial }) => trial.history.events),
});

/** Both campaigns run at once, so the cores are busy. A shard's coverage has the hashes of its histories. */
async function agreesAcrossCores(target: string, runs: number): Promise<CheckResult> {
  const options = { target, seed: 7, runs, shard: { index: 1, count: 1 } };
  const [alone, shared] = await Promise.all([
    runCheck({ ...options, jobs: 1 }),
    runCheck({ ...options, jobs: 2 }),
  ]);
  expect(told(shared)).toEqual(told(alone));
  expect(alone.findings).not.toEqual([]);
  return alone;
}

async function wholeAndShards(options: CheckOptions) {
  const shards = [];
  for (const index of [3, 1, 2]) shards.push(await runCheck({ ...options, shard: { index, count: 3 } }));
  const whole = await runCheck(options);
  expect(mergeFindings(shards.map(({ findings }) => plain(findings)))).toEqual(plain(whole.findings));
  return { whole, shards };
}

it('merges shards into the findings and coverage of the whole', async () => {
  const { whole, shards } = await wholeAndShards({ seed: 3, runs: 100 });
  expect(whole.coverage.runs).toBe(100);
  expect(mergeCoverage(shards.map(({ coverage }) => coverage))).toEqual(whole.coverage);
});

it('merges shards that a failing finding stopped', async () => {
  const { whole } = await wholeAndShards({
    seed: 3,
    runs: 200,
    require: ['batch-settles', 'unique-releases'],
  });
  expect(whole.findings).toMatchObject([{ known: false }]);
});

it('leaves out what a target does not support', async () => {
  const { target } = await runCheck({ seed: 1, runs: 0 });
  const { coverage } = await runCheck({
    target: { ...target, unsupported: ['batch', 'crash'] },
    seed: 1,
    runs: 100,
  });
  expect(coverage.tested['batch-settles']).toBe(0);
  expect(coverage.faults.crash).toBeUndefined();
  expect(coverage.faults.drop).toBeGreaterThan(0);
});

it("fails on a user's own guarantee", async () => {
  const { verdict, findings } = await runCheck({
    seed: 1,
    guarantees: [
      {
        name: 'nothing-fails',
        says: 'No job fails.',
        remedy: 'Succeed.',
        atEnd: (facts, verify) => verify(facts.snapshot.failed.length === 0, () => 'a job failed'),
      },
    ],
  });
  expect(verdict).toBe('fail');
  expect(findings).toMatchObject([{ property: 'nothing-fails', known: false, cause: ['failure'] }]);
});

it('counts distinct histories in bounded space', () => {
  const counter = new Distinct();
  for (let number = 0; number < 2000; number++) counter.add(fingerprint(String(number % 1000)));
  expect(counter.size).toBe(1000);
  for (let number = 0; number < 100_000; number++) counter.add(fingerprint(String(number)));
  expect(counter.size / 100_000).toBeCloseTo(1, 1);
  expect(counter.toString().length).toBeLessThan(140_000);
});

describeWith(['redis', 'postgres'], 'one seed, on one core and on two', () => {
  it.each(['redis', 'postgres'])('gives the same histories and findings on %s', async (target) => {
    expect((await agreesAcrossCores(target, 160)).verdict).toBe('pass');
  });

  it('shrinks a bug to the same counterexample', async () => {
    const plot = await Plot.open();
    const result = plot.with(bugNamed('count-without-for-update'), ({ target }) =>
      agreesAcrossCores(target, 160),
    );
    expect((await result.finally(() => plot.close())).verdict).toBe('fail');
  });
});
