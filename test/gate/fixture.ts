import pg from 'pg';
import { afterEach, beforeEach } from 'vitest';
import type { Command, Passage, Server } from '../../src/gate/command.ts';
import { type Door, type Gate, openGate } from '../../src/gate/gate.ts';
import type { Namespace } from '../../src/services/types.ts';
import { testNamespace } from '../support/servers.ts';

/** A door, with the test as its scheduler. */
export class Actor {
  readonly door: Door;
  readonly held: Command[] = [];
  readonly errors: Error[] = [];
  #wake = () => {};

  constructor(gate: Gate) {
    this.door = gate.door(
      (command) => {
        this.held.push(command);
        this.#wake();
      },
      (error) => this.errors.push(error),
    );
  }

  async next(): Promise<Command> {
    for (;;) {
      const command = this.held.shift();
      if (command) return command;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  /** Lets the one command behind `result` through. */
  async step<Result>(result: Promise<Result>): Promise<{ passage: Passage; text: string; result: Result }> {
    const command = await this.next();
    const passage = await command.pass();
    command.deliver();
    return { passage, text: command.text(), result: await result };
  }

  /** Refuses the one command behind `result`, and gives the error that the client sees. */
  async refuse(result: Promise<unknown>): Promise<unknown> {
    const command = await this.next();
    await command.refuse();
    command.deliver();
    return failureOf(result);
  }
}

export function failureOf(result: Promise<unknown>): Promise<unknown> {
  return result.then(
    () => 'no failure',
    (error: unknown) => error,
  );
}

export async function postgresClient(door: Door): Promise<pg.Client> {
  const client = new pg.Client(door.postgresConfig()).on('error', () => {});
  await client.connect();
  return client;
}

/** Gives each test of a suite a gate on a fresh namespace. */
export function useGate(needs: Server[], start: (gate: Gate, namespace: Namespace) => unknown): void {
  let close: () => Promise<void>;
  beforeEach(async () => {
    const opened = await testNamespace(needs);
    const gate = await openGate(opened.namespace);
    close = () => gate.close().then(() => opened.close());
    await start(gate, opened.namespace);
  });
  afterEach(() => close());
}
