import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { findPostgres } from '../../src/services/local-postgres.ts';
import { findRedis } from '../../src/services/local-redis.ts';
import { runProgram } from '../../src/services/programs.ts';
import { CLI } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { CHECKOUT } from '../support/tools.ts';
import { HOLDER, scratchFolder } from './set-up.ts';

async function withPodman(...command: string[]) {
  const folder = scratchFolder();
  const args = [folder, findRedis()!, (await findPostgres())!, ...command];
  const result = await runProgram(join(CHECKOUT, 'test/support/with-podman.sh'), args, { cwd: CHECKOUT });
  return { ...result, containersLeft: () => readFileSync(join(folder, 'containers-left'), 'utf8') };
}

describeWith(['podman', 'redis', 'postgres'], 'a machine with no server installed', () => {
  it('starts both servers in containers, runs a check on them, and removes them', async () => {
    const check = ['check', '--target', 'redis', '--seed', '1', '--runs', '32', '--out', scratchFolder()];
    const { ok, output, containersLeft } = await withPodman(process.execPath, CLI, ...check);
    expect(ok, output).toBe(true);
    expect(output).toContain('Starting Redis in a container');
    expect(output).toContain('Starting Postgres in a container');
    expect(output).toMatch(/Explored 32 runs.*Passed/s);
    expect(containersLeft()).toBe('');
  });

  it('says what to install when there is no container engine either', async () => {
    const { ok, output } = await withPodman('/usr/bin/env', '-u', 'DOCKER_HOST', process.execPath, ...HOLDER);
    expect(ok).toBe(false);
    expect(output).toMatch(/apt-get install redis-server.*apt-get install postgresql/s);
  });
});
