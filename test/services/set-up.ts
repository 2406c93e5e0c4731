import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { removeFolder } from '../../src/services/folders.ts';
import type { Namespace } from '../../src/services/types.ts';
import { CHECKOUT } from '../support/tools.ts';

export const HOLDER = ['--import', 'jiti/register', fileURLToPath(new URL('holder.ts', import.meta.url))];

export const NO_URLS = { QUEUECHECK_REDIS_URL: '', QUEUECHECK_POSTGRES_URL: '' };

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'queuecheck-test-'));
  onTestFinished(() => removeFolder(folder));
  return folder;
}

/** Another process that holds a namespace, as the leader of its own process group. */
export async function startHolder(env: NodeJS.ProcessEnv) {
  const child = spawn(process.execPath, HOLDER, {
    cwd: CHECKOUT,
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => {
    child.kill('SIGKILL');
  });
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    return { child, exited, ...(JSON.parse(line) as Required<Namespace>) };
  }
  throw new Error('The holder ended before it had a namespace.');
}
