// The command while it runs, and the processes that it has started. These are read from Linux's /proc.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { CLI, type Project } from '../support/project.ts';

export const hasProc = process.platform === 'linux';

export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 60_000, interval: 50 });
}

/** A process may end at any moment, and its files go with it. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function procFile(pid: number, name: string): string {
  return orNothing(() => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? '';
}

export function isAlive(pid: number): boolean {
  return /^State:\s+[^ZX]/m.test(procFile(pid, 'status'));
}

export function descendantsOf(root: number): number[] {
  const parents = readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .map((pid) => ({ pid, parent: Number(/^PPid:\s+(\d+)/m.exec(procFile(pid, 'status'))?.[1]) }));
  const under = (ancestor: number): number[] =>
    parents.flatMap(({ pid, parent }) => (parent === ancestor ? [pid, ...under(pid)] : []));
  return under(root);
}

/** What these processes listen on: the paths of Unix sockets, and TCP addresses as the kernel writes them. */
export function listenersOf(pids: number[]): { unix: string[]; tcp: string[] } {
  const open = new Set(
    pids.flatMap((pid) =>
      (orNothing(() => readdirSync(`/proc/${pid}/fd`)) ?? []).map((fd) =>
        orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`)),
      ),
    ),
  );
  const rows = (table: string, inodeColumn: number) =>
    procFile(process.pid, `net/${table}`)
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter((row) => open.has(`socket:[${row[inodeColumn]}]`));
  const [LISTENING_UNIX, LISTENING_TCP] = ['00010000', '0A'];
  return {
    unix: rows('unix', 6).flatMap((row) => (row[3] === LISTENING_UNIX ? (row[7] ?? '') : [])),
    tcp: [...rows('tcp', 9), ...rows('tcp6', 9)].flatMap((row) =>
      row[3] === LISTENING_TCP ? (row[1] ?? '') : [],
    ),
  };
}

/** `line` is split at spaces. */
export function start(project: Project, line: string) {
  const child = spawn(process.execPath, [CLI, ...line.split(' ')], { cwd: project.folder, env: project.env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr]) => ({ code: child.exitCode, stdout, stderr }),
  );
  return { child, pid: child.pid as number, ended };
}
