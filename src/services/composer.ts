import { existsSync } from 'node:fs';
import { mkdir, rename, stat, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { Inconclusive, messageOf } from '../errors.ts';
import { makeOwnedFolder, removeFolder, removeStaleFolders } from './folders.ts';
import type { Php } from './php.ts';
import { findProgram, type Log, runProgram } from './programs.ts';

const INSTALL_LIMIT_MS = 15 * 60_000;

export interface PackageSet {
  /** For people to read. It also names the folder. */
  title: string;
  /** As in composer.json. */
  require: Record<string, string>;
}

/** The cached Composer project that holds these packages for this PHP. The first use installs it. */
export async function cachedProject(packages: PackageSet, php: Php, log: Log): Promise<string> {
  const cache = resolve(process.env.QUEUECHECK_CACHE_DIR || envPaths('queuecheck', { suffix: '' }).cache);
  const project = join(cache, `${packages.title} php ${php.version}`.toLowerCase().replaceAll(' ', '-'));
  const isInstalled = () => existsSync(autoloaderOf(project));
  if (isInstalled()) return project;

  const composer = findProgram('composer') ?? findProgram('composer.phar');
  if (!composer) {
    throw new Inconclusive(
      `Composer is needed to install ${packages.title}, and was not found. ` +
        'Install it with `apt-get install composer` or `brew install composer`, or pass --app DIR.',
    );
  }
  log(`Installing ${packages.title} with Composer into ${project}. This happens once.`);
  // Each install has a folder of its own and appears by one rename, so none is ever seen half done.
  const staging = await makeStagingFolder(cache);
  try {
    await install(resolve(composer), packages, php, staging);
    await rename(staging, project).catch((error: unknown) => {
      if (!isInstalled()) throw new Inconclusive(`Remove ${project} and try again: ${messageOf(error)}`);
    });
  } finally {
    await removeFolder(staging);
  }
  return project;
}

export function autoloaderOf(project: string): string {
  return join(project, 'vendor', 'autoload.php');
}

async function makeStagingFolder(cache: string): Promise<string> {
  try {
    await mkdir(cache, { recursive: true });
    const isRecent = async (folder: string) => Date.now() - (await stat(folder)).mtimeMs < INSTALL_LIMIT_MS;
    await removeStaleFolders(cache, 'install', isRecent);
    return await makeOwnedFolder(cache, 'install');
  } catch (error) {
    throw new Inconclusive(`Cannot write to the cache (${messageOf(error)}). Set QUEUECHECK_CACHE_DIR.`);
  }
}

async function install(composer: string, packages: PackageSet, php: Php, folder: string): Promise<void> {
  const manifest = {
    require: packages.require,
    config: {
      // Composer may run on another PHP than the one that will load the packages.
      platform: { php: php.version },
      'optimize-autoloader': true,
      // Old releases are the subject of the test, and serve no traffic.
      audit: { 'block-insecure': false },
    },
  };
  await writeFile(join(folder, 'composer.json'), JSON.stringify(manifest, null, 2));
  const flags = ['--no-interaction', '--no-progress', '--no-ansi', '--no-plugins', '--no-scripts'];
  // findPhp has checked the extensions that matter, on the PHP that matters.
  const { ok, output } = await runProgram(composer, ['update', ...flags, '--ignore-platform-req=ext-*'], {
    cwd: folder,
    timeout: INSTALL_LIMIT_MS,
    env: {
      ...process.env,
      PATH: [process.env.PATH, dirname(php.binary)].join(delimiter),
      COMPOSER: 'composer.json',
      COMPOSER_VENDOR_DIR: 'vendor',
      COMPOSER_ALLOW_SUPERUSER: '1',
      // As variables, because older Composers refuse the flags.
      COMPOSER_NO_AUDIT: '1',
      COMPOSER_NO_SECURITY_BLOCKING: '1',
    },
  });
  if (!ok) {
    const lastLines = output.split('\n').slice(-30).join('\n');
    throw new Inconclusive(
      `Composer could not install ${packages.title} for PHP ${php.version}:\n${lastLines}`,
    );
  }
}
