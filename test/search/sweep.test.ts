import { describe, expect, it } from 'vitest';
import { validateScenario } from '../../src/scenario/read.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import { summaryOf } from '../../src/search/coverage.ts';
import { planOf } from '../../src/search/check.ts';
import { spaceOf } from '../../src/search/round.ts';
import { stationOn } from '../../src/search/station.ts';
import { sweepOf } from '../../src/search/sweep.ts';
import type { Bench } from '../../src/search/trial.ts';
import { FAMILIES, modelRig } from '../run/benches.ts';

const DEFAULTS = spaceOf({ without: [], faults: 2 });
const texts = (scenarios: Scenario[]) => scenarios.map((scenario) => JSON.stringify(scenario));

describe.each(FAMILIES)('the sweep in the %s family', (family) => {
  const { bench, target } = modelRig(family, '13.26.1');

  it('loses a reply to, and refuses, each operation that the tour sends outside its own schedules', async () => {
    const [sent, lost, refused] = [new Set(), new Set(), new Set()];
    const run = async (scenario: Scenario) => (await bench.attempt(scenario, { describe: true })).history;
    for (const stop of DEFAULTS.tour.filter(({ schedule }) => !schedule))
      for (const event of (await run(stop)).events) if (event.type === 'command') sent.add(event.text);
    for (const scenario of await sweepOf(DEFAULTS, bench, 1)) {
      validateScenario(scenario);
      const { events } = await run(scenario);
      for (const [at, event] of events.entries()) {
        if (event.type === 'command' && event.result === 'refused') refused.add(event.text);
        if (event.type === 'drop')
          lost.add(events.slice(0, at).findLast((each) => each.type === 'command')?.text);
      }
    }
    sent.delete(undefined);
    expect(sent.size).toBeGreaterThan(15);
    expect([...sent].filter((operation) => !lost.has(operation) || !refused.has(operation))).toEqual([]);
  });

  it('is only put in another order by another seed', async () => {
    const [first, again, other] = [
      await sweepOf(DEFAULTS, bench, 1),
      await sweepOf(DEFAULTS, bench, 1),
      await sweepOf(DEFAULTS, bench, 2),
    ].map(texts);
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
    expect(other?.toSorted()).toEqual(first?.toSorted());
  });

  it.each([
    [{ without: [], faults: 0 }, []],
    [{ without: ['drop', 'advance'], faults: 1 }, ['crash', 'refuse', 'retry', 'flush']],
  ])('stays within %j', async (bounds, allowed) => {
    for (const scenario of await sweepOf(spaceOf(bounds), bench, 1)) {
      // A schedule also spells out the waits of the drain that it follows.
      const faults = summaryOf(await bench.attempt(scenario)).faults.filter((fault) => fault !== 'advance');
      expect(faults.length).toBeLessThanOrEqual(bounds.faults);
      expect(allowed).toEqual(expect.arrayContaining(faults));
    }
  });

  it('is run whole within 1,500 runs', async () => {
    const tried: Scenario[] = [];
    const noting: Bench = {
      ...bench,
      attempt: (scenario, options) => (tried.push(scenario), bench.attempt(scenario, options)),
    };
    const station = stationOn(target, noting, planOf(target, { seed: 1 }));
    for (let round = 0; round < 93; round++) await station.hunt(round, 16);
    const swept = texts(await sweepOf(DEFAULTS, bench, 1));
    const ran = new Set(texts(tried));
    expect(swept.filter((text) => !ran.has(text)).length).toBe(0);
  });
});
