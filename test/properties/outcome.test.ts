import { describe, expect, it } from 'vitest';
import { outcomeOf, unmetExpectations } from '../../properties/outcome.ts';
import type { Outcome, Scenario } from '../../src/scenario/types.ts';
import { trialOf } from './trials.ts';

const OUTCOME: Outcome = {
  runs: ['a', 'b'],
  callbacks: ['batch.then'],
  failed: ['b'],
  locks: ['A', 'B'],
  queued: ['a'],
  dropped: ['c'],
  calls: ['card'],
  batches: [{ name: 'batch', total: 1, pending: 0, failed: 0, cancelled: false }],
};

function unmet(scenario: Partial<Scenario>, version?: string): string[] {
  const differences = unmetExpectations(
    { requests: [], ...scenario },
    'redis',
    OUTCOME,
    ['job-not-lost'],
    version,
  );
  return differences.map(({ key }) => key);
}

describe('an expectation', () => {
  it.each<[met: Scenario['expect'], missed: Scenario['expect']]>([
    [{ runs: ['a', 'b'] }, { runs: ['b', 'a'] }],
    [{ callbacks: ['batch.then'] }, { callbacks: [] }],
    [{ failed: ['b'] }, { failed: [] }],
    [{ locks: ['B', 'A'] }, { locks: ['A'] }],
    [{ queued: ['a'] }, { queued: [] }],
    [{ dropped: ['c'] }, { dropped: [] }],
    [{ calls: ['card'] }, { calls: [] }],
    [{ batches: [{ total: 1 }] }, { batches: [{ total: 2 }] }],
    [{ violates: 'job-not-lost' }, { violates: 'chain-in-order' }],
    [{}, { violates: 'none' }],
    [{ holds: ['chain-in-order'] }, { holds: ['job-not-lost'] }],
  ])('is met as %j, and missed as %j', (met, missed) => {
    expect(unmet({ expect: met })).toEqual([]);
    expect(unmet({ expect: missed })).toEqual(Object.keys(missed!));
  });

  it.each([
    [['10.32.0', '11.39.0'], '10.50.0', true],
    [['10.32.0', '11.39.0'], '11.1.0', false],
    [['12.10.0'], '11.50.0', false],
    [['12.10.0'], undefined, false],
    [undefined, '13.0.0', false],
  ])('under onceFixed, with a fix in %j, applies to %s: %s', (fixedIn, version, applies) => {
    expect(unmet({ fixedIn, expect: { onceFixed: { runs: [] } } }, version)).toEqual(applies ? ['runs'] : []);
  });
});

it('calls count as one only if they share both name and key', async () => {
  const calls = ['a', 'a', 'b, key: k', 'b, key: k', 'b, key: other', 'c, key: k'];
  const { history, facts } = await trialOf([
    `requests: [[${calls.map((call) => `{ call: ${call} }`).join()}]]`,
  ]);
  expect(outcomeOf(history, facts.catalog).calls).toEqual(['a', 'a', 'b', 'b', 'c']);
});

it('batches are listed oldest first, in whatever order a store keeps them', async () => {
  const { history, facts } = await trialOf([
    'requests: [[{ batch: [x], name: old }, { batch: [y], name: new }]]',
  ]);
  const events = history.events.map((event) =>
    event.type === 'settled'
      ? { ...event, snapshot: { ...event.snapshot, batches: event.snapshot.batches.toReversed() } }
      : event,
  );
  expect(outcomeOf({ ...history, events }, facts.catalog).batches).toMatchObject([
    { name: 'old' },
    { name: 'new' },
  ]);
});
