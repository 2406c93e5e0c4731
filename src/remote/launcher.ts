// The long-lived program that starts a remote target's actors.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { z } from 'zod';
import { Inconclusive } from '../errors.ts';
import { URL_VARIABLES } from '../services/urls.ts';
import { launcherMessage, onLines, send } from './messages.ts';

const START_SECONDS = 30;
const OUTPUT_KEPT = 4000;
/** What a dying process printed arrives by another pipe than the news of its death. */
const LAST_WORDS_MS = 200;

/** Kills the whole process group when descriptor 3 closes, which the kernel does however we end. */
const WATCHDOG = `{ read -r _ <&3; kill -s KILL 0; } </dev/null >/dev/null 2>&1 &
exec "$@" 3<&-`;

/** Actors reach the servers through the gate, and have no use for their passwords. */
function environment(): NodeJS.ProcessEnv {
  return { ...process.env, [URL_VARIABLES.redis]: undefined, [URL_VARIABLES.postgres]: undefined };
}

export class Launcher {
  readonly ready: Promise<z.infer<typeof launcherMessage>>;
  readonly #name: string;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<unknown>;
  #output = '';

  constructor(name: string, command: string[]) {
    this.#name = name;
    // Its own process group: Ctrl-C is for the harness, which then ends its actors in good order.
    const child = spawn('/bin/sh', ['-c', WATCHDOG, 'queuecheck', ...command], {
      detached: true,
      env: environment(),
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    this.#child = child;
    const keep = (text: unknown) => (this.#output = (this.#output + String(text)).slice(0, OUTPUT_KEPT));
    child.stderr.on('data', keep);
    child.stdin.on('error', () => {});
    this.#ended = once(child, 'exit').catch(keep);
    this.ready = this.within(
      'start',
      new Promise((resolve) => onLines(child.stdout, launcherMessage, resolve, (line) => keep(`${line}\n`))),
    );
  }

  async failure(what: string): Promise<Inconclusive> {
    await setTimeout(LAST_WORDS_MS);
    const said = this.#output.trim();
    return new Inconclusive(`${this.#name} ${what}.${said ? ` It said:\n${said}` : ''}`);
  }

  /** Waits for something that only a live launcher can bring about. */
  async within<T>(task: string, result: Promise<T>): Promise<T> {
    const over = new AbortController();
    const { signal } = over;
    const fail = async (what: string): Promise<never> => Promise.reject(await this.failure(what));
    const hasEnded = this.#child.exitCode !== null || this.#child.signalCode !== null;
    try {
      return await Promise.race([
        result,
        (hasEnded ? Promise.resolve() : once(this.#child, 'exit', { signal })).then(() =>
          fail(`ended before it could ${task}`),
        ),
        setTimeout(START_SECONDS * 1000, undefined, { signal }).then(() =>
          fail(`did not ${task} within ${START_SECONDS} s`),
        ),
      ]);
    } finally {
      over.abort();
    }
  }

  order(message: object): void {
    // The start of an error says the most, so older output makes room for it.
    this.#output = '';
    send(this.#child.stdin, message);
  }

  /** Ends it with all that it started. */
  async close(): Promise<void> {
    try {
      if (this.#child.pid) process.kill(-this.#child.pid, 'SIGKILL');
    } catch {
      // The whole group has ended already.
    }
    await this.#ended;
  }
}
