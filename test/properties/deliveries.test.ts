import { expect, it } from 'vitest';
import { deliveryLimit } from '../../properties/deliveries.ts';
import { judgeGuarantees } from '../../properties/guarantees.ts';
import type { Event } from '../../src/run/history.ts';
import { trialOf } from './trials.ts';

/** A job that starts three times, on a queue that counts its attempts, or that calls each the first. */
async function judged(keys: string, stalls: number, counts: boolean, schedule = '') {
  const { history } = await trialOf([
    `jobs: { a: { ${keys}, outcomes: [throw, throw, ok] } }`,
    'requests: [[{ dispatch: a }]]',
    schedule,
  ]);
  const events = history.events.map(
    (event): Event =>
      !counts && event.type === 'mark' && event.mark.mark === 'take'
        ? { ...event, mark: { ...event.mark, attempts: 1 } }
        : event,
  );
  const { tested, violations } = judgeGuarantees({ ...history, events }, [deliveryLimit(stalls)]);
  return tested.size > 0 ? (violations[0]?.message ?? 'kept') : 'exempt';
}

it.each([
  ['tries: 3', 0, true, 'kept'],
  ['tries: 0', 0, true, 'kept'],
  ['tries: 3', 0, false, 'a started 2 times, and its limits allow 1'],
  ['tries: 3', 1, false, 'a started 3 times, and its limits allow 2'],
  ['tries: 3', 2, false, 'kept'],
  ['retryUntil: 60', 0, false, 'exempt'],
])('with %s, %i stalls and counting %s: %s', async (keys, stalls, counts, verdict) => {
  expect(await judged(keys, stalls, counts)).toBe(verdict);
});

it("exempts an operator's retry", async () => {
  expect(await judged('tries: 1', 0, true, 'schedule: [drain, { retry: all }]')).toBe('exempt');
});
