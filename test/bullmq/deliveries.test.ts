import { expect, it } from 'vitest';
import { deliveryLimit } from '../../properties/deliveries.ts';
import { judgeGuarantees } from '../../properties/guarantees.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import { loadTarget, withBench } from '../../src/targets.ts';

it('allows a slow worker to start its attempt after the next one is over', async () => {
  const scenario: Scenario = {
    settings: { workers: 2 },
    jobs: { a: { tries: 2 } },
    requests: [[{ dispatch: 'a' }]],
    schedule: [{ run: 'r1' }, { run: 'w1', until: 'reserve a' }, { advance: 90 }, { run: 'w2' }],
  };
  const target = await loadTarget({ target: 'memory' });
  const { history } = await withBench(target, {}, (bench) => bench.attempt(scenario));
  const { tested, violations } = judgeGuarantees(history, [deliveryLimit(0)]);
  expect([[...tested], violations]).toEqual([['delivery-limit'], []]);
});
