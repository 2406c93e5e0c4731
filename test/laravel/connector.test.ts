import { expect, it } from 'vitest';
import { checkOn, example, nonconforming, trialsOn, useRig } from '../run/benches.ts';
import { itReplaysTheSamples } from '../run/samples.ts';
import { laravelOptions } from '../support/php.ts';
import { describeWith } from '../support/servers.ts';

const CORRECT = [
  ['redis.php', 'laravel-redis', '12'],
  ['postgres.php', 'laravel-database', '13'],
] as const;

for (const [file, target, version] of CORRECT) {
  describeWith(['redis', 'postgres', `php${version}`], `the connector in ${file}`, () => {
    const rig = useRig({ target, setup: example('connector', file), ...laravelOptions(version) });
    itReplaysTheSamples(rig);

    it('conforms on generated programs with races and faults', async () => {
      expect(nonconforming(await trialsOn(rig, 60))).toEqual([]);
    });
  });
}

describeWith(['redis', 'postgres', 'php12'], 'a connector that ignores afterCommit', () => {
  const setup = example('connector', 'ignores-after-commit.php');
  const rig = useRig({ target: 'laravel-redis', setup, ...laravelOptions('12') });

  it('is caught with one job, no schedule and no fault', async () => {
    const { verdict, findings } = await checkOn(rig, { runs: 300 });
    const scenario = findings.find(({ property }) => property === 'conformance')?.trial.scenario;
    expect(verdict).toBe('fail');
    expect(scenario?.requests).toMatchObject([[{ transaction: [{ dispatch: 'a' }] }]]);
    expect(scenario?.schedule ?? []).toEqual([]);
  });
});
