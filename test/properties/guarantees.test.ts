import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { GUARANTEE_NAMES, GUARANTEES, judgeGuarantees } from '../../properties/guarantees.ts';
import type { Event } from '../../src/run/history.ts';
import { CASES } from './guarantee-cases.ts';
import { EDGE_CASES, UNTESTED } from './edge-cases.ts';
import { broken, trialOf } from './trials.ts';

describe.each([CASES, EDGE_CASES].flatMap((cases) => Object.entries(cases)))(
  '%s',
  (name, { breaks, keeps }) => {
    it.each(Object.entries(breaks))('is broken by: %s', async (_, source) => {
      expect(broken(await trialOf(source))).toContain(name);
    });

    it.each(Object.entries(keeps))('is tested and kept by: %s', async (_, source) => {
      const trial = await trialOf(source);
      expect(broken(trial)).not.toContain(name);
      expect(trial.tested).toContain(name);
    });
  },
);

describe('the guarantees', () => {
  it('all have cases, and an entry in the manual', () => {
    const page = readFileSync(new URL('../../docs/guarantees.md', import.meta.url), 'utf8');
    expect(GUARANTEE_NAMES).toEqual(expect.arrayContaining(Object.keys(CASES)));
    expect(Object.keys(CASES)).toHaveLength(15);
    for (const { name, says } of GUARANTEES.filter(({ name }) => name in CASES))
      expect(page).toContain(`| \`${name}\` | ${says} |`);
  });

  it('are not counted as tested by a run that has nothing to do with them', async () => {
    const { tested } = await trialOf(['requests: [[{ dispatch: a }]]']);
    expect([...tested].filter((name) => name in CASES).sort()).toEqual(['commit-delivers', 'job-not-lost']);
  });

  it.each(UNTESTED)('do not count %s as tested by %s', async (name, _, source) => {
    expect([...(await trialOf(source)).tested]).not.toContain(name);
  });

  it.each([
    ['', '', undefined],
    ['settings: { afterCommit: true }', '', 'deferred'],
    ['jobs: { a: { afterCommit: true } }', '', 'deferred'],
    ['', ', afterCommit: true', 'deferred'],
  ])('tell a job that asked to wait from one that did not: %s%s', async (head, option, variant) => {
    const { violations } = await trialOf([
      head,
      `requests: [[{ transaction: [{ dispatch: a${option} }], outcomes: [failCommit, commit] }]]`,
    ]);
    expect(violations.map((each) => [each.property, each.variant])).toEqual([['rollback-discards', variant]]);
  });

  it.each([
    [2, 'card was called twice'],
    [3, 'card was called 3 times'],
  ])('say how often a call was made: %i', async (times, message) => {
    const source = ['require: [card at most once]', `requests: [[{ call: card, times: ${times} }]]`];
    expect((await trialOf(source)).violations).toMatchObject([{ message }]);
  });

  it('report the first violation of each variant', async () => {
    const { violations } = await trialOf([
      'jobs: { c: { afterCommit: true } }',
      'requests: [[{ transaction: [{ dispatch: a }, { dispatch: b }, { dispatch: c }], outcomes: [failCommit, commit] }]]',
    ]);
    expect(violations.map(({ message }) => message)).toEqual([
      'a ran although its transaction was undone',
      'c ran although its transaction was undone',
    ]);
  });

  it('see a job that is queued although it was dropped, which no Laravel does', async () => {
    const { history } = await trialOf(['jobs: { a: { unique: true } }', 'requests: [[{ dispatch: a }]]']);
    const events = history.events.flatMap((event): Event[] =>
      event.type === 'mark' && event.mark.mark === 'locking'
        ? [event, { ...event, mark: { ...event.mark, mark: 'dropped' } }]
        : [event],
    );
    expect(broken(judgeGuarantees({ ...history, events }))).toContain('unique-excludes');
  });

  it('do not judge the end of a run that was cut short', async () => {
    const { history } = await trialOf('crash-while-failing');
    const events = history.events.filter(({ type }) => type !== 'settled');
    expect(broken(judgeGuarantees({ ...history, events }))).toEqual([]);
  });

  it('see a link that follows a failure, which no Laravel does', async () => {
    const { history } = await trialOf(['requests: [[{ chain: [a, b] }]]']);
    const events = history.events.map(
      (event): Event =>
        event.type === 'mark' && event.mark.mark === 'end'
          ? { ...event, mark: { ...event.mark, outcome: 'throw' } }
          : event,
    );
    expect(broken(judgeGuarantees({ ...history, events }))).toContain('chain-in-order');
  });
});
