import { expect, it } from 'vitest';
import { Project } from '../support/project.ts';

it.each([
  [
    'waits',
    'setInterval(() => {}, 1000); await new Promise(() => {});',
    /driver\.ts did not finish loading within 1 s/,
  ],
  ['loops', 'for (;;);', /kept the processor for 1 s.*driver\.ts:\d+/],
])('a driver file that %s for ever at its top level is inconclusive', async (_, code, cause) => {
  const project = new Project({ 'driver.ts': `${code}\nexport default {};` });
  project.env.QUEUECHECK_STEP_SECONDS = '1';
  expect((await project.json('check --target driver.ts', 3)).reason).toMatch(cause);
});

const SUITE = `
  import { once } from 'node:events';
  import { connect, createServer } from 'node:net';
  import { describeQueue } from 'queuecheck/vitest';
  import { afterAll, it } from 'vitest';
  import { memoryLocks } from './node_modules/queuecheck/dist/drivers/memory/locks.js';

  const server = createServer((socket) => socket.end()).listen('own.sock');
  afterAll(() => void server.close());
  const dial = () => connect('own.sock').resume();
  const open = (context) => (dial(), memoryLocks.open(context));
  const options = { seed: 1, runs: 8 };

  describeQueue({ name: 'stray', locks: { ...memoryLocks, open } }, options);
  it('connects for reasons of its own', () => once(dial(), 'close'));
  describeQueue({ name: 'proper', locks: memoryLocks }, options);`;

it("the suite fails a driver that opens a socket, and does not blame one for another test's", async () => {
  const project = new Project({ 'a.test.js': SUITE }).linked();
  const { stdout } = await project.shell('vitest run --reporter verbose 2>&1', 1);
  expect(stdout).toMatch(/× .*stray > conforms.*\n.*connection around the gate/);
  expect(stdout).toContain('1 failed | 2 passed');
});
