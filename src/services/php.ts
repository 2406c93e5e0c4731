import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { Inconclusive } from '../errors.ts';
import { findProgram } from './programs.ts';

export interface Php {
  /** An absolute path. */
  binary: string;
  version: string;
  /** In lower case. */
  extensions: string[];
}

/** What Laravel's queue and our runner use, each with the Debian package that holds it. */
const NEEDED_EXTENSIONS = {
  ctype: 'php-common',
  filter: 'php-cli',
  mbstring: 'php-mbstring',
  openssl: 'php-cli',
  pcntl: 'php-cli',
  pdo_pgsql: 'php-pgsql',
  posix: 'php-common',
  tokenizer: 'php-common',
};

/** Start-up warnings share standard output with the answer, so the answer is marked. */
const PROBE = `echo "\\nqueuecheck ", PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION, ".", PHP_RELEASE_VERSION,
  " ", strtolower(implode(",", get_loaded_extensions())), "\\n";`;

export const CHOOSE_PHP = 'name another PHP with --php or QUEUECHECK_PHP';

/** The chosen PHP, once it is known to run and to have the extensions that the Laravel targets need. */
export function findPhp(name = process.env.QUEUECHECK_PHP || 'php'): Php {
  const found = findProgram(name);
  if (!found) {
    throw new Inconclusive(
      `PHP was not found as "${name}". Install it with \`apt-get install php-cli php-mbstring php-pgsql\` ` +
        `or \`brew install php\`, or ${CHOOSE_PHP}.`,
    );
  }
  const binary = resolve(found);
  const { stdout, stderr, error } = spawnSync(binary, ['-r', PROBE], { encoding: 'utf8', timeout: 30_000 });
  const said = error?.message ?? `${stdout}${stderr}`.trim();
  const [answer, version, list] = /^queuecheck ([\d.]+) (.*)$/m.exec(said) ?? [];
  if (!answer || !version || !list) {
    throw new Inconclusive(`${binary} did not run as PHP. Repair it, or ${CHOOSE_PHP}.\n${said}`.trim());
  }

  const extensions = list.split(',');
  const missing = Object.entries(NEEDED_EXTENSIONS).filter(([extension]) => !extensions.includes(extension));
  if (missing.length > 0) {
    const names = missing.map(([extension]) => extension).join(', ');
    const packages = [...new Set(missing.map(([, debianPackage]) => debianPackage))].join(' ');
    const warnings = said.replace(answer, '').trim();
    throw new Inconclusive(
      `PHP ${version} (${binary}) lacks these extensions: ${names}. ` +
        `Install them, on Debian with \`apt-get install ${packages}\`, or ${CHOOSE_PHP}.\n${warnings}`.trimEnd(),
    );
  }
  return { binary, version, extensions };
}
