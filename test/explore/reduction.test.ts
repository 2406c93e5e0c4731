import { describe, expect, it } from 'vitest';
import { plainExecutions } from '../../bench/explore.ts';
import type { Facts } from '../../properties/facts.ts';
import type { Guarantee, Verify } from '../../properties/guarantee.ts';
import { endingOf } from '../../src/explore/keys.ts';
import { modelTarget } from '../../src/explore/model.ts';
import { scenarioOf } from '../../src/explore/schedule.ts';
import { type Reductions, survey } from '../../src/explore/search.ts';
import { FAULT_KINDS, type Space } from '../../src/explore/world.ts';
import { validateScenario } from '../../src/scenario/read.ts';
import type { Family, Scenario } from '../../src/scenario/types.ts';
import { modelBench, problemLike } from '../../src/search/trial.ts';
import { conclusionsOf, familyAt, PLAIN, smallPrograms, spaceOf, UNREDUCED } from './fixture.ts';

/** Compares the first `count` spaces that are small enough: at most `small` states once reduced. */
async function compare(spaces: Space[], count: number, small: number, slower: Reductions): Promise<void> {
  let compared = 0;
  for (const space of spaces) {
    const reduced = await survey(space, { states: small });
    const whole = reduced.stoppedBy ? undefined : await survey(space, { states: 6000 }, slower);
    if (!whole || whole.stoppedBy) continue;
    expect(conclusionsOf(reduced), JSON.stringify(space.scenario)).toEqual(conclusionsOf(whole));
    if (++compared === count) break;
  }
  expect(compared).toBe(count);
}

async function expectNothingLost(space: Space): Promise<void> {
  const whole = await survey(space, { states: Infinity }, UNREDUCED);
  expect(whole.endings.size).toBeGreaterThan(0);
  expect(conclusionsOf(await survey(space, { states: Infinity }))).toEqual(conclusionsOf(whole));
}

/** Breaks in another way for each thing that it sees at a start or a callback, so searches must see the same. */
function recording(see = ({ snapshot, now }: Facts): unknown => [snapshot, now]): Guarantee[] {
  const record = (event: object, facts: Facts, verify: Verify) =>
    verify(false, String, JSON.stringify([event, see(facts)]));
  return [{ name: 'recording', says: '', remedy: '', onStart: record, onCallback: record }];
}

function spaces(seed: number, mostJobs: number, workers: number, faults: number): Space[] {
  return smallPrograms(seed, 150, mostJobs).map((program, index) =>
    spaceOf(program, familyAt(index), workers, faults),
  );
}

describe('the reduced search', () => {
  it('comes to the endings and violations of plain enumeration, on generated programs', async () => {
    await compare(spaces(1, 2, 1, 0), 12, 40, PLAIN);
  });

  it('does so with a fault of any kind', async () => {
    const space = spaceOf({ requests: [[{ dispatch: 'a' }]] }, 'redis', 1, 1);
    const plain = await survey(space, { states: Infinity }, PLAIN);
    expect(conclusionsOf(await survey(space, { states: Infinity }))).toEqual(conclusionsOf(plain));
    expect(plain.witnesses.size + plain.endings.size).toBeGreaterThan(4);
    // The benchmark counts these runs instead of making them.
    expect(plainExecutions(space)).toBe(BigInt(plain.executions));
  });

  // With two workers plain enumeration is out of reach, so state hashing alone is the yardstick.
  it('loses nothing by symmetry and partial order, with two workers', async () => {
    await compare(spaces(2, 3, 2, 0), 10, 150, UNREDUCED);
  });

  it.each(FAULT_KINDS)('nor with two workers and the fault %s', async (kind) => {
    const faulty = spaces(3 + FAULT_KINDS.indexOf(kind), 1, 2, 1).map((space) => ({
      ...space,
      faultKinds: [kind],
    }));
    await compare(faulty, 2, 400, UNREDUCED);
  });

  it.each<[string, Family, Scenario]>([
    [
      'a release while another worker is in the middle of a poll',
      'redis',
      {
        jobs: { a: { tries: 2, outcomes: ['release', 'ok'] } },
        requests: [[{ dispatch: 'a' }, { dispatch: 'b' }]],
      },
    ],
    [
      'a batch whose members fail and succeed in any order',
      'database',
      { jobs: { a: { outcomes: ['fail'] } }, requests: [[{ batch: ['a', 'b'], allowFailures: true }]] },
    ],
    [
      'claims in opposite orders',
      'database',
      {
        requests: [
          [{ transaction: [{ claim: 'x', do: [{ claim: 'y', do: [{ call: 'first' }] }] }] }],
          [{ transaction: [{ claim: 'y', do: [{ claim: 'x', do: [{ call: 'second' }] }] }] }],
        ],
      },
    ],
    [
      'a job that sleeps past its reservation',
      'redis',
      { jobs: { a: { tries: 2, timeout: 0, do: [{ sleep: 100 }] } }, requests: [[{ dispatch: 'a' }]] },
    ],
  ])('loses nothing of %s', (_, family, program) => expectNothingLost(spaceOf(program, family, 2, 0)));

  it('nor of a batch that is cancelled after a member has looked', () => {
    const program: Scenario = {
      jobs: { a: { middleware: ['skipIfBatchCancelled'] }, b: { do: [{ cancel: 'batch' }] } },
      requests: [[{ batch: ['a', 'b'] }]],
    };
    const guarantees = recording(({ snapshot }) => snapshot.batches);
    return expectNothingLost({ ...spaceOf(program, 'redis', 2, 0), guarantees });
  });

  it('nor of a batch that is deleted after a member has looked', () => {
    const space = spaceOf({ requests: [[{ batch: ['a'] }]] }, 'redis', 1, 1);
    return expectNothingLost({ ...space, guarantees: recording(), faultKinds: ['drop'] });
  });

  it.each<[string, Scenario]>([
    ['a job that falls due', { requests: [[{ dispatch: 'a', delay: 10 }, { dispatch: 'b' }]] }],
    ['a reservation that runs out', { requests: [[{ dispatch: 'a' }, { dispatch: 'b' }]] }],
    [
      'a jump of the clock',
      { jobs: { a: { unique: true, uniqueFor: 10 } }, requests: [[{ dispatch: 'a' }, { dispatch: 'b' }]] },
    ],
    [
      'a queue that it has found empty',
      {
        settings: { queues: ['default', 'low'] },
        requests: [[{ dispatch: 'a' }, { chain: ['b'], queue: 'low' }]],
      },
    ],
  ])('nor of a poll that passes over %s', async (_, program) => {
    const space = spaceOf(program, 'redis', 1, 1);
    for (const readsClockOnce of [false, true]) {
      const behaviour = { ...space.behaviour, readsClockOnce };
      await expectNothingLost({ ...space, behaviour, guarantees: recording(), faultKinds: ['crash'] });
    }
  });

  it('nor of when a statement returns, for a guarantee that may ask', () => {
    const space = spaceOf({ requests: [[{ dispatch: 'a' }]] }, 'redis', 1, 0);
    return expectNothingLost({ ...space, guarantees: recording(({ returned }) => returned.size) });
  });
});

describe('a run of the search, written as a scenario', () => {
  it('is valid, and takes the scheduler to the same ending or violation', async () => {
    let replayed = 0;
    for (const [index, program] of smallPrograms(4, 14, 2).entries()) {
      const space = spaceOf(program, familyAt(index), 2, 1);
      const bench = modelBench(modelTarget(familyAt(index)));
      const { endings, witnesses } = await survey(space, { states: 500 });
      for (const [ending, trail] of endings) {
        const { scenario, history, facts } = await bench.attempt(
          validateScenario(scenarioOf(space.scenario, trail)),
        );
        expect([history.unmet, endingOf(facts)], JSON.stringify(scenario)).toEqual([[], ending]);
        replayed++;
      }
      for (const { trail, violation } of witnesses.values()) {
        const trial = await bench.attempt(scenarioOf(space.scenario, trail));
        expect(problemLike(trial, violation), JSON.stringify(trial.scenario)).toBeDefined();
      }
    }
    expect(replayed).toBeGreaterThan(30);
  });
});
