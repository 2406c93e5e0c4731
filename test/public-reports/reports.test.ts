import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isFixedIn } from '../../properties/outcome.ts';
import { readScenario } from '../../src/scenario/read.ts';
import { findLaravel } from '../../src/services/laravel.ts';
import { laravelOptions } from '../support/php.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';

const filesIn = (folder: string) =>
  readdirSync(join(CHECKOUT, folder))
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => join(CHECKOUT, folder, name));

const REPORTS = filesIn('examples/reports');
const RACES = filesIn('examples/commit-race');

async function failuresOf(files: string[], flags: string) {
  const replays = await new Project().json(`replay ${files.join(' ')} ${flags}`);
  expect(replays).toHaveLength(files.length);
  return replays.filter((replay) => !replay.passed || !replay.conforms);
}

test('each report links to its thread, and one with a fix says what the fix changes', async () => {
  for (const file of REPORTS) {
    const { scenario } = await readScenario(file);
    expect(scenario.link).toMatch(new RegExp(`^https://github.com/.*/${/(\d+)-[^/]*$/.exec(file)?.[1]}$`));
    expect(scenario.expect?.onceFixed !== undefined).toBe(scenario.fixedIn !== undefined);
  }
});

describe('a fix', () => {
  test.each([
    [['12.10.0'], '12.9.9', false],
    [['12.10.0'], '12.10.0', true],
    [['12.10.0'], '13.0.0', true],
    [['13.21.0'], '12.72.0', false],
    [['10.32.0', '11.39.0'], '10.50.0', true],
    [['10.32.0', '11.39.0'], '11.1.0', false],
  ])('in %j is in %s: %s', (fixedIn, version, expected) => {
    expect(isFixedIn({ requests: [], fixedIn }, version)).toBe(expected);
  });
});

test.each(['model-redis', 'model-database'])('the reports and the races replay on %s', async (target) => {
  expect(await failuresOf([...REPORTS, ...RACES], `--target ${target}`)).toEqual([]);
});

for (const version of ['12', '13'] as const) {
  describeWith(['redis', 'postgres', `php${version}`], `on Laravel ${version}`, () => {
    test.each(['laravel-redis', 'laravel-database'])(
      'a present bug shows on %s, and a fixed one does not',
      async (target) => {
        const flags = `--target ${target} --laravel ${version} --php ${laravelOptions(version).php}`;
        expect(await failuresOf([...REPORTS, ...RACES], flags)).toEqual([]);
      },
    );
  });
}

describeWith(['redis', 'postgres', 'php12'], 'on a release before its fix', () => {
  test.each([
    ['10.31.0', ['45488', '48013', '48392', '49890']],
    ['12.19.3', ['56317', '58528']],
  ])('the bug shows on %s', async (version, numbers) => {
    const files = REPORTS.filter((file) => numbers.some((number) => file.includes(`/${number}-`)));
    for (const file of files) expect(isFixedIn((await readScenario(file)).scenario, version)).toBe(false);
    const flags = `--target laravel-redis --laravel ${version} --php ${laravelOptions('12').php}`;
    expect(await failuresOf(files, flags)).toEqual([]);
  });
});

describeWith(['php13'], "Laravel's testing aids", () => {
  test('miss the commit race, as the page says', async () => {
    const { php, autoload } = await findLaravel(laravelOptions('13'));
    const { stdout } = await new Project().run(
      php,
      join(CHECKOUT, 'examples/commit-race/fakes.php'),
      autoload,
    );
    expect(stdout.split('\n').map((line) => line.includes('NO order'))).toEqual([
      false,
      false,
      false,
      true,
      false,
    ]);
    expect(readFileSync(join(CHECKOUT, 'docs/commit-race.md'), 'utf8')).toContain(stdout);
  });
});
