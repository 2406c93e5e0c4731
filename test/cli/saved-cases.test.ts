import { expect, it } from 'vitest';
import { Project } from '../support/project.ts';

const STALE = `finding: conformance
requests: [[{ dispatch: a }]]
schedule:
  - run: r1
  - { run: w1, until: release a }
  - crash: w1
`;

const CRASH = `finding: job-not-lost
requests: [[{ dispatch: a }]]
schedule: [{ run: r1 }, { run: w1, until: run a }, { crash: w1 }]
`;

const SUITE = "import { describeQueue } from 'queuecheck/vitest';\ndescribeQueue();";

it('a finding runs first next time, whatever the seed, until its bug is fixed', async () => {
  const project = new Project();
  await project.queuecheck('init --store memory');
  const sound = project.read('queue-driver/locks.ts');
  project.edit('queue-driver/locks.ts', 'return false', 'return true');
  const [{ file }] = (await project.json('check --seed 1 --jobs 1', 1)).findings;

  expect(await project.json('check --seed 2 --runs 1', 1)).toMatchObject({
    runs: 0,
    findings: [{ property: 'conformance', known: false, file }],
    savedCases: [{ file, state: 'failed' }],
  });
  expect((await project.json('check --target memory --runs 1')).savedCases).toEqual([]);

  project.write('queue-driver/locks.ts', sound);
  expect((await project.json('check --runs 1')).savedCases).toContainEqual({ file, state: 'passed' });
});

it('a stale case never passes silently', async () => {
  const project = new Project({
    'queuecheck-out/old.yaml': STALE,
    'queuecheck.config.yaml': 'runs: 1\nseed: 1',
    'queue.test.ts': SUITE,
  }).linked();
  expect((await project.queuecheck('replay queuecheck-out/old.yaml', 1)).stdout).toContain(
    'old.yaml is stale',
  );
  const suite = await project.shell('vitest run');
  expect(suite.output).toMatch(/old\.yaml is stale/);
  expect(suite.output).toMatch(/1 passed \| 1 skipped/);
  expect((await project.queuecheck('check')).stdout).toMatch(/old\.yaml is stale.*but 1 stale saved case/s);
  const { savedCases } = await project.json('check --fail-on-stale', 1);
  expect(savedCases).toContainEqual(
    expect.objectContaining({ file: 'queuecheck-out/old.yaml', state: 'stale' }),
  );
});

it('a case that needs what the check leaves out does not run, and nor does other YAML', async () => {
  const project = new Project({ 'cases/crash.yaml': CRASH, 'cases/compose.yaml': 'services: {}' });
  const { stdout, stderr } = await project.queuecheck('check --out cases --runs 1 --faults 0 --json');
  expect(JSON.parse(stdout).savedCases).toEqual([]);
  expect(stderr).toContain('do not run: 1');
});

it('a saved case that cannot be read is an error', async () => {
  const project = new Project({ 'queuecheck-out/old.yaml': CRASH.replace('schedule', 'shedule') });
  expect((await project.queuecheck('check', 2)).stderr).toContain('old.yaml:3');
});

it('the suite fails the test of the guarantee that broke, with its story, and passes no other', async () => {
  const project = new Project({
    'queuecheck.config.yaml': 'seed: 1\njobs: 1\nrequire: [commit-before-run]',
    'queue.test.ts': SUITE,
  }).linked();
  const { output } = await project.shell('vitest run', 1);
  expect(output).toMatch(
    /FAIL.*keeps commit-before-run.*Replay: queuecheck replay queuecheck-out\/commit-before-run\.yaml.*seed 1/s,
  );
  expect(output).toMatch(/1 failed \| 1 skipped/);
});
