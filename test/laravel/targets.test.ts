import { expect, it } from 'vitest';
import type { History } from '../../src/run/history.ts';
import { itPassesCheck, nonconforming, replayOn, trialsOn, useRig } from '../run/benches.ts';
import { itReplaysTheSamples } from '../run/samples.ts';
import { laravelOptions } from '../support/php.ts';
import { describeWith } from '../support/servers.ts';
import { DOCUMENTED_FAULTS } from './documented-faults.ts';

const SET_UPS = [
  ['12', 'redis', 'phpredis'],
  ['12', 'redis', 'predis'],
  ['12', 'database', undefined],
  ['13.26.1', 'redis', undefined],
  ['13.26.1', 'database', undefined],
  ['13', 'redis', undefined],
  ['13', 'database', undefined],
] as const;

/** An exception's message may name the socket of the process that met it. */
function comparable({ events }: History) {
  return events.map((event) =>
    event.type === 'done' ? { ...event, error: event.error?.replaceAll(/\/\S+/g, 'PATH') } : event,
  );
}

for (const [index, [version, family, redisClient]] of SET_UPS.entries()) {
  const name = `laravel-${family} on ${version}${redisClient ? ` with ${redisClient}` : ''}`;
  describeWith(['redis', 'postgres', `php${version}`], name, () => {
    const rig = useRig({ target: `laravel-${family}`, redisClient, ...laravelOptions(version) });
    itReplaysTheSamples(rig);

    const faults = DOCUMENTED_FAULTS.filter(({ families }) => families.includes(family));
    it.each(faults)('shows $file just if the manual says so', async ({ source, shownOn }) => {
      const { conforms, unfollowed, passed, violations } = await replayOn(rig, source);
      expect({ conforms, unfollowed, passed }).toEqual({ conforms: true, passed: shownOn[version] });
      if (!passed) expect(violations).not.toContain(source.scenario.expect?.violates);
    });

    if (version === '13') itPassesCheck(rig, 32);

    it('conforms on generated programs, and repeats each history whatever ran before it', async () => {
      const trials = await trialsOn(rig, 32, 100 * index);
      expect(nonconforming(trials)).toEqual([]);
      for (const { scenario, history } of trials.filter((_, at) => at % 3 === 0).reverse()) {
        const again = await rig.bench.attempt(scenario);
        expect(comparable(again.history), JSON.stringify(scenario)).toEqual(comparable(history));
      }
    });
  });
}
