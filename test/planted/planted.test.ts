import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { readScenario } from '../../src/scenario/read.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';
import { edited, Plot } from './bug.ts';
import { BUGS, bugNamed } from './bugs.ts';

let plot: Plot;
beforeAll(async () => {
  plot = await Plot.open();
});
afterAll(() => plot.close());

/** `check` fails with the bug, and the saved file fails with it and passes without it. */
async function catches(name: string): Promise<void> {
  const project = new Project();
  const bug = bugNamed(name);
  const { file, flags } = await plot.with(bug, async (options) => {
    const flags = Object.entries(options).flatMap(([flag, value]) => `--${flag} ${value}`);
    const { findings } = await project.json(`check ${flags.join(' ')} --seed 1 --runs 100 --jobs 1`, 1);
    expect(findings).toMatchObject([{ property: 'conformance', known: false }]);
    await project.queuecheck(`replay ${findings[0].file} ${flags.join(' ')}`, 1);
    return { file: findings[0].file as string, flags };
  });
  await project.queuecheck(`replay ${file} ${flags.join(' ')}`);
}

it('refuses to plant a bug whose text is gone', () => {
  expect(() => edited('', bugNamed('pop-in-two-commands'))).toThrow('cannot be planted');
});

it('can plant every driver bug', async () => {
  for (const bug of BUGS.filter(({ target }) => !target.startsWith('laravel-'))) {
    const source = await readFile(join(CHECKOUT, 'drivers', bug.file), 'utf8');
    expect(edited(source, bug)).not.toBe(source);
  }
});

describeWith(['redis', 'postgres'], 'a bug in a real driver', () => {
  it.each([
    'pop-in-two-commands',
    'reserve-without-row-lock',
    'count-without-for-update',
    'batch-is-never-finished',
    'lock-by-get-then-set',
    'release-forgets-attempts',
  ])('is caught: %s', catches);

  it.each([
    ['reservations-never-expire', '', [{ refuse: 'w1', at: 'delete a' }]],
    [
      'reservations-never-expire',
      '--without refuse',
      expect.not.arrayContaining([expect.objectContaining({ refuse: 'w1' })]),
    ],
    ['delete-by-payload', '', [{ run: 'r1', until: 'push a' }, { drop: 'r1' }]],
  ])('shrinks the stall that shows %s to one fault that is allowed %s', async (name, flags, schedule) => {
    const project = new Project();
    const { findings } = await plot.with(bugNamed(name), ({ target }) =>
      project.json(`check --target ${target} --seed 1 --jobs 1 ${flags}`.trim(), 1),
    );
    expect((await readScenario(project.path(findings[0].file))).scenario.schedule).toEqual(schedule);
  });
});

describeWith(['redis', 'postgres', 'php12'], "a bug in a copy of Laravel's source", () => {
  it.each([
    'chain-forgets-catch',
    'batch-row-not-locked',
    'savepoint-runs-callbacks',
    'rollback-keeps-unique-lock',
    'release-frees-unique-lock',
    'pop-without-lock',
    'callback-gets-stale-batch',
    'success-keeps-failed-id',
    'payload-drops-timeout',
  ])('is caught: %s', catches);
});
