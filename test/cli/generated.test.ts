// Files that are made from the code. `npm run generate` brings them up to date.

import { readdirSync } from 'node:fs';
import { Command } from 'commander';
import { expect, it } from 'vitest';
import { scenarioJsonSchema } from '../../src/scenario/schema.ts';

const HINT = 'run `npm run generate`';

it('the JSON Schema is that of the format', async () => {
  await expect(`${JSON.stringify(scenarioJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../../scenario.schema.json',
    HINT,
  );
});

it('commands.md is the help of the commands', async () => {
  const program = new Command('queuecheck').configureOutput({
    getOutHelpWidth: () => 110,
    getOutHasColors: () => false,
  });
  const folder = new URL('../../src/cli/commands/', import.meta.url);
  for (const file of readdirSync(folder).sort()) (await import(new URL(file, folder).href)).default(program);
  const sections = program.commands.map(
    (command) => `## ${command.name()}\n\n\`\`\`\n${command.helpInformation()}\`\`\`\n`,
  );
  const opening =
    '# Commands\n\nThe `--help` of each command, written by `npm run generate`. See also [exit codes and JSON](api.md#exit-codes-and-json) and [settings](ci.md#settings).\n';
  await expect([opening, ...sections].join('\n')).toMatchFileSnapshot('../../docs/commands.md', HINT);
});
