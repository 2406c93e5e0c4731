import { describe, expect, it } from 'vitest';
import { Project } from '../support/project.ts';

const PLAIN = 'requests: [[{ dispatch: a }]]\n';

describe('a bad file is exit 2, with its line, the cause and the fix', () => {
  it.each([
    [
      'an unknown key',
      `${PLAIN}jobs:\n  a: { trys: 2 }`,
      /bad\.yaml:3\b.*unknown key "trys".*Did you mean "tries"/s,
    ],
    [
      'an unknown job',
      'requests: [[{ dispatch: mail }]]\nschedule:\n  - { run: r1, until: push mial }',
      /bad\.yaml:3\b.*unknown job "mial".*mail/s,
    ],
    [
      'an until that is never reached',
      `${PLAIN}schedule:\n  - run: r1\n  - { run: w1, until: release a }`,
      /bad\.yaml:4\b.*w1 never comes to "release a".*Check that/s,
    ],
    [
      'an unknown guarantee',
      `${PLAIN}expect:\n  violates: job-not-lots`,
      /bad\.yaml:3\b.*unknown guarantee.*"job-not-lost"/s,
    ],
    ['broken YAML', 'requests: [[\n\t- a', /bad\.yaml:\d/],
  ])('%s', async (_, text, message) => {
    const { stdout, stderr } = await new Project({ 'bad.yaml': text }).queuecheck(
      'replay bad.yaml --json',
      2,
    );
    expect(stderr).toMatch(message);
    expect(stdout).toBe('');
  });
});

describe('bad usage is exit 2', () => {
  it.each([
    ['check --runs many', /whole number/],
    ['check --require chain-link-onc', /Did you mean "chain-link-once"/],
    ['check --without crsh', /Did you mean "crash"/],
    ['check --shard 0/4', /count from 1/],
    ['check --shard 1/4', /same --seed/],
    ['check --target radis', /Did you mean "redis"/],
    ['check --target empty.ts', /must be a driver or a target/],
    ['check --target plain.yaml', /takes a driver in TypeScript or JavaScript/],
    ['replay --html typo.yaml plain.yaml', /would overwrite the scenario typo\.yaml/],
    ['check --html plain.yaml/report.html', /cannot be written/],
    ['check --config typo.yaml', /typo\.yaml:2\b.*unknown key "run".*"runs"/s],
    ['replay 1', /no such report/],
    ['shrink plain.yaml', /nothing to shrink/],
    ['explain job-lost', /There is no guarantee/],
    ['merge plain.yaml', /shard-I-of-N/],
    ['init .', /driver\.ts exists, so nothing was written/],
  ])('%s', async (line, message) => {
    const files = {
      'plain.yaml': PLAIN,
      'empty.ts': 'export default {};',
      'typo.yaml': 'seed: 1\nrun: 5',
      'driver.ts': '',
    };
    expect((await new Project(files).queuecheck(line, 2)).stderr).toMatch(message);
  });
});

it('a URL that the target does not use is pointed out', async () => {
  const project = new Project();
  const { stderr } = await project.queuecheck(
    `check --runs 0 --redis-url redis+unix://${project.path('none.sock')}`,
    3,
  );
  expect(stderr).toContain('the URL has no effect');
});

describe('inconclusive is exit 3', () => {
  it('when nothing was checked', async () => {
    expect(await new Project().json('check --runs 0', 3)).toMatchObject({
      verdict: 'inconclusive',
      runs: 0,
      findings: [],
    });
  });

  it('when a server does not answer, and the reports say so', async () => {
    const project = new Project({ 'plain.yaml': PLAIN });
    const flags = `--target redis --redis-url redis+unix://${project.path('none.sock')}`;
    expect((await project.json(`check ${flags} --junit check.xml`, 3)).reason).toContain(
      'Cannot connect to Redis',
    );
    await project.queuecheck(`replay plain.yaml ${flags} --junit replay.xml`, 3);
    expect(project.read('replay.xml')).toContain('errors="1"');
    expect(project.read('check.xml')).toContain('errors="1"');
  });
});
