// The Laravel options as a user meets them: through the command, with its exit code and its words.

import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { shellCommand } from '../../src/report/command.ts';
import { findLaravel, type Laravel } from '../../src/services/laravel.ts';
import { example } from '../run/benches.ts';
import { laravelOptions } from '../support/php.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';

const folder = mkdtempSync(join(tmpdir(), 'laravel-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name: string, text: string): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

function replay(...flags: string[]): Promise<{ code: unknown; output: string }> {
  const scenario = example('scenarios', 'crash-between-push-and-delete.yaml');
  const words = [
    join(CHECKOUT, 'dist/src/cli/main.js'),
    'replay',
    scenario,
    '--target',
    'laravel-database',
    ...flags,
  ];
  return new Promise((resolve) => {
    execFile(process.execPath, words, { cwd: folder }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}

async function expectInconclusive(flags: string[], words: RegExp): Promise<void> {
  const { code, output } = await replay(...flags);
  expect(output).toMatch(words);
  expect(output).not.toMatch(/^\s+at .*:\d+:\d+/m);
  expect(code).toBe(3);
}

describeWith(['redis', 'postgres', 'php12'], 'the Laravel options', () => {
  let laravel: Laravel;
  let onLaravel: string[];
  beforeAll(async () => {
    laravel = await findLaravel(laravelOptions('12'));
    onLaravel = ['--php', laravel.php, '--laravel', '12'];
  });

  it('--app loads the vendor folder, and neither .env nor config nor bootstrap', async () => {
    const trap = '<?php fwrite(STDERR, "The application was loaded."); exit(1);';
    write('bootstrap/app.php', trap);
    write('bootstrap/cache/config.php', trap);
    write('config/database.php', trap);
    write('.env', 'READ_FROM_DOT_ENV=yes\n');
    // At each push, the project's autoloader records what PHP knows of the variable.
    write(
      'vendor/autoload.php',
      `<?php require ${JSON.stringify(laravel.autoload)};
      Illuminate\\Queue\\Queue::createPayloadUsing(function (): array {
          file_put_contents(__DIR__.'/seen', env('READ_FROM_DOT_ENV', 'unset'));
          return [];
      });`,
    );
    expect(await replay('--app', folder, '--php', laravel.php)).toMatchObject({ code: 0 });
    expect(readFileSync(join(folder, 'vendor/seen'), 'utf8')).toBe('unset');
  });

  it('exits 3 when there is no PHP, and says what to install', () =>
    expectInconclusive(['--php', join(folder, 'no-php')], /PHP was not found.*apt-get install php-cli/));

  it('exits 3 when PHP lacks an extension, and names it', async ({ skip }) => {
    // With no ini file, PHP loads none of its shared extensions.
    const bare = write('bare-php', `#!/bin/sh\nexec ${shellCommand([laravel.php])} -n "$@"\n`);
    skip(execFileSync(bare, ['-m'], { encoding: 'utf8' }).includes('pdo_pgsql'), 'pdo_pgsql is built in');
    await expectInconclusive(['--php', bare], /lacks these extensions:.*pdo_pgsql.*php-pgsql/);
  });

  it("exits 3 on a fatal error at the start, with PHP's own message", () =>
    expectInconclusive(
      [...onLaravel, '--setup', write('fatal.php', '<?php no_such_function();')],
      /Call to undefined function no_such_function/,
    ));

  it('exits 3 on a fatal error in the middle of a run', () => {
    const setup = `<?php Illuminate\\Support\\Facades\\Queue::before(function () {
      ini_set('memory_limit', '64M');
      return str_repeat('x', 1 << 30);
    });`;
    return expectInconclusive(
      [...onLaravel, '--setup', write('late.php', setup)],
      /died in the middle of a run[^]*Allowed memory size/,
    );
  });

  it('--connector takes a class that the set-up file has loaded', async () => {
    const setup = write(
      'classes.php',
      `<?php require ${JSON.stringify(example('connector', 'ExampleConnector.php'))};`,
    );
    const flags = [...onLaravel, '--setup', setup, '--target', 'laravel-redis', '--connector'];
    expect(await replay(...flags, 'Example\\ExampleConnector')).toMatchObject({ code: 0 });
    await expectInconclusive(
      [...flags, 'Example\\Missing'],
      /Example\\Missing is not a class that implements/,
    );
  });

  it('--target-command runs any program that speaks the protocol', async () => {
    const options = JSON.stringify({ autoload: laravel.autoload, family: 'database', redisClient: 'none' });
    const command = shellCommand([laravel.php, join(CHECKOUT, 'drivers/laravel/php/launcher.php'), options]);
    const { code, output } = await replay('--target-command', command, '--json');
    expect(JSON.parse(output)).toMatchObject([
      { conforms: true, outcome: { runs: ['a1', 'a1', 'a2', 'a2', 'a3', 'a3'] } },
    ]);
    expect(code).toBe(0);
  });

  it('exits 3 when a --target-command does not speak it', () =>
    expectInconclusive(['--target-command', 'echo hello'], /ended before it could start[^]*hello/));
});
