// A run's tables are emptied, so nothing that a process remembers of them may reach the next run.

import { expect, it } from 'vitest';
import { memoryLocks } from '../../drivers/memory/locks.ts';
import { driverTarget } from '../../src/driver/target.ts';
import type { Driver } from '../../src/index.ts';
import { loadTarget, withBench } from '../../src/targets.ts';
import { Plot } from '../planted/bug.ts';
import { describeWith } from '../support/servers.ts';

it('a driver that remembers having made its store conforms in every run', async () => {
  const newFlag = () => ({ made: false });
  const driver: Driver = {
    name: 'lazy',
    locks: {
      store: 'memory',
      open(context) {
        const locks = memoryLocks.open(context);
        const step = context.memory(newFlag);
        let made: Promise<unknown> | undefined;
        return {
          ...locks,
          async acquire(...lock) {
            await (made ??= step('make', (flag) => (flag.made = true)));
            return (await step('look', (flag) => flag.made)) && locks.acquire(...lock);
          },
        };
      },
    },
  };
  await withBench(driverTarget(driver), {}, async (bench) => {
    for (let run = 0; run < 4; run++) {
      const trial = await bench.attempt({ jobs: { a: { unique: true } }, requests: [[{ dispatch: 'a' }]] });
      expect(trial.mismatch).toBeUndefined();
    }
  });
});

describeWith(['postgres', 'php12'], 'a Laravel that forgets to roll back', () => {
  it('does not spoil the runs that follow', async () => {
    const plot = await Plot.open();
    const bug = {
      name: 'no-rollback',
      target: 'laravel-database' as const,
      needs: [],
      file: 'Database/Concerns/ManagesTransactions.php',
      edits: [['$this->rollBack();', ''] as [string, string]],
    };
    const conforms = await plot
      .with(bug, async (options) =>
        withBench(await loadTarget(options), {}, async (bench) => {
          await bench.attempt({ requests: [[{ transaction: [], outcomes: ['rollback'] }]] });
          const next = await bench.attempt({ requests: [[{ dispatch: 'a' }]] });
          return next.mismatch === undefined;
        }),
      )
      .finally(() => plot.close());
    expect(conforms).toBe(true);
  });
});
