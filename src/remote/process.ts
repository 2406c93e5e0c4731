// An actor in another process: its commands come through a door of the gate, its marks through a socket.

import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { Inconclusive } from '../errors.ts';
import type { Door, Gate } from '../gate/gate.ts';
import type { Host } from '../run/target.ts';
import { removeFolder } from '../services/folders.ts';
import { droppedWhileReading } from './drop.ts';
import type { Launcher } from './launcher.ts';
import { actorMessage, onLines, send } from './messages.ts';

export interface Surroundings {
  gate: Gate;
  launcher: Launcher;
  prefix?: string;
  /** The file that holds the virtual time. */
  clock: string;
  /** A folder that all actors share, and that is removed afterwards. */
  scratch: string;
}

export class RemoteProcess {
  /** Who hears from it. Nobody does while it is idle between runs. */
  host?: Host;
  readonly #door: Door;
  readonly #folder: string;
  #socket?: Socket;
  #pid?: number;

  private constructor(gate: Gate, folder: string) {
    this.#folder = folder;
    this.#door = gate.door(
      (command) => this.host?.({ type: 'command', command: droppedWhileReading(command, () => this.#pid) }),
      (error) => this.host?.({ type: 'abort', error }),
    );
  }

  static async start(
    { gate, launcher, prefix, clock, scratch }: Surroundings,
    folder: string,
  ): Promise<RemoteProcess> {
    const actor = new RemoteProcess(gate, folder);
    const { redis, postgres } = await actor.#door.listen(folder);
    const socket = join(folder, 'harness.sock');
    const listener = createServer();
    try {
      await once(listener.listen(socket), 'listening');
      const greeted = new Promise<void>((resolve) => {
        listener.once('connection', (connection) => actor.#listenTo(connection, launcher, resolve));
      });
      launcher.order({
        type: 'spawn',
        socket,
        clock,
        scratch,
        postgres,
        redis: redis && { socket: redis, prefix },
      });
      await launcher.within('start an actor', greeted);
    } finally {
      listener.close();
    }
    return actor;
  }

  get inTransaction(): boolean {
    return this.#door.inTransaction();
  }

  send(message: object): void {
    if (this.#socket) send(this.#socket, message);
  }

  async kill(): Promise<void> {
    this.host = undefined;
    try {
      if (this.#pid) process.kill(this.#pid, 'SIGKILL');
    } catch {
      // It died a moment ago, and the news has yet to arrive.
    }
    this.#socket?.destroy();
    await Promise.all([this.#door.cut(), removeFolder(this.#folder)]);
  }

  #listenTo(socket: Socket, launcher: Launcher, onHello: () => void): void {
    this.#socket = socket;
    socket.on('error', () => {});
    socket.on('close', () => {
      this.#pid = undefined;
      if (this.host)
        void launcher
          .failure('died in the middle of a run')
          .then((error) => this.host?.({ type: 'abort', error }));
    });
    onLines(
      socket,
      actorMessage,
      (message) => {
        if (message.type === 'hello') {
          this.#pid = message.pid;
          onHello();
        } else if (message.type === 'done') this.host?.({ ...message, error: message.error ?? undefined });
        else this.host?.({ ...message, answer: (script) => this.send({ type: 'go', script }) });
      },
      (line) =>
        this.host?.({
          type: 'abort',
          error: new Inconclusive(`An actor sent a line that is not in the protocol: ${line.slice(0, 200)}`),
        }),
    );
  }
}
