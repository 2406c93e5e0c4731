// phpredis tests its socket between writing a command and reading the reply. If the connection has broken
// by then, the client stays unusable; if it breaks during the read, the next command reconnects. So a reply
// is lost only once the process is waiting for it, or the machine's load would decide what a run does.

import { readFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import type { Command } from '../gate/command.ts';

const MOST_WAITS = 2000;

/** Only Linux tells. Elsewhere, and for a process that is gone, there is nothing to wait for. */
async function isRunning(pid: number | undefined): Promise<boolean> {
  const status = await readFile(`/proc/${pid}/status`, 'utf8').catch(() => '');
  return /^State:\s+[RD]/m.test(status);
}

export function droppedWhileReading(command: Command, pid: () => number | undefined): Command {
  if (command.server !== 'redis') return command;
  return {
    ...command,
    async drop() {
      for (let waits = 0; waits < MOST_WAITS && (await isRunning(pid())); waits++) await setTimeout(1);
      await command.drop();
    },
  };
}
