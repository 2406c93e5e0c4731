import { type SpawnOptions, spawn } from 'node:child_process';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inconclusive } from '../errors.ts';
import type { Server } from '../gate/command.ts';
import { makeOwnedFolder, removeStaleFolders } from './folders.ts';

export interface RunningServer {
  url: string;
  stop: () => Promise<void>;
}

export const START_LIMIT_MS = 60_000;
/** A socket's path holds about 100 bytes, and our folder and socket names take 50. */
const LONGEST_TEMP_PATH = 50;

/**
 * Runs a server until it ends or standard input closes, and then removes its folder. The kernel
 * closes that pipe however we end, so even SIGKILL leaves nothing behind.
 */
const WATCHDOG = `
folder=$1 signal=$2; shift 2
exec 3<&0
"$@" </dev/null 3<&- & server=$!
{ read -r _ <&3; kill -s "$signal" "$server"; } >/dev/null 2>&1 & watcher=$!
exec >/dev/null 2>&1
wait "$server"
kill "$watcher"
cd / && rm -rf "$folder"
`;

export const isRoot = process.getuid?.() === 0;

/** A folder, private to its owner, for one server's data and its socket named `socketName`. */
export async function makeServerFolder(server: Server, socketName: string): Promise<string> {
  // Root's TMPDIR may be closed to the user that Postgres runs as.
  const parent = isRoot || Buffer.byteLength(tmpdir()) > LONGEST_TEMP_PATH ? '/tmp' : tmpdir();
  await removeStaleFolders(parent, server, (folder) => isListening(join(folder, socketName)));
  return makeOwnedFolder(parent, server);
}

export function isListening(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(true);
    }).on('error', () => resolve(false));
  });
}

export interface Launch {
  program: string;
  args: string[];
  folder: string;
  /** The signal that ends this server at once, with its children. */
  stopSignal: 'KILL' | 'QUIT';
  isReady(): Promise<boolean>;
  spawnOptions?: SpawnOptions;
}

/** Starts a server, waits until it answers, and returns the function that stops it. */
export async function launch(server: Launch): Promise<() => Promise<void>> {
  const { program, args, folder, stopSignal } = server;
  const child = spawn('/bin/sh', ['-c', WATCHDOG, 'queuecheck', folder, stopSignal, program, ...args], {
    ...server.spawnOptions,
    cwd: folder,
    // Its own process group keeps a terminal's Ctrl-C from it, so that we can still clean up through it.
    detached: true,
    stdio: 'pipe',
  });
  let lastOutput = '';
  const remember = (text: unknown) => {
    lastOutput = (lastOutput + String(text)).slice(-2000);
  };
  child.stdout.on('data', remember);
  child.stderr.on('data', remember);
  child.on('error', remember);
  let hasEnded = false;
  const ended = new Promise((resolve) => child.on('close', resolve)).then(() => {
    hasEnded = true;
  });
  const stop = () => {
    child.stdin.destroy();
    return ended;
  };

  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await server.isReady())) {
    if (hasEnded || Date.now() > deadline) {
      await stop();
      throw new Inconclusive(`${program} did not start:\n${lastOutput.trim()}`);
    }
    await sleep(10);
  }
  return stop;
}
