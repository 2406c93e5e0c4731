import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { FEATURES, type Feature } from '../../src/scenario/features.ts';
import type { ScenarioFile } from '../../src/scenario/read.ts';
import type { Step } from '../../src/scenario/types.ts';
import type { Trial } from '../../src/search/trial.ts';
import { FAULTS, type Fault, faultsOf } from '../../src/search/interventions.ts';
import { checkOn, example, type Rig, replayOn, scenariosIn, useRig } from '../run/benches.ts';
import { SAMPLES } from '../run/samples.ts';
import { describeWith } from '../support/servers.ts';

const FILES = await scenariosIn('fork-join');
const file = (name: string) => (FILES.get(name) ?? SAMPLES.get(name)) as ScenarioFile;

/** Only groups of plain children, so that what is found is the ledger's doing. */
const FORK_JOIN: Feature[] = ['batch', 'tries', 'backoff', 'failure', 'release'];
const NOT_FORK_JOIN = FEATURES.filter((feature) => !FORK_JOIN.includes(feature));

async function search(rig: Rig, guarantees: string[], fault?: Fault, runs = 3000) {
  const without = [...NOT_FORK_JOIN, ...FAULTS.filter((other) => other !== fault)];
  const { verdict, findings } = await checkOn(rig, { runs, require: guarantees, without, faults: 1 });
  const found = findings.find(({ known }) => !known);
  return { verdict, property: found?.property, scenario: found?.trial.scenario };
}

/** Every order of the commands of two workers whose children have both run. */
async function* interleavings(rig: Rig, steps: Step[] = []): AsyncGenerator<Trial> {
  const schedule = [{ run: 'r1' }, { run: 'w1', until: 'run x' }, { run: 'w2', until: 'run y' }, ...steps];
  const trial = await rig.bench.attempt({
    settings: { workers: 2 },
    requests: [[{ batch: ['x', 'y'] }]],
    schedule,
  });
  const { events, stepEnds } = trial.history;
  const isOneLeft = events
    .slice(stepEnds[2], stepEnds.at(-1))
    .some((event) => event.type === 'done' || (event.type === 'command' && event.result === 'blocked'));
  if (isOneLeft) return yield trial;
  for (const run of ['w1', 'w2']) yield* interleavings(rig, [...steps, { run, steps: 1 }]);
}

function itSurvivesEveryInterleaving(rig: Rig): void {
  it('joins once, after both children, in every interleaving of two workers', async () => {
    let count = 0;
    for await (const { violations, facts } of interleavings(rig)) {
      expect(violations).toEqual([]);
      expect([...facts.callbacks].filter(([key]) => key.startsWith('then'))).toEqual([
        [expect.any(String), 1],
      ]);
      count++;
    }
    expect(count).toBeGreaterThan(20);
  });
}

it('the examples import only the public API and each other', () => {
  const sources = readdirSync(example('fork-join')).filter((name) => name.endsWith('.ts'));
  const imports = sources.flatMap((name) => [
    ...readFileSync(example('fork-join', name), 'utf8').matchAll(/from '(?!\.\/)(.*)'/g),
  ]);
  expect(new Set(imports.map(([, source]) => source))).toEqual(new Set(['queuecheck']));
});

describeWith(['postgres'], 'a SQL counter that is read, then written', () => {
  const rig = useRig({ target: example('fork-join', 'sql-counter.ts') });

  it('is caught with no fault injected', async () => {
    expect(await search(rig, [])).toMatchObject({ verdict: 'fail', property: 'conformance' });
  });

  it('does not survive every interleaving', async () => {
    for await (const { violations } of interleavings(rig)) if (violations.length > 0) return;
    expect.unreachable();
  });

  it('loses an update', async () => {
    const { conforms, differences, outcome } = await replayOn(rig, file('lost-update'));
    expect({ conforms, differences }).toEqual({ conforms: false, differences: [] });
    expect(outcome.batches).toMatchObject([{ total: 2, pending: 1 }]);
  });
});

describeWith(['redis'], 'a Redis DECR', () => {
  const rig = useRig({ target: example('fork-join', 'redis-decr.ts') });

  itSurvivesEveryInterleaving(rig);

  it('is marked as failed by its first failure', async () => {
    const { outcome } = await replayOn(
      rig,
      '{ jobs: { x: { outcomes: [throw] } }, requests: [[{ batch: [x, y], allowFailures: true }]] }',
    );
    expect(outcome.batches).toMatchObject([{ pending: 1, failed: 1, cancelled: true }]);
  });

  it.each([
    ['joins early', 'batch-then-after-all', 'crash'],
    ['never joins', 'batch-settles', 'crash'],
    ['never joins', 'batch-settles', 'advance'],
  ] as const)('%s, and so breaks %s, after one %s', async (_, guarantee, fault) => {
    const { property, scenario } = await search(rig, [guarantee], fault);
    expect(property).toBe(guarantee);
    expect([...faultsOf(scenario!)]).toEqual([fault]);
    if (fault === 'advance') expect(scenario?.schedule).toContainEqual({ advance: 86_400 });
  });

  it.each(['never-joins', 'expires'])('strands the group of %s, which the watchdog lists', async (name) => {
    const { passed, violations, trial } = await replayOn(rig, file(name));
    expect(passed).toBe(true);
    expect(trial.facts.probe).toHaveLength(1);
    expect(violations).not.toContain('watchdog-reports-all');
  });
});

describeWith(['redis'], 'a set of pending children', () => {
  const rig = useRig({ target: example('fork-join', 'pending-set.ts') });

  itSurvivesEveryInterleaving(rig);

  it('counts a child once where Laravel counts it twice', async () => {
    const { conforms, violations, outcome, trial } = await replayOn(rig, file('batch-counted-twice'));
    expect({ conforms, violations }).toEqual({ conforms: true, violations: [] });
    expect(outcome).toMatchObject({ runs: ['x', 'y', 'x', 'y'], callbacks: ['batch.then', 'batch.finally'] });
    expect(trial.facts.probe).toEqual([]);
  });

  it('passes the search in which the DECR joins early', async () => {
    expect(await search(rig, ['batch-then-after-all'], 'crash', 1000)).toEqual({ verdict: 'pass' });
  });

  it('conforms, joins once and has a watchdog that misses nothing, with every feature and fault', async () => {
    const { verdict, coverage } = await checkOn(rig, { runs: 300 });
    expect(verdict).toBe('pass');
    expect(coverage.tested['watchdog-reports-all']).toBeGreaterThan(5);
  });

  it('can still miss its join, which the watchdog lists', async () => {
    const { passed, trial } = await replayOn(rig, file('never-joins'));
    expect(passed).toBe(true);
    expect(trial.facts.probe).toHaveLength(1);
  });
});

describeWith(['redis'], 'a watchdog that looks for counts above 0', () => {
  const rig = useRig({ target: fileURLToPath(new URL('scanning-watchdog.ts', import.meta.url)) });

  it.each(['crash', 'advance'] as const)('misses a group after one %s', async (fault) => {
    expect(await search(rig, [], fault)).toMatchObject({ verdict: 'fail', property: 'watchdog-reports-all' });
  });
});
