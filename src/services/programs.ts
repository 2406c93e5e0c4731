import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import which from 'which';
import { messageOf } from '../errors.ts';

export type Log = (line: string) => void;

export function findProgram(name: string): string | undefined {
  return which.sync(name, { nothrow: true }) ?? undefined;
}

/** Runs a program to its end. `output` is what it printed on both streams, or why it did not start. */
export async function runProgram(
  program: string,
  args: string[],
  options: SpawnOptions = {},
): Promise<{ ok: boolean; output: string }> {
  let output = '';
  try {
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => (output += text));
    }
    await once(child, 'close');
    return { ok: child.exitCode === 0, output: output.trim() };
  } catch (error) {
    return { ok: false, output: messageOf(error) };
  }
}
