import { expect, test } from 'vitest';
import { loadTarget, withBench } from '../../src/targets.ts';
import { laravelOptions } from '../support/php.ts';
import { describeWith } from '../support/servers.ts';

describeWith(['redis', 'postgres', 'php12'], "a lost reply to phpredis's pipeline", () => {
  test('comes to the same every time, however soon after the command it is lost', async () => {
    const target = await loadTarget({
      target: 'laravel-redis',
      redisClient: 'phpredis',
      ...laravelOptions('12'),
    });
    await withBench(target, {}, async (bench) => {
      for (let run = 0; run < 40; run++) {
        const { mismatch } = await bench.attempt({
          jobs: { a: { tries: 2, do: [{ batch: ['b'] }] } },
          requests: [[{ dispatch: 'a' }]],
          schedule: [{ run: 'r1' }, { run: 'w1', until: 'push b' }, { drop: 'w1' }],
        });
        expect(mismatch).toBeUndefined();
      }
    });
  });
});
