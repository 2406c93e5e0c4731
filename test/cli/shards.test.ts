import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';

const example = (name: string) => join(CHECKOUT, 'examples/ci', name);

it("four shards, run by the Kubernetes example's command and merged, give the campaign run whole", async () => {
  const project = new Project({
    'queuecheck.config.yaml': 'jobs: 1\nfaults: 1\nwithout: [batch, transaction]',
  }).linked();
  const { spec } = parse(readFileSync(example('kubernetes-job.yaml'), 'utf8'));
  for (let index = 0; index < spec.completions; index++) {
    Object.assign(project.env, {
      SEED: '3',
      RUNS: '128',
      RESULTS: 'shards',
      JOB_COMPLETION_INDEX: `${index}`,
    });
    await project.shell(spec.template.spec.containers[0].command.at(-1));
  }
  const merged = await project.json('merge shards --html merged.html');
  const texts = (result: any) => result.findings.map(({ file }: any) => project.read(file));
  const mergedTexts = texts(merged);
  rmSync(project.path('queuecheck-out'), { recursive: true });
  const whole = await project.json('check --seed 3 --runs 128');
  expect(whole.findings.length).toBeGreaterThan(5);
  expect(merged).toEqual(whole);
  expect(mergedTexts).toEqual(texts(whole));

  expect(await project.json('merge shards/0 shards/1 shards/3', 3)).toMatchObject({
    verdict: 'inconclusive',
    reason: 'Missing: shard 3 of 4.',
  });
  project.write(
    'other.json',
    (await project.queuecheck('check --seed 4 --runs 0 --shard 3/4 --json', 3)).stdout,
  );
  expect((await project.queuecheck('merge shards other.json', 2)).stderr).toContain(
    'seed is 3 in one and 4 in the other',
  );
});

it('shards that fail merge into the one finding of the whole campaign', async () => {
  const project = new Project();
  const check = 'check --seed 1 --jobs 1 --require commit-before-run';
  for (const index of [1, 2])
    await project.queuecheck(`${check} --shard ${index}/2 --out shards/${index}`, 1);
  const { findings } = await project.json('merge shards', 1);
  rmSync(project.path('queuecheck-out'), { recursive: true });
  expect(findings).toEqual((await project.json(check, 1)).findings);
});

describeWith(['actionlint'], 'the GitHub Actions example', () => {
  it('passes actionlint', async () => {
    expect(await new Project().run('actionlint', example('github-actions.yml'))).toMatchObject({
      code: 0,
      output: '',
    });
  });
});
