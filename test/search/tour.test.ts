import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findMismatch } from '../../properties/conformance.ts';
import { laravelBehaviour } from '../../src/model/behaviour.ts';
import { effectsOf, effectText } from '../../src/run/history.ts';
import { modelSession } from '../../src/run/model-target.ts';
import { runScenario } from '../../src/run/run.ts';
import { canonical } from '../../src/scenario/canonical.ts';
import { featuresOf } from '../../src/scenario/features.ts';
import { validateScenario } from '../../src/scenario/read.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import { FAULTS, faultsOf } from '../../src/search/interventions.ts';
import { roundAt, spaceOf } from '../../src/search/round.ts';
import { FIXES } from '../../src/search/tour/fixes.ts';
import { FRAMEWORK } from '../../src/search/tour/framework.ts';
import { tourFor } from '../../src/search/tour/index.ts';
import { STORAGE } from '../../src/search/tour/storage.ts';
import type { Bench, Trial } from '../../src/search/trial.ts';
import { FAMILIES, modelRig, useRig } from '../run/benches.ts';
import { LARAVEL_VERSIONS, laravelOptions } from '../support/php.ts';
import { describeWith } from '../support/servers.ts';

const STOPS = Object.entries({ ...STORAGE, ...FRAMEWORK, ...FIXES });

describe('the tour', () => {
  it.each(['storage', 'framework'] as const)(
    'has every stop once, within the defaults, for %s',
    (subject) => {
      expect(new Set(tourFor(subject))).toEqual(new Set(STOPS.map(([, stop]) => stop)));
      expect(spaceOf({ without: [], faults: 2, subject }).tour).toHaveLength(STOPS.length);
    },
  );

  it.each(STOPS)('can be saved as a file: %s', (_, stop) => {
    expect(validateScenario(stop).requests).toEqual(stop.requests);
  });

  const [oldest, newest] = [laravelBehaviour('database', '1.0.0'), laravelBehaviour('database', '99.0.0')];
  const changes = Object.keys(newest).filter(
    (name) => Reflect.get(oldest, name) !== Reflect.get(newest, name),
  );
  it.each(changes)('tells Laravel with and without %s apart', async (name) => {
    const undone = { ...newest, [name]: false };
    // One more read, which a fault can hit, shows only in the target that makes it.
    const [target, model] = name === 'eventsRereadBatch' ? [newest, undone] : [undone, newest];
    const session = modelSession(target);
    let mismatch;
    for (const [, stop] of STOPS) mismatch ??= findMismatch(await runScenario(stop, session), model);
    expect(mismatch).toBeDefined();
  });
});

for (const [family, version] of FAMILIES.flatMap((family) =>
  LARAVEL_VERSIONS.map((version) => [family, version] as const),
)) {
  describeWith(['redis', 'postgres', `php${version}`], `the tour on laravel-${family} ${version}`, () => {
    const rig = useRig({ target: `laravel-${family}`, ...laravelOptions(version) });
    it('conforms, and comes to every step that it names', async () => {
      for (const [name, stop] of STOPS) {
        const { mismatch, history } = await rig.bench.attempt(stop);
        expect({ name, mismatch, unmet: history.unmet }).toEqual({ name, unmet: [] });
      }
    });
  });
}

it('a round after the sweep runs only what is valid, ends, and stays within its bounds', async () => {
  const { bench: model } = modelRig('redis', '13.26.1');
  const bounds = fc.record({
    without: fc.subarray([...FAULTS, 'unique', 'batch', 'chain', 'queues', 'databaseLocks', 'tries']),
    faults: fc.nat(3),
  });
  const holds = async (seed: number, { without, faults }: { without: string[]; faults: number }) => {
    const tried: Scenario[] = [];
    const bench: Bench = { ...model, attempt: (scenario) => (tried.push(scenario), model.attempt(scenario)) };
    const space = spaceOf({ without, faults });
    for await (const _ of roundAt(99, seed, space, { bench, sweep: async () => [], model }))
      if (tried.length === 12) break;
    for (const [index, scenario] of tried.entries()) {
      validateScenario({ ...scenario, target: 'redis' });
      // Every fourth run spells out a drain up to some point, and the drain's own waits are no faults.
      const injected = faultsOf(scenario).filter((fault) => index % 4 < 3 || fault !== 'advance');
      expect(injected.length).toBeLessThanOrEqual(faults);
      const used = [...featuresOf(scenario), ...injected];
      expect(used.filter((part) => without.includes(part))).toEqual([]);
    }
  };
  await fc.assert(fc.asyncProperty(fc.integer(), bounds, holds), { seed: 1, numRuns: 60 });
});

it('every effect of a run can be named in its saved file, also under canonical names', async () => {
  const { bench } = modelRig('redis', '13.26.1');
  const space = spaceOf({ without: [], faults: 2 });
  const effectsIn = ({ history }: Trial) => history.events.flatMap(effectsOf).map(effectText);
  for (const scenario of [...space.tour, ...fc.sample(space.programs, { seed: 1, numRuns: 200 })]) {
    const program = { ...scenario, schedule: [] };
    const schedule = effectsIn(await bench.attempt(program)).map((until) => ({ run: 'w1', until }));
    const renamed = validateScenario(canonical({ ...program, schedule }));
    const effects = effectsIn(await bench.attempt({ ...renamed, schedule: [] }));
    expect(renamed.schedule ?? []).toEqual(effects.map((until) => ({ run: 'w1', until })));
  }
});
