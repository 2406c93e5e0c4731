// Writes a working driver and its test. The parts are copies of the built-in ones, so they cannot go out of date.

import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CONFIG_FILES } from '../config/config.ts';
import { messageOf, UsageError } from '../errors.ts';
import { shellCommand } from '../report/command.ts';
import { shipped } from './shipped.ts';

export interface InitFlags {
  store: 'redis' | 'postgres' | 'memory';
}

function driverText(store: string, parts: string[]): string {
  const exported = (part: string) => `${store}${part.charAt(0).toUpperCase()}${part.slice(1)}`;
  return `import { defineDriver } from 'queuecheck';
${parts.map((part) => `import { ${exported(part)} } from './${part}.js';`).join('\n')}

// A part that is left out is supplied by queuecheck. See node_modules/queuecheck/docs/drivers.md.
export default defineDriver({
  name: 'my-driver',
${parts.map((part) => `  ${part}: ${exported(part)},`).join('\n')}
});
`;
}

function testText(file: string): string {
  return `import { describeQueue } from 'queuecheck/vitest';
import driver from './driver.js';

describeQueue(driver, { file: ${JSON.stringify(file)} });
`;
}

function configText(file: string): string {
  return `# Read by the queuecheck command and by describeQueue. See node_modules/queuecheck/docs/ci.md.
target: ${JSON.stringify(file)}

# Guarantees that the driver must keep, although Laravel does not: see \`npx queuecheck explain\`.
require: []

# Uncomment to check the same scenarios every time, or to change the budget.
# seed: 1
# runs: 2500
`;
}

export async function initCommand(folder: string, { store }: InitFlags): Promise<void> {
  const source = shipped(`drivers/${store}`);
  const copied = (await readdir(source)).filter((file) => file !== 'index.ts');
  const parts = ['queue', 'locks', 'ledger'].filter((part) => copied.includes(`${part}.ts`));
  const driver = join(folder, 'driver.ts');
  const files = new Map([
    [driver, driverText(store, parts)],
    [join(folder, 'driver.test.ts'), testText(driver)],
  ]);
  for (const file of copied) {
    const text = await readFile(join(source, file), 'utf8');
    files.set(join(folder, file), text.replace(/( from '\.\/[\w-]+)\.ts'/g, "$1.js'"));
  }
  if (!CONFIG_FILES.some(existsSync)) files.set('queuecheck.config.yaml', configText(driver));

  const taken = [...files.keys()].find(existsSync);
  if (taken)
    throw new UsageError(
      `${taken} exists, so nothing was written. Name another folder: queuecheck init FOLDER`,
    );
  for (const [file, text] of files) {
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text, { flag: 'wx' });
    } catch (error) {
      throw new UsageError(`${file} cannot be written: ${messageOf(error)}`);
    }
    console.log(`Wrote ${file}`);
  }
  console.log(`
Check it, then make it yours:
  ${shellCommand(['npx', 'queuecheck', 'check', '--target', driver])}
or, with vitest installed:
  ${shellCommand(['npx', 'vitest', 'run', folder])}`);
}
