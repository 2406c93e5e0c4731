// The tutorial in docs/applications.md, run as its reader would run it.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import type { Found } from '../../src/api/found.ts';
import { explore } from '../../src/explore/explore.ts';
import { readScenario } from '../../src/scenario/read.ts';
import { laravelOptions } from '../support/php.ts';
import { describeWith } from '../support/servers.ts';

const out = mkdtempSync(join(tmpdir(), 'queuecheck-explore-'));
afterAll(() => rmSync(out, { recursive: true }));

function queuecheck(...args: string[]) {
  const env = { ...process.env, NO_COLOR: '1', GITHUB_STEP_SUMMARY: '' };
  return spawnSync(process.execPath, ['dist/src/cli/main.js', ...args], { encoding: 'utf8', env });
}

const fileOf = (name: string) => `examples/checkout/${name}.yaml`;
const explorations = new Map<string, { status: number | null; complete: boolean; findings: Found[] }>();

function explored(name: string) {
  let result = explorations.get(name);
  if (!result) {
    const { status, stdout } = queuecheck('explore', fileOf(name), '--json', '--out', out);
    result = { status, ...(JSON.parse(stdout) as { complete: boolean; findings: Found[] }) };
    explorations.set(name, result);
  }
  return result;
}

const FAILING = [
  ['plain', 'card was called twice'],
  ['check-then-charge', 'card was called twice'],
  ['claim-first', 'card was never called'],
] as const;

const TUTORIAL = readFileSync('docs/applications.md', 'utf8');

describe('the checkout', () => {
  it.each(FAILING)('%s: %s', (name, message) => {
    const { status, complete, findings } = explored(name);
    expect({ status, complete }).toEqual({ status: 1, complete: true });
    const broken = findings.filter(({ known }) => !known);
    expect(broken).toMatchObject([{ property: 'card exactly once', message }]);
    const steps = broken[0]?.story.split('\n').filter((line) => /^ +\d+ {2}/.test(line)) ?? [];
    expect(TUTORIAL).toContain(steps.slice(0, 3).join('\n'));
  });

  it('holds with an idempotency key', () => {
    const { status, complete, findings } = explored('idempotency-key');
    expect({ status, complete }).toEqual({ status: 0, complete: true });
    expect(findings.filter(({ known }) => !known)).toEqual([]);
    expect(findings.map(({ property }) => property)).toContain('commit-delivers');
  });

  it('also delivers when the job commits with the order', async () => {
    const { scenario } = await readScenario(fileOf('one-transaction'));
    const { verdict, held } = await explore(scenario, { family: 'database', workers: 1 });
    expect({ verdict, held }).toEqual({ verdict: 'pass', held: ['card at most once', 'commit-delivers'] });

    const { findings } = await explore(scenario, {
      family: 'database',
      workers: 1,
      require: ['card at least once'],
    });
    expect(findings[0]?.trial.scenario.schedule).toEqual([{ refuse: 'w1', at: 'reserve charge' }]);
  });

  it('is in the tutorial as it is in its file', () => {
    expect(TUTORIAL).toContain(readFileSync(fileOf('plain'), 'utf8'));
  });

  it('saves counterexamples that replay as they are', () => {
    const findings = FAILING.flatMap(([name]) => explored(name).findings);
    const { status, stdout } = queuecheck('replay', ...findings.map(({ file }) => file), '--json');
    expect(JSON.parse(stdout)).toMatchObject(
      findings.map(({ property }) => ({
        conforms: true,
        violations: expect.arrayContaining([property]) as unknown,
      })),
    );
    expect(status).toBe(0);
  });
});

describe('the command', () => {
  it('says what it covered and what it left out', () => {
    const { status, stdout } = queuecheck('explore', fileOf('plain'), '--faults', '0', '--out', out);
    expect(stdout).toMatch(/every schedule of 2 workers with no fault.*Left out:.*any fault.*Passed/s);
    expect(status).toBe(0);
  });

  it('exits with 3 when its budget runs out', () => {
    const { status, stdout } = queuecheck(
      'explore',
      fileOf('idempotency-key'),
      '--states',
      '20',
      '--json',
      '--out',
      out,
    );
    expect(JSON.parse(stdout)).toMatchObject({
      target: 'model-redis',
      verdict: 'inconclusive',
      complete: false,
    });
    expect(status).toBe(3);
  });

  it('exits with 2 for a bad file', () => {
    const file = join(out, 'bad.yaml');
    writeFileSync(file, 'requests: [[{ dispatch: a }]]\nrequire: [job-not-lots]\n');
    const { status, stderr } = queuecheck('explore', file, '--out', out);
    expect(stderr).toContain('job-not-lost');
    expect(status).toBe(2);
  });
});

describeWith(['redis', 'postgres', 'php12'], 'the checkout on real Laravel', () => {
  const { php, laravel } = laravelOptions('12');

  it('does what each counterexample says', () => {
    const files = FAILING.flatMap(([name]) =>
      explored(name).findings.flatMap(({ known, file }) => (known ? [] : file)),
    );
    const { status, stdout } = queuecheck(
      'replay',
      ...files,
      '--target',
      'laravel-redis',
      '--laravel',
      laravel,
      '--php',
      php,
      '--json',
    );
    expect(JSON.parse(stdout)).toMatchObject(
      files.map(() => ({
        conforms: true,
        violations: expect.arrayContaining(['card exactly once']) as unknown,
      })),
    );
    expect(status).toBe(0);
  });

  it('charges once with an idempotency key, in a schedule for every ending', async () => {
    const { scenario } = await readScenario(fileOf('idempotency-key'));
    const { verdict, complete, held, onTarget, endings } = await explore(scenario, {
      target: 'laravel-redis',
      php,
      laravel,
      workers: 1,
    });
    expect({ verdict, complete, held }).toEqual({
      verdict: 'pass',
      complete: true,
      held: ['card exactly once'],
    });
    expect(onTarget).toMatchObject({ schedules: endings, alike: endings });
  });
});
