import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findLaravel } from '../../src/services/laravel.ts';
import { type Bug, PLANTED_LARAVEL, Plot } from '../planted/bug.ts';
import { laravelOptions } from '../support/php.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';

const patch = (name: string, file: string, from: string, to: string): Bug => ({
  name,
  target: 'laravel-redis',
  needs: [],
  file,
  edits: [[from, to]],
});

const RETRY = 'if ($this->causedByConcurrencyError($e) && $currentAttempt < $maxAttempts) { $pdo';
const FIX = patch(
  'failed-commit-discards',
  'Database/Concerns/ManagesTransactions.php',
  RETRY,
  `$this->transactionsManager?->rollback($this->getName(), $this->transactions); ${RETRY}`,
);
const BREAK = patch(
  'savepoints-deliver',
  'Database/DatabaseTransactionsManager.php',
  'return $level === 0;',
  'return $level <= 1;',
);
const SAMPLE = join(CHECKOUT, 'examples/scenarios/commit-fails-then-retries.yaml');

const changesIn = ({ findings }) => findings.map(({ change, property }) => `${change} ${property}`);

async function withPatch(bug: Bug, use: (flags: string) => Promise<void>) {
  const plot = await Plot.open();
  onTestFinished(() => plot.close());
  const { autoload } = await findLaravel(laravelOptions(PLANTED_LARAVEL));
  const base = dirname(dirname(autoload));
  await plot.with(bug, ({ app, php }) =>
    use(`--target laravel-redis --app ${app} --php ${php} --against ${base}`),
  );
}

describeWith(['redis', 'postgres', 'php12'], 'a patched Laravel against the release', () => {
  test('a patch for the failed COMMIT is shown to fix it and to break nothing', () =>
    withPatch(FIX, async (flags) => {
      const project = new Project({
        'program.yaml':
          'settings: { afterCommit: true }\nrequests: [[{ transaction: [{ dispatch: a }], outcomes: [failCommit, commit] }]]',
      });
      const checked = await project.json(`check --seed 1 --runs 60 --faults 0 ${flags}`);
      expect(changesIn(checked)).toContain('fixed rollback-discards');
      const { file } = checked.findings.find(({ property }) => property === 'rollback-discards');
      expect(project.read(file).match(/dispatch|chain|batch/g)).toHaveLength(1);
      expect(project.read(file)).toContain('failCommit');
      expect(changesIn(await project.json(`replay ${file} ${flags}`))).toContain('fixed rollback-discards');
      expect(changesIn(await project.json(`explore program.yaml --faults 0 ${flags}`))).toContain(
        'fixed rollback-discards',
      );
    }));

  test('a patch that breaks something else fails', () =>
    withPatch(BREAK, async (flags) => {
      const result = await new Project().json(`check --seed 1 --runs 60 --faults 0 ${flags}`, 1);
      expect(changesIn(result)).toContain('broken rollback-discards');
    }));

  test('a release against itself differs in nothing', async () => {
    const flags = `--target laravel-database --laravel 12 --php ${laravelOptions('12').php} --against 12`;
    expect(await new Project().json(`check --seed 1 --runs 30 ${flags}`)).toMatchObject({
      verdict: 'pass',
      findings: [],
    });
  });
});

describeWith(['redis', 'postgres', 'php13'], 'Laravel 13 against 12', () => {
  test('13 has fixed the failed COMMIT, and the story shows both sides', async () => {
    const flags = `--target laravel-redis --laravel 13 --php ${laravelOptions('13').php} --against 12`;
    const { stdout } = await new Project().queuecheck(`replay ${SAMPLE} ${flags}`);
    expect(stdout).toMatch(
      /fixed {2}rollback-discards[^]*Before:\n.*queues a, queues a[^]*After:\n.*commits, queues a\n/,
    );
  });
});

test.each([
  ['--against 12', /compares two Laravels/],
  ['--target laravel-redis --against nowhere', /version or a folder/],
])('%s is refused', async (flags, message) => {
  expect((await new Project().queuecheck(`replay ${SAMPLE} ${flags}`, 2)).stderr).toMatch(message);
});
