// A driver's operation sends its own BEGIN, so things can happen between the two that cannot in Laravel.

import { expect, test } from 'vitest';
import type { Scenario } from '../../src/scenario/types.ts';
import { loadTarget, withBench } from '../../src/targets.ts';
import { describeWith } from '../support/servers.ts';

async function expectToConform(target: string, scenario: Scenario): Promise<void> {
  const { mismatch, history } = await withBench(await loadTarget({ target }), {}, (bench) =>
    bench.attempt(scenario),
  );
  expect({ mismatch, unmet: history.unmet }).toEqual({ mismatch: undefined, unmet: [] });
}

describeWith(['redis', 'postgres'], "after an operation's BEGIN", () => {
  test('its reply is lost, while another actor holds the row that the operation would wait for', () =>
    expectToConform('redis', {
      requests: [[{ batch: ['a'] }]],
      schedule: [{ run: 'r1', until: 'push a' }, { run: 'w1', steps: 3 }, { drop: 'w1' }],
    }));

  test('the clock moves, and another worker takes the job that is being released', () =>
    expectToConform('postgres', {
      settings: { workers: 2 },
      jobs: { a: { tries: 2, backoff: 1, outcomes: ['throw'] } },
      requests: [[{ dispatch: 'a' }]],
      schedule: [{ run: 'r1' }, { run: 'w1', steps: 5 }, { advance: 90 }, { run: 'w2' }],
    }));
});
