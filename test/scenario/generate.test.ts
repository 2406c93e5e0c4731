import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jobOf, lockKeyOf, settingsOf } from '../../src/scenario/defaults.ts';
import { FEATURES, featuresOf } from '../../src/scenario/features.ts';
import { programs } from '../../src/scenario/generate.ts';
import { validateScenario } from '../../src/scenario/read.ts';
import type { Scenario, Statement, TransactionOutcome } from '../../src/scenario/types.ts';
import { jobNamesOf, jobsIn, membersOf, statementsOf } from '../../src/scenario/walk.ts';
import { generated, parse } from './cases.ts';

const all = generated(4000);
const shareOf = (holds: (scenario: Scenario) => boolean) => all.filter(holds).length / all.length;

test('the same seed gives the same programs', () => {
  expect(generated(200)).toEqual(all.slice(0, 200));
});

test('programs are valid and mostly small', () => {
  for (const scenario of all) validateScenario(scenario);
  expect(shareOf((scenario) => jobNamesOf(scenario).length <= 5)).toBeGreaterThan(0.75);
  expect(shareOf((scenario) => jobNamesOf(scenario).length >= 9)).toBeGreaterThan(0.01);
});

test('programs end: no job dispatches itself or retries for ever', () => {
  const neverEnds = (scenario: Scenario) =>
    jobNamesOf(scenario).some((name) => {
      const job = jobOf(scenario, name);
      const keepsFailing = job.do.length > 0 || ['throw', 'release'].includes(job.outcomes.at(-1) ?? '');
      return (
        (job.tries === 0 && keepsFailing) || jobNamesOf({ ...scenario, requests: [job.do] }).includes(name)
      );
    });
  expect(all.filter(neverEnds)).toEqual([]);
});

test.each(FEATURES)('%s is reached, and can be turned off', (feature) => {
  const has = (scenario: Scenario) => featuresOf(scenario).has(feature);
  expect(shareOf(has)).toBeGreaterThan(0.02);
  expect(generated(300, { without: [feature] }).filter(has)).toEqual([]);
});

test('a feature brings those that it implies', () => {
  const scenario = parse('requests: [[{ transaction: [{ batch: [[a, b]] }], outcomes: [deadlock] }]]');
  expect(featuresOf(scenario)).toEqual(
    new Set(['transaction', 'deadlock', 'rollback', 'batch', 'chain', 'chainInBatch']),
  );
});

test("fast-check's own shrinking gives a small program", () => {
  const hasNoBatch = fc.property(programs(), (scenario) => !featuresOf(scenario).has('batch'));
  const { counterexample } = fc.check(hasNoBatch, { seed: 1 });
  expect(counterexample?.map((scenario) => jobNamesOf(scenario).length)).toEqual([1]);
});

const statements = (scenario: Scenario) => statementsOf(scenario).map(({ statement }) => statement);
const some = (holds: (statement: Statement) => boolean) => (scenario: Scenario) =>
  statements(scenario).some(holds);
const bodyOf = (statement: Statement) => ('transaction' in statement ? statement.transaction : []);
const endsIn = (statement: Statement, ...outcomes: TransactionOutcome[]) =>
  'transaction' in statement && outcomes.includes(statement.outcomes?.[0] ?? 'commit');

function deferredJobs(scenario: Scenario, block: Statement[]) {
  return block.flatMap((statement) => {
    if (!('dispatch' in statement)) return [];
    const job = jobOf(scenario, statement.dispatch);
    return (statement.afterCommit ?? (job.afterCommit || settingsOf(scenario).afterCommit)) ? [job] : [];
  });
}

function shareALock(scenario: Scenario, groups: string[][]): boolean {
  const locks = groups.flatMap((names) => [
    ...new Set(
      names
        .map((name) => jobOf(scenario, name))
        .filter((job) => job.unique)
        .map(lockKeyOf),
    ),
  ]);
  return new Set(locks).size < locks.length;
}

test.each<[string, (scenario: Scenario) => boolean]>([
  [
    'a deferred dispatch beside a caught inner deadlock',
    (s) =>
      statements(s)
        .map(bodyOf)
        .some((body) => deferredJobs(s, body).length > 0 && body.some((inner) => endsIn(inner, 'deadlock'))),
  ],
  [
    'a deferred unique job in a committed savepoint of a rolled-back transaction',
    (s) =>
      statements(s)
        .filter((outer) => endsIn(outer, 'rollback', 'deadlock', 'failCommit'))
        .flatMap(bodyOf)
        .some((inner) => endsIn(inner, 'commit') && deferredJobs(s, bodyOf(inner)).some((job) => job.unique)),
  ],
  [
    'two chains with twin middle links',
    (s) =>
      shareALock(
        s,
        statements(s).map((c) =>
          'chain' in c ? c.chain.slice(1, -1).filter((link) => typeof link === 'string') : [],
        ),
      ),
  ],
  ['twins in two requests', (s) => shareALock(s, s.requests.map(jobsIn))],
  ['the same job twice', (s) => new Set(jobsIn(s.requests.flat())).size < jobsIn(s.requests.flat()).length],
  ['transactions three deep', (s) => statementsOf(s).some(({ transactions }) => transactions.length === 3)],
  ['a batch as the first step', some((c) => 'chain' in c && typeof c.chain[0] === 'object')],
  ['a batch as the last step', some((c) => 'chain' in c && typeof c.chain.at(-1) === 'object')],
  ['an add of a chain', some((a) => 'add' in a && a.add.some(Array.isArray))],
  ['an add in a transaction', some((t) => bodyOf(t).some((inner) => 'add' in inner))],
  [
    'a chain in a batch step',
    (s) => statementsOf(s).some((p) => p.isChainStep && membersOf(p.statement).some(Array.isArray)),
  ],
])('%s comes up at least once in 100 programs', (_, holds) => {
  expect(shareOf(holds)).toBeGreaterThan(0.01);
});
