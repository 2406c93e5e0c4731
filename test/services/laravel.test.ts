import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { Inconclusive, UsageError } from '../../src/errors.ts';
import { cachedProject } from '../../src/services/composer.ts';
import { findLaravel } from '../../src/services/laravel.ts';
import { findPhp } from '../../src/services/php.ts';
import { isAtLeast } from '../../src/version.ts';
import { laravelOptions } from '../support/php.ts';
import { describeWith } from '../support/servers.ts';
import { scratchFolder } from './set-up.ts';

afterEach(() => {
  vi.unstubAllEnvs();
});

function appWithAutoloader(source: string): string {
  const app = scratchFolder();
  mkdirSync(join(app, 'vendor'));
  writeFileSync(join(app, 'vendor', 'autoload.php'), source);
  return app;
}

it('refuses a bad version, an app without vendor/, and a PHP that is not there', async () => {
  await expect(findLaravel({ laravel: 'newest' })).rejects.toThrow(UsageError);
  await expect(findLaravel({ app: scratchFolder() })).rejects.toThrow(UsageError);
  await expect(findLaravel({ php: join(scratchFolder(), 'php') })).rejects.toThrow(Inconclusive);
});

it('compares versions by their numbers', () => {
  expect(['8.2.30', '8.3.0', '8.10.1'].map((version) => isAtLeast(version, '8.3'))).toEqual([
    false,
    true,
    true,
  ]);
});

describeWith(['php12', 'php13', 'php13.26.1'], 'finding Laravel', () => {
  const { php } = laravelOptions('12');

  it.each(['12', '13', '13.26.1'] as const)('gives Laravel %s with Predis', async (version) => {
    const laravel = await findLaravel(laravelOptions(version));
    expect(`${laravel.version}.`.startsWith(`${version}.`)).toBe(true);
    expect(laravel.hasPredis).toBe(true);
  });

  it('takes the newest Laravel that the PHP can run', async () => {
    for (const each of [php, laravelOptions('13').php]) {
      const lines: string[] = [];
      const { version } = await findLaravel({ php: each, log: (line) => lines.push(line) });
      const isOld = !isAtLeast(findPhp(each).version, '8.3');
      expect(version).toMatch(isOld ? /^12\./ : /^13\./);
      expect(lines.join().includes('Using Laravel 12')).toBe(isOld);
    }
  });

  it("uses an app's own vendor/", async () => {
    const cached = await findLaravel(laravelOptions('12'));
    expect(await findLaravel({ php, app: dirname(dirname(cached.autoload)) })).toEqual(cached);
    await expect(findLaravel({ php, app: appWithAutoloader('<?php') })).rejects.toThrow(/has no Laravel/);
    await expect(findLaravel({ php, app: appWithAutoloader('<?php broken();') })).rejects.toThrow(
      /undefined function broken/,
    );
  });

  it('installs once for users that arrive together, and keeps nothing of a failed install', async () => {
    const cache = scratchFolder();
    vi.stubEnv('QUEUECHECK_CACHE_DIR', cache);
    const install = (version: string) =>
      cachedProject({ title: `Log ${version}`, require: { 'psr/log': version } }, findPhp(php), () => {});

    await expect(install('0.0.99')).rejects.toThrow(/Composer could not install.*psr\/log/s);
    const [first, second] = await Promise.all([install('3.0.2'), install('3.0.2')]);
    expect(second).toBe(first);
    expect(readdirSync(cache).map((name) => join(cache, name))).toEqual([first]);
  });

  it('says how to get Composer', async () => {
    vi.stubEnv('QUEUECHECK_CACHE_DIR', scratchFolder());
    vi.stubEnv('PATH', scratchFolder());
    await expect(findLaravel({ php, laravel: '12' })).rejects.toThrow(/apt-get install composer/);
  });
});
