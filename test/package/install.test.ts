// The package as a user gets it: installed by npm, into an empty folder outside the checkout.

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { laravelOptions } from '../support/php.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT, NODE_24 } from '../support/tools.ts';

const INSTALL = 'npm install --save-dev --prefer-offline --no-audit --no-fund';
const TIMEOUT = 600_000;

/** The working tree as a fresh clone would have it. Packing the checkout itself would rebuild it under other tests. */
function source(): Project {
  const copy = new Project();
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  });
  for (const file of listed.split('\0').filter((each) => each && existsSync(join(CHECKOUT, each))))
    cpSync(join(CHECKOUT, file), copy.path(file));
  return copy;
}

async function commandWorks(project: Project): Promise<void> {
  const { php, laravel } = laravelOptions('12');
  for (const target of ['memory', 'redis', `laravel-redis --php '${php}' --laravel ${laravel}`]) {
    const { stdout } = await project.shell(
      `queuecheck check --target ${target} --seed 1 --runs 32 --faults 0 --without batch,transaction --jobs 2 --json`,
    );
    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'pass', runs: 32 });
  }
  expect((await project.shell('queuecheck explain chain-link-once')).stdout).toContain('Remedy');
  await project.shell('queuecheck replay 49263 --html report.html');
  expect(project.read('node_modules/queuecheck/scenario.schema.json')).toContain('requests');
}

async function suiteCatchesABug(project: Project, settings: string): Promise<void> {
  await project.shell('queuecheck init');
  project.write('queuecheck.config.yaml', project.read('queuecheck.config.yaml') + settings);
  expect((await project.shell('vitest run')).output).toMatch(/Tests +1 passed/);

  // A lock that is never refused.
  project.edit('queue-driver/locks.ts', "(await set) === 'OK'", '(await set) !== undefined');
  const { output } = await project.shell('vitest run', 1);
  const [, command = '', file = ''] = /Replay: (queuecheck replay (\S+).*)/.exec(output) ?? [];
  expect(output).toContain('The model allows');
  // It takes two attempts at one lock, and no fault or race.
  const { requests, schedule = [] } = parse(project.read(file));
  expect(JSON.stringify(requests).match(/"\w"/g)?.length, project.read(file)).toBeLessThanOrEqual(2);
  expect(schedule, project.read(file)).toEqual([]);
  await project.shell(command, 1);
}

describeWith(['redis', 'postgres', 'php12'], 'installed from npm pack', () => {
  it('runs, and the suite from init passes at its default budget until a bug is planted', {
    timeout: TIMEOUT,
  }, async () => {
    const copy = source();
    symlinkSync(join(CHECKOUT, 'node_modules'), copy.path('node_modules'));
    const tarball = (await copy.shell('npm pack --silent')).stdout.trim();
    const project = new Project({ 'package.json': '{}' });
    await project.shell(`${INSTALL} '${copy.path(tarball)}' vitest@4`);
    await commandWorks(project);
    await suiteCatchesABug(project, 'seed: 1\n');
  });
});

describeWith(['redis', 'postgres', 'php12', 'node24'], 'installed from git, on Node 24', () => {
  it('does the same with vitest 5 and fast-check 5, under a strict tsc', { timeout: TIMEOUT }, async () => {
    const copy = source();
    await copy.shell(
      'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm Copy',
    );
    const project = new Project({ 'package.json': '{ "type": "module" }' });
    project.env.PATH = NODE_24 + delimiter + project.env.PATH;
    expect((await project.shell('node --version')).stdout).toMatch(/^v24\./);
    await project.shell(
      `${INSTALL} 'git+file://${copy.folder}' vitest@5 fast-check@5 typescript @types/node@24`,
    );
    await commandWorks(project);

    const manual = project.read('node_modules/queuecheck/docs/api.md');
    project.write('scenarios.test.ts', /^\/\/ scenarios\.test\.ts\n.*?(?=^```)/ms.exec(manual)?.[0] ?? '');
    expect((await project.shell('vitest run && mv scenarios.test.ts scenarios.ts')).output).toMatch(
      /Tests +3 passed/,
    );
    await suiteCatchesABug(project, 'seed: 1\nruns: 300\n');
    await project.typeCheck({ skipLibCheck: false });
  });
});
