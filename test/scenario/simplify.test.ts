import { describe, expect, test } from 'vitest';
import { featuresOf } from '../../src/scenario/features.ts';
import { validateScenario } from '../../src/scenario/read.ts';
import { canonical, complexity, simplerPrograms } from '../../src/scenario/simplify.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import { jobNamesOf } from '../../src/scenario/walk.ts';
import { generated, parse, samples } from './cases.ts';

const all = [...samples, ...generated(150)];
const simpler = (text: string) => [...simplerPrograms(parse(text))];

function reduce(scenario: Scenario, holds: (candidate: Scenario) => boolean): Scenario {
  for (const candidate of simplerPrograms(scenario)) if (holds(candidate)) return reduce(candidate, holds);
  return scenario;
}

describe('simplerPrograms', () => {
  test('are valid and smaller, gain no feature, and leave the original as it was', () => {
    for (const scenario of all) {
      const before = structuredClone(scenario);
      const features = featuresOf(scenario);
      for (const candidate of simplerPrograms(scenario)) {
        expect(complexity(validateScenario(candidate))).toBeLessThan(complexity(scenario));
        expect([...featuresOf(candidate)].filter((feature) => !features.has(feature))).toEqual([]);
      }
      expect(scenario).toEqual(before);
    }
  });

  test('lead from any program with a deadlock to the same smallest one', () => {
    const deadlocks = (scenario: Scenario) => featuresOf(scenario).has('deadlock');
    const smallest = all.filter(deadlocks).map((scenario) => reduce(scenario, deadlocks).requests);
    expect(new Set(smallest.map((requests) => JSON.stringify(requests)))).toEqual(
      new Set(['[[{"transaction":[],"outcomes":["deadlock"]}]]']),
    );
  });

  test.each([
    ['[{ transaction: [{ write: x }] }]', '[{ write: x }]'],
    ['[{ dispatch: a, followedBy: [b] }]', '[{ chain: [a, b] }]'],
    ['[{ chain: [a] }]', '[{ dispatch: a }]'],
    ['[{ batch: [[a, b]] }]', '[{ batch: [a, b] }]'],
    ['[{ chain: [a, { batch: [b] }] }]', '[{ chain: [a, b] }]'],
    ['[{ chain: [a, b] }, { batch: [a] }]', '[{ chain: [b] }]'],
    ['[{ transaction: [], outcomes: [failCommit] }]', '[{ transaction: [], outcomes: [rollback] }]'],
    ['[{ dispatch: a, delay: 90 }]', '[{ dispatch: a, delay: 45 }]'],
    ['[{ dispatch: a, afterCommit: true }]', '[{ dispatch: a }]]\nsettings: { afterCommit: true }\n#'],
    ['[{ write: x }], [{ write: y }]', '[{ write: x }, { write: y }]'],
  ])('turn %s into %s', (before, after) => {
    expect(simpler(`requests: [${before}]`)).toContainEqual(parse(`requests: [${after}]`));
  });

  test("hoist a handler's statements", () => {
    expect(
      simpler('{ jobs: { a: { do: [{ dispatch: b }] } }, requests: [[{ dispatch: a }]] }'),
    ).toContainEqual(parse('requests: [[{ dispatch: b }]]'));
  });

  test('renumber requests, and drop the steps and entries of what is gone', () => {
    const [first] = simpler(`
      jobs: { a: { tries: 2 } }
      requests: [[{ dispatch: a }], [{ dispatch: b }]]
      schedule: [{ run: r1 }, { run: r2, until: push b }, { run: w1, until: run a }, { crash: w1 }]
      expect: { runs: [a, b] }`);
    expect(first).toEqual(
      parse('{ requests: [[{ dispatch: b }]], schedule: [{ run: r1, until: push b }, { crash: w1 }] }'),
    );
  });

  test('never make a job retry for ever, or add outside a batch', () => {
    const retrying = simpler(
      '{ jobs: { a: { tries: 0, outcomes: [throw, ok] } }, requests: [[{ dispatch: a }]] }',
    );
    expect(retrying.map(({ jobs }) => jobs?.a)).not.toContainEqual({ tries: 0, outcomes: ['throw'] });
    const adding = simpler('{ jobs: { a: { do: [{ add: [b] }] } }, requests: [[{ batch: [a] }]] }');
    expect(adding.map(({ requests }) => requests)).not.toContainEqual([[{ dispatch: 'a' }]]);
  });
});

test('complexity ranks by jobs first, and counts the schedule', () => {
  const busy = 'requests: [[{ transaction: [{ batch: [a] }, { write: x }], outcomes: [deadlock] }]]';
  expect(complexity(parse(busy))).toBeLessThan(complexity(parse('requests: [[{ chain: [a, b] }]]')));
  expect(complexity(parse(busy))).toBeLessThan(complexity(parse(`${busy}\nschedule: [drain]`)));
});

describe('canonical', () => {
  test('is valid, keeps the features and the jobs, and changes nothing the second time', () => {
    for (const scenario of all) {
      const once = canonical(scenario);
      expect(validateScenario(once)).toEqual(once);
      expect(featuresOf(once)).toEqual(featuresOf(scenario));
      expect(jobNamesOf(once)).toHaveLength(jobNamesOf(scenario).length);
      expect(JSON.stringify(canonical(once))).toBe(JSON.stringify(once));
    }
  });

  test('renames everywhere and drops defaults', () => {
    const before = parse(`
      settings: { workers: 1, queues: [fast, default] }
      jobs:
        b: { unique: true, tries: 1, queue: fast }
        a: { unique: true, class: b, do: [{ write: order }] }
      requests: [[{ chain: [b, { batch: [a], name: import, allowFailures: false }], name: checkout }]]
      schedule: [{ run: w1, until: push import }, { refuse: w1, at: write order }, { run: w1, until: run a }]
      expect: { runs: [b, a], callbacks: [import.then, checkout.catch], locks: [b], batches: [{ name: import }] }`);
    const after = parse(`
      settings: { queues: [queue, default] }
      jobs:
        a: { class: Twin, unique: true, queue: queue }
        b: { class: Twin, unique: true, do: [{ write: row }] }
      requests: [[{ chain: [a, { batch: [b] }] }]]
      schedule: [{ run: w1, until: push batch }, { refuse: w1, at: write row }, { run: w1, until: run b }]
      expect: { runs: [a, b], callbacks: [batch.then, chain.catch], locks: [Twin], batches: [{ name: batch }] }`);
    expect(canonical(before)).toStrictEqual(after);
  });
});
