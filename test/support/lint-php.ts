// Checks the syntax of every tracked PHP file, then runs PHPStan on the Laravel driver.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { cachedProject } from '../../src/services/composer.ts';
import { findLaravel } from '../../src/services/laravel.ts';
import { findPhp } from '../../src/services/php.ts';
import { laravelOptions } from './php.ts';
import { CHECKOUT } from './tools.ts';

// The oldest Laravel that is supported, since the driver must run on all of them.
const laravel = await findLaravel({ ...laravelOptions('12'), log: console.log });

function runPhp(...args: string[]): void {
  if (spawnSync(laravel.php, args, { cwd: CHECKOUT, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}

const tracked = execFileSync('git', ['ls-files', '-z', '*.php'], { cwd: CHECKOUT, encoding: 'utf8' });
const files = tracked.split('\0').filter(Boolean);
for (const file of files) runPhp('-l', file);

const driverFiles = files.filter((file) => file.startsWith('drivers/laravel/'));
if (driverFiles.length > 0) {
  const packages = { title: 'PHPStan 2', require: { 'phpstan/phpstan': '^2.1' } };
  const project = await cachedProject(packages, findPhp(laravel.php), console.log);
  const options = ['--level=5', '--no-progress', '--memory-limit=1G', `--autoload-file=${laravel.autoload}`];
  runPhp(join(project, 'vendor', 'bin', 'phpstan'), 'analyse', ...options, ...driverFiles);
}
