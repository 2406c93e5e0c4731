import { expect, it } from 'vitest';
import { GUARANTEE_NAMES } from '../../properties/guarantees.ts';
import { savedCase } from '../../src/report/save.ts';
import { withoutJob } from '../../src/scenario/reshape.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import { jobNamesOf, rewriteStatements } from '../../src/scenario/walk.ts';
import { formatScenario } from '../../src/scenario/write.ts';
import { check } from '../../src/search/check.ts';
import type { Finding } from '../../src/search/findings.ts';
import { problemLike } from '../../src/search/trial.ts';
import { loadTarget, withBench } from '../../src/targets.ts';
import { laravelOptions } from '../support/php.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';

function among<T extends Pick<Finding, 'property' | 'cause'>>(
  findings: T[],
  property: string,
  ...parts: string[]
): T {
  const found = findings.find(
    (each) => each.property === property && parts.every((part) => each.cause.includes(part)),
  );
  if (!found) throw new Error(`No finding of ${property} needs ${parts.join(' and ')}.`);
  return found;
}

function withOneRemoved(scenario: Scenario): Scenario[] {
  const { schedule = [] } = scenario;
  return [
    ...jobNamesOf(scenario).map((job) =>
      rewriteStatements(scenario, (statement) => withoutJob(statement, job)),
    ),
    ...schedule.map((_, index) => ({ ...scenario, schedule: schedule.toSpliced(index, 1) })),
  ];
}

async function findsAndMinimises(name: string): Promise<void> {
  const project = new Project();
  const target = await loadTarget({ target: name });
  await withBench(target, {}, async (bench) => {
    // The survey's size follows the share of the default budget, so this has half of it and few runs.
    const { verdict, findings } = await check({ ...target, defaultRuns: 64 }, bench, { seed: 1, runs: 32 });
    expect(verdict).toBe('pass');
    const three = [
      among(findings, 'chain-link-once', 'crash'),
      among(findings, 'chain-completes', 'unique'),
      among(findings, 'rollback-discards', 'nestedTransaction', 'deadlock', 'afterCommit'),
    ];
    for (const [index, finding] of three.entries()) {
      const smaller = withOneRemoved(finding.trial.scenario);
      expect(smaller).not.toEqual([]);
      for (const scenario of smaller)
        expect(problemLike(await bench.attempt(scenario), finding), JSON.stringify(scenario)).toBeUndefined();
      project.write(`${index}.yaml`, formatScenario(savedCase(finding, name)));
    }
    expect(await project.json(`replay 0.yaml 1.yaml 2.yaml --target ${name}`)).toMatchObject(
      three.map(({ property }) => ({ conforms: true, violations: expect.arrayContaining([property]) })),
    );
  });
}

it('finds three known faults on memory, with nothing to spare', () => findsAndMinimises('memory'));

describeWith(['redis', 'postgres'], 'on real servers', () => {
  it.each(['redis', 'postgres'])('finds three known faults on %s, with nothing to spare', findsAndMinimises);
});

describeWith(['redis', 'postgres', 'php13.26.1'], 'on real Laravel', () => {
  it('breaks every guarantee with default settings', { timeout: 600_000 }, async () => {
    const { php, laravel } = laravelOptions('13.26.1');
    const { findings }: { findings: Finding[] } = await new Project().json(
      `check --target laravel-redis --php ${php} --laravel ${laravel} --seed 1`,
    );
    expect(findings.map(({ property }) => property)).toEqual(expect.arrayContaining(GUARANTEE_NAMES));
    among(findings, 'batch-then-after-all', 'tries');
    among(findings, 'job-not-lost', 'failure', 'crash');
    among(findings, 'rollback-discards', 'failCommit', 'afterCommit');
  });
});
