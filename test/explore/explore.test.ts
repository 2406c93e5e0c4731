import { describe, expect, it } from 'vitest';
import { memoryQueue } from '../../drivers/memory/queue.ts';
import type { Guarantee } from '../../properties/guarantee.ts';
import { Inconclusive, UsageError } from '../../src/errors.ts';
import { type ExploreOptions, explore } from '../../src/explore/explore.ts';
import { modelTarget } from '../../src/explore/model.ts';
import { FAULT_KINDS, type FaultKind } from '../../src/explore/world.ts';
import type { Scenario, Step } from '../../src/scenario/types.ts';
import { modelBench } from '../../src/search/trial.ts';

const CHARGE: Scenario = {
  jobs: { a: { tries: 2, do: [{ call: 'card' }] } },
  requests: [[{ dispatch: 'a' }]],
  require: ['card at most once'],
};
const CHAIN: Scenario = { jobs: { a: { tries: 2 } }, requests: [[{ chain: ['a', 'b'] }]] };

const only = (kind: FaultKind) => FAULT_KINDS.filter((other) => other !== kind);

async function broken(scenario: Scenario, options?: ExploreOptions) {
  return (await explore(scenario, options)).findings.filter(({ known }) => !known);
}

describe('explore', () => {
  it('has two workers and one fault of any kind unless told otherwise', async () => {
    const { bounds, complete, verdict, target } = await explore(CHARGE);
    expect(bounds).toMatchObject({ workers: 2, faults: 1, faultKinds: FAULT_KINDS, faultsCovered: 1 });
    expect({ complete, verdict, target }).toEqual({ complete: true, verdict: 'fail', target: 'model-redis' });
  });

  it('proves what holds without faults', async () => {
    expect(await explore(CHARGE, { faults: 0 })).toMatchObject({
      verdict: 'pass',
      complete: true,
      held: ['card at most once'],
      findings: [],
    });
  });

  it.each<[FaultKind, Partial<Record<string, unknown>>]>([
    ['crash', { crash: 'w1' }],
    ['refuse', { refuse: 'w1', at: 'delete a' }],
    ['expire', { advance: 90 }],
  ])('finds what only %s does', async (kind, step) => {
    const [finding] = await broken(CHARGE, { without: only(kind) });
    expect(finding?.trial.scenario.schedule).toContainEqual(step);
  });

  it('finds the push that is sent twice after a lost reply, on the database family alone', async () => {
    const [finding] = await broken(CHARGE, { without: only('drop'), family: 'database' });
    expect(finding?.trial.scenario.schedule).toEqual([{ run: 'r1', until: 'push a' }, { drop: 'r1' }]);
    expect(await broken(CHARGE, { without: only('drop') })).toEqual([]);
  });

  it("writes a handler that throws into the job's outcomes", async () => {
    const [finding] = await broken(CHARGE, { without: only('throw') });
    expect(finding?.trial.scenario).toMatchObject({
      jobs: { a: { outcomes: ['throw', 'ok'] } },
      schedule: [],
    });
  });

  it("finds what only an operator's retry does", async () => {
    const failing: Scenario = {
      ...CHARGE,
      jobs: { a: { do: [{ call: 'card' }], outcomes: ['fail', 'ok'] } },
    };
    const [finding] = await broken(failing, { without: only('retry') });
    expect(finding?.trial.scenario.schedule).toContainEqual({ retry: 'all' });
  });

  it('finds with two faults what one cannot do', async () => {
    const once: Scenario = { ...CHARGE, jobs: { a: { do: [{ call: 'card' }] } } };
    expect((await explore(once, { workers: 1 })).verdict).toBe('pass');
    expect(await broken(once, { workers: 1, faults: 2 })).toHaveLength(1);
  });

  it('gives a schedule that no shorter one matches', async () => {
    const [finding] = await broken({ ...CHAIN, require: ['chain-link-once'] }, { without: only('crash') });
    expect(finding?.trial.scenario.schedule).toEqual([
      { run: 'r1' },
      { run: 'w1', until: 'push b' },
      { crash: 'w1' },
    ]);

    const effects = ['push a', 'reserve a', 'run a', 'push b', 'delete a', 'reserve b', 'run b', 'delete b'];
    const steps = ['r1', 'w1', 'w2'].flatMap((run): Step[] => [
      { run },
      ...effects.map((until) => ({ run, until })),
    ]);
    const bench = modelBench(modelTarget('redis'));
    for (const step of steps) {
      for (const crash of ['r1', 'w1', 'w2']) {
        const trial = await bench.attempt({
          ...CHAIN,
          settings: { workers: 2 },
          schedule: [step, { crash }],
        });
        expect(trial.violations.map(({ property }) => property)).not.toContain('chain-link-once');
      }
    }
  });

  it('fails on any guarantee if none is required, and else only on those that are', async () => {
    const options = { workers: 1 };
    expect((await broken(CHAIN, options)).map(({ property }) => property)).toContain('chain-link-once');
    const { verdict, findings } = await explore({ ...CHAIN, require: ['chain-in-order'] }, options);
    expect(verdict).toBe('pass');
    expect(findings).toContainEqual(expect.objectContaining({ property: 'chain-link-once', known: true }));
  });

  it('follows the version of Laravel', async () => {
    const program: Scenario = {
      settings: { afterCommit: true },
      requests: [[{ transaction: [{ dispatch: 'a' }], outcomes: ['failCommit', 'commit'] }]],
      require: ['rollback-discards'],
    };
    expect((await explore(program, { faults: 0, laravel: '12' })).verdict).toBe('fail');
    expect((await explore(program, { faults: 0, laravel: '13.43.0' })).verdict).toBe('pass');
  });

  it('shows a capped run losing a slot when a worker dies at the wrong moment', async () => {
    const capped: Scenario = {
      requests: [[{ chain: ['a'], times: 2, atOnce: 1 }]],
      require: ['cap-keeps-slots'],
    };
    expect((await explore(capped, { faults: 0 })).verdict).toBe('pass');
    const [finding] = await broken(capped, { without: only('crash'), workers: 1 });
    expect(finding?.property).toBe('cap-keeps-slots');
    expect(finding?.trial.scenario.schedule).toContainEqual({ crash: 'w1' });
  });

  it('keeps workers of different pools apart', async () => {
    const pools: Scenario = {
      settings: { workers: [{ count: 1 }, { count: 1, queues: ['cards'] }] },
      jobs: { a: { queue: 'cards', tries: 2, do: [{ call: 'card' }] } },
      requests: [[{ dispatch: 'a' }]],
      require: ['card at most once'],
    };
    const [finding] = await broken(pools, { without: only('crash') });
    expect(finding?.trial.scenario.schedule).toContainEqual({ crash: 'w2' });
  });

  it("judges a guarantee of one's own", async () => {
    const neverFails: Guarantee = {
      name: 'never-fails',
      says: 'No job fails.',
      remedy: 'give it more tries.',
      atEnd: (facts, verify) => verify(facts.snapshot.failed.length === 0, () => 'a job failed'),
    };
    const findings = await broken(
      { requests: [[{ dispatch: 'a' }]], require: ['job-not-lost'] },
      { guarantees: [neverFails] },
    );
    expect(findings.map(({ property }) => property)).toEqual(['never-fails']);
  });
});

describe('explore proves nothing', () => {
  const safe = { ...CHAIN, require: ['chain-in-order'] };

  it.each<[string, ExploreOptions, RegExp]>([
    ['when its states run out', { states: 100 }, /budget of 100 states/],
    ['when its time runs out', { time: 0 }, /time ran out/],
    ['when it is interrupted', { signal: AbortSignal.abort() }, /interrupted/],
  ])('%s', async (_, options, reason) => {
    const result = await explore(safe, options);
    expect(result).toMatchObject({ verdict: 'inconclusive', complete: false });
    expect(result.reason).toMatch(reason);
    expect(result.bounds.faultsCovered).toBeLessThan(1);
  });

  it('of a job that never ends', async () => {
    const endless: Scenario = {
      jobs: { a: { tries: 0, outcomes: ['release'] } },
      requests: [[{ dispatch: 'a' }]],
    };
    expect(await explore(endless, { workers: 1 })).toMatchObject({
      verdict: 'inconclusive',
      complete: false,
    });
  });

  it('of a job that dispatches itself on the sync queue', async () => {
    const endless: Scenario = {
      settings: { sync: true },
      jobs: { a: { do: [{ dispatch: 'a' }] } },
      requests: [[{ dispatch: 'a' }]],
    };
    await expect(explore(endless)).rejects.toThrow(Inconclusive);
  });

  it('of a guarantee that the program never puts to the test', async () => {
    const result = await explore({ ...CHAIN, require: ['batch-settles'] }, { faults: 0 });
    expect(result).toMatchObject({ verdict: 'inconclusive', held: [], untested: ['batch-settles'] });
  });
});

describe('explore refuses', () => {
  it.each<[ExploreOptions, RegExp]>([
    [{ faults: -1 }, /faults cannot be/],
    [{ workers: 0 }, /workers/],
    [{ without: ['crsh' as FaultKind] }, /crash/],
    [{ require: ['chain-link-onse'] }, /chain-link-once/],
    [{ laravel: '11' }, /no model of Laravel/],
    [{ app: '.' }, /no effect on the model/],
    [{ target: 'memory', family: 'database' }, /redis family/],
  ])('%j', async (options, message) => {
    const refusal = explore(CHAIN, options);
    await expect(refusal).rejects.toThrow(UsageError);
    await expect(refusal).rejects.toThrow(message);
  });
});

describe('explore on a target', () => {
  it('confirms each counterexample there, and runs a schedule for each ending', async () => {
    const { findings, onTarget, endings, complete } = await explore(CHARGE, { target: 'memory', workers: 1 });
    expect(findings.map(({ property }) => property)).toContain('card at most once');
    expect({ complete, ...onTarget }).toMatchObject({ complete: true, schedules: endings, alike: endings });
  });

  it('finds a driver that does not conform', async () => {
    const queue: typeof memoryQueue = {
      ...memoryQueue,
      open: (...context) => ({ ...memoryQueue.open(...context), release: async () => {} }),
    };
    const result = await explore(CHARGE, { target: { name: 'forgetful', queue }, workers: 1 });
    expect(result.findings[0]).toMatchObject({ property: 'conformance', known: false });
  });
});
