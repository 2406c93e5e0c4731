import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { createJiti } from 'jiti';
import { expect, it } from 'vitest';
import * as queuecheck from '../../src/index.ts';
import { check } from '../../src/search/check.ts';
import { withBench } from '../../src/targets.ts';
import { describeWith, testNamespace } from '../support/servers.ts';

describeWith(['redis'], 'the examples of whole systems', () => {
  it.each([
    ['stall-limit', 'bullmq', { deliveries: 5, failed: false }],
    ['stall-limit', 'bullmq-5.80.7', { deliveries: 2, failed: true }],
    ['failed-child', 'bullmq', { handedOut: 'parent', parent: 'active' }],
    ['failed-child', 'bullmq-5.80.7', { handedOut: null, parent: 'failed' }],
    ['parent-runs-twice', 'bullmq', { parentRuns: 2 }],
  ])('the plain script %s on %s sees %j', async (script, bullmq, seen) => {
    const { namespace, close } = await testNamespace(['redis']);
    try {
      const given = [`examples/bullmq/${script}.ts`, namespace.redis?.url ?? '', bullmq];
      const { stdout } = await promisify(execFile)('node_modules/.bin/jiti', given);
      expect(JSON.parse(stdout)).toEqual(seen);
    } finally {
      await close();
    }
  });

  it('the target in the manual loses a job, and only in a crash', async () => {
    const [, source = ''] = /```ts\n(.*?)```/s.exec(await readFile('docs/targets.md', 'utf8')) ?? [];
    const jiti = createJiti(import.meta.url, { virtualModules: { queuecheck }, fsCache: false });
    const loaded = await jiti.evalModule(source, { filename: resolve('list.ts'), async: true });
    const target = (loaded as { default: queuecheck.Target }).default;
    await withBench(target, {}, async (bench) => {
      const { findings } = await check(target, bench, { seed: 1, runs: 200 });
      expect(findings).toMatchObject([{ property: 'job-not-lost', known: false, cause: ['crash'] }]);
      expect(await check(target, bench, { seed: 1, runs: 100, faults: 0 })).toMatchObject({
        verdict: 'pass',
      });
    });
  });
});
