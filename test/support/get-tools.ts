// Gets the servers and programs that this machine lacks into `.tools/`. What stays missing is named by
// the suites that need it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from '../../src/services/folders.ts';
import { findPostgres } from '../../src/services/local-postgres.ts';
import { findRedis } from '../../src/services/local-redis.ts';
import { findProgram, runProgram } from '../../src/services/programs.ts';
import { laravelOptions } from './php.ts';
import { NODE_24, TOOLS, useTools } from './tools.ts';

async function install(tool: string, condaPackage: string): Promise<void> {
  const folder = join(TOOLS, tool);
  console.error(`Installing ${condaPackage} from conda-forge into ${folder}.`);
  await removeFolder(folder);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const { ok, output } = await runProgram('micromamba', [
    'create',
    '-y',
    '-q',
    '-p',
    folder,
    ...channel,
    condaPackage,
  ]);
  if (ok) return;
  console.error(output);
  await removeFolder(folder);
}

useTools();
if (findProgram('micromamba')) {
  if (!findRedis()) await install('redis', 'redis-server');
  if (!(await findPostgres())) await install('postgres', 'postgresql');
  if (!existsSync(laravelOptions('13').php)) await install('php', 'php>=8.3');
  if (!findProgram('actionlint')) await install('actionlint', 'actionlint');
  if (!existsSync(NODE_24)) await install('node24', 'nodejs=24');
}
