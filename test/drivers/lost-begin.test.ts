import { expect, test } from 'vitest';
import { loadTarget, withBench } from '../../src/targets.ts';
import { describeWith } from '../support/servers.ts';

describeWith(['redis', 'postgres'], 'a lost reply to BEGIN', () => {
  test('conforms while another actor holds the row that the operation would wait for', async () => {
    const { mismatch, history } = await withBench(await loadTarget({ target: 'redis' }), {}, (bench) =>
      bench.attempt({
        requests: [[{ batch: ['a'] }]],
        schedule: [{ run: 'r1', until: 'push a' }, { run: 'w1', steps: 3 }, { drop: 'w1' }],
      }),
    );
    expect({ mismatch, unmet: history.unmet }).toEqual({ mismatch: undefined, unmet: [] });
  });
});
