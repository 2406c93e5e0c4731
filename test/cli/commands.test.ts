import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { GUARANTEE_NAMES } from '../../properties/guarantees.ts';
import { loadScenario, replay, type Scenario, shrink } from '../../src/index.ts';
import { Project } from '../support/project.ts';
import { CHECKOUT } from '../support/tools.ts';

it('check exits 1 for a required guarantee, and the file that it saves replays the finding', async () => {
  const project = new Project();
  const result = await project.json('check --seed 1 --jobs 1 --require commit-before-run', 1);
  expect(result).toMatchObject({
    target: 'memory',
    seed: 1,
    verdict: 'fail',
    findings: [{ property: 'commit-before-run', known: false }],
  });
  const [{ file }] = result.findings;
  expect(await project.json(`replay ${file}`)).toMatchObject([
    { file, conforms: true, violations: expect.arrayContaining(['commit-before-run']) },
  ]);
});

it('replay exits 1 for an expect that is not met', async () => {
  const project = new Project({ 'a.yaml': 'requests: [[{ dispatch: a }]]\nexpect: { runs: [a, a] }' });
  expect((await project.queuecheck('replay a.yaml', 1)).stdout).toContain(
    'Expected runs ["a","a"], and got ["a"]',
  );
});

it('a name that looks like code stays text in the terminal and in every report', async () => {
  const name = '</script><b>x\u001b[2J';
  const project = new Project({
    'a.json': JSON.stringify({ requests: [[{ dispatch: name }]], expect: { runs: [] } }),
  });
  project.env.GITHUB_STEP_SUMMARY = project.path('summary.md');
  const { output } = await project.queuecheck('replay a.json --html out/r.html --junit out/r.xml', 1);
  expect(output).toContain('</script><b>x\\u001b[2J');
  for (const text of [
    output,
    ...['out/r.html', 'out/r.xml', 'summary.md'].map((file) => project.read(file)),
  ]) {
    expect(text).toContain('a.json');
    expect(text).not.toContain('\u001b');
  }
  for (const file of ['out/r.html', 'out/r.xml']) expect(project.read(file)).not.toContain('<b>x');
});

it("a driver's own guarantee can be named in a file, and its remedy is told", async () => {
  const project = new Project({
    'a.yaml': 'requests: [[{ dispatch: a }, { chain: [b, c] }]]\nexpect: { violates: ../alone }',
    'driver.ts': `import { defineDriver, defineGuarantee } from 'queuecheck';
      import { memoryLocks } from ${JSON.stringify(join(CHECKOUT, 'drivers/memory/locks.ts'))};
      const alone = defineGuarantee({ name: '../alone', says: 'One job.', remedy: 'dispatch less.',
        atEnd: (facts, verify) => verify(facts.copies.size < 2, () => 'two jobs') });
      export default defineDriver({ name: 'mine', locks: memoryLocks, guarantees: [alone] });`,
  });
  await project.queuecheck('replay a.yaml', 2);
  await project.queuecheck('replay a.yaml --target driver.ts');
  const { story, file } = await project.json('shrink a.yaml --target driver.ts');
  expect(story).toContain('Remedy: dispatch less.');
  expect(file).toBe('queuecheck-out/-alone.yaml');
});

it('a file may export a whole target, which refuses a scenario that it does not support', async () => {
  const project = new Project({
    'a.yaml': 'requests: [[{ chain: [a, b] }]]',
    'target.ts': `import { defineTarget, Inconclusive } from 'queuecheck';
      export default defineTarget({ name: 'mine', needs: [], supports: [], claims: ['job-not-lost'],
        open: async () => { throw new Inconclusive('mine was opened'); } });`,
  });
  const { stderr } = await project.queuecheck('replay a.yaml --target target.ts', 2);
  expect(stderr).toContain('needs chain, which the target mine does not support');
  expect((await project.json('check --target target.ts', 3)).reason).toBe('mine was opened');
});

it('explain runs its counterexample', async () => {
  const { stdout } = await new Project().queuecheck('explain chain-link-once');
  expect(stdout).toMatch(/A link is stored.*queues b.*queues b.*Remedy: .*Replay: /s);
});

/** Its steps, and the names in its requests. Using one job twice makes an example harder to read, and no smaller. */
function sizeOf({ requests, schedule = [] }: Scenario): number {
  return schedule.length + (JSON.stringify(requests).match(/"\w"/g)?.length ?? 0);
}

it.each(GUARANTEE_NAMES)('the example of %s breaks it, and shrink removes no job or step', async (name) => {
  const file = join(CHECKOUT, `examples/guarantees/${name}.yaml`);
  expect(await replay(file)).toMatchObject({ passed: true, violations: expect.arrayContaining([name]) });
  const { scenario } = await shrink(file, { out: new Project().folder });
  expect(sizeOf(scenario)).toBeGreaterThanOrEqual(sizeOf(await loadScenario(file)));
});

it('reports lists every report, and replay takes each id', async () => {
  const project = new Project();
  const reports: { id: string; link: string; file: string }[] = await project.json('reports');
  expect(reports).toHaveLength(readdirSync(join(CHECKOUT, 'examples/reports')).length);
  for (const { id, link } of reports) expect(link).toContain(`/${id.replace(/.*-/, '')}`);
  const fileOf = (id: string) => reports.find((each) => each.id === id)?.file;
  const replayed: { file: string }[] = await project.json('replay 49263 horizon-1073 1073');
  expect(replayed.map(({ file }) => file)).toEqual(['49263', 'horizon-1073', 'horizon-1073'].map(fileOf));
});

it('--against is not refused where GitHub Actions asks for a job summary', async () => {
  const project = new Project();
  project.env.GITHUB_STEP_SUMMARY = project.path('summary.md');
  const line = 'check --target laravel-redis --against nowhere';
  expect((await project.queuecheck(line, 2)).stderr).toContain('nowhere is neither');
  expect((await project.queuecheck(`${line} --html a.html`, 2)).stderr).toContain('no HTML or JUnit');
});

it('--version prints the version', async () => {
  expect((await new Project().queuecheck('--version')).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});
