// "Fails" in docs/guarantees.md: a job need not have reached the failed jobs table. Labels are model-labelled.

import { describe, expect, it } from 'vitest';
import { judgeGuarantees } from '../../properties/guarantees.ts';
import { broken, CRASH, stopAt, trialOf } from './trials.ts';

const ONE = 'requests: [[{ dispatch: a }]]';
const MODEL_GONE = 'requests: [[{ write: row }, { dispatch: a }, { delete: row }]]';
const job = (keys: string) => `jobs: { a: { ${keys} } }`;
const UNRECORDED = stopAt('delete a', CRASH);

async function firstCopy(source: string[]) {
  return [...(await trialOf(source)).facts.copies.values()][0];
}

describe('a job that is deleted and never put on record', () => {
  it.each([
    ['calls fail()', [job('tries: 3, outcomes: [fail]'), ONE, UNRECORDED]],
    ['throws on its only try', [job('outcomes: [throw]'), ONE, UNRECORDED]],
    ['throws on its second and last try', [job('tries: 2, outcomes: [throw]'), ONE, UNRECORDED]],
    ['is taken once too often', [job('outcomes: [release]'), ONE, UNRECORDED]],
    ['reaches maxExceptions', [job('tries: 3, maxExceptions: 1, outcomes: [throw]'), ONE, UNRECORDED]],
    [
      'passes its deadline',
      [
        job('retryUntil: 5, backoff: 10, outcomes: [throw]'),
        ONE,
        stopAt('release a', '{ advance: 10 }', '{ run: w1, until: delete a }', CRASH),
      ],
    ],
    [
      'times out',
      [
        job('timeout: 5, do: [{ sleep: 10 }]'),
        ONE,
        stopAt('reserve a', '{ run: w1 }', '{ advance: 5 }', '{ run: w1, until: delete a }', CRASH),
      ],
    ],
    ['has lost its model', [job('model: row'), MODEL_GONE, UNRECORDED]],
  ])('has failed if it %s', async (_, source) => {
    expect(await firstCopy(source)).toMatchObject({ failed: true, everFailed: true, succeeded: false });
  });

  it.each([
    ['throws with tries to spare', [job('tries: 2, outcomes: [throw, ok]'), ONE]],
    ['throws with no limit on tries', [job('tries: 0, outcomes: [throw, ok]'), ONE]],
    ['throws before its deadline', [job('retryUntil: 60, outcomes: [throw, ok]'), ONE]],
    ['succeeds under maxExceptions', [job('maxExceptions: 1'), ONE]],
    ['is discarded for a missing model', [job('model: row, deleteWhenMissingModels: true'), MODEL_GONE]],
  ])('has not failed if it %s', async (_, source) => {
    expect(await firstCopy(source)).toMatchObject({ failed: false, everFailed: false, flushed: false });
  });
});

it('a job on the sync queue fails at its first exception, whatever its tries', async () => {
  const source = ['settings: { sync: true }', job('tries: 3, outcomes: [throw]'), ONE];
  expect(await firstCopy(source)).toMatchObject({ failed: true });
});

describe('a job that Laravel fails for an error in reserving it', () => {
  const refused =
    'schedule: [{ run: r1 }, { refuse: w1, at: reserve a }, { run: w1, until: EFFECT }, { crash: w1 }]';
  it.each([
    ['its record', '{ dispatch: a }', 'fail a', ''],
    ["its batch's count", '{ batch: [a] }', 'count a', ''],
    ["its chain's catch", '{ chain: [a] }', 'callback chain.catch', ''],
    ['its failed()', '{ dispatch: a }', 'callback a.failed', job('failed: []')],
  ])('is known to have failed by %s', async (_, statement, effect, jobs) => {
    const source = [jobs, `requests: [[${statement}]]`, refused.replace('EFFECT', effect)];
    const { facts } = await trialOf(source, 'database');
    expect([...facts.copies.values()]).toMatchObject([{ started: false, failed: true }]);
  });
});

it("an operator's retry takes back the failure, and is no push", async () => {
  const source = [job('outcomes: [throw, ok]'), ONE, 'schedule: [drain, { retry: all }]'];
  expect(await firstCopy(source)).toMatchObject({
    failed: false,
    everFailed: true,
    retried: true,
    flushed: false,
    pushes: 1,
  });
});

it('a dispatch that follows a retryBatch in its request is no retry', async () => {
  const { facts } = await trialOf(['requests: [[{ batch: [x] }, { retryBatch: batch }, { dispatch: a }]]']);
  expect([...facts.copies.values()].at(-1)).toMatchObject({ retried: false, pushes: 1 });
});

it("keeps the target's probe", async () => {
  const { history } = await trialOf([ONE]);
  const events = history.events.map((event) => (event.type === 'settled' ? { ...event, probe: 7 } : event));
  expect(judgeGuarantees({ ...history, events }).facts.probe).toBe(7);
});

// Before 13.39, meeting the lock aborts the transaction, and nothing is dropped.
it.each([
  ['commit', []],
  ['rollback', ['unique-drop-covered']],
])("a drop for the request's own database lock is put down to its twin: %s", async (outcome, expected) => {
  const source = [
    'settings: { afterCommit: true, databaseLocks: true }',
    'jobs: { a: { unique: true }, other: { unique: true } }',
    `requests: [[{ dispatch: other }, { transaction: [{ dispatch: a }, { dispatch: a }], outcomes: [${outcome}] }]]`,
  ];
  const trial = await trialOf(source, 'redis', '13.43.0');
  expect(trial.facts.dropped).toHaveLength(1);
  expect(broken(trial)).toEqual(expected);
});
