// An actor in this process: the model's protocol, with a real driver in place of the model's store.

import { Inconclusive, messageOf } from '../errors.ts';
import type { Command } from '../gate/command.ts';
import type { Gate } from '../gate/gate.ts';
import { resume } from '../model/cursor.ts';
import type { Task } from '../model/observations.ts';
import type { FailureKind, Operation, Reply, Request, Via } from '../model/operations.ts';
import { actor } from '../model/protocol/actor.ts';
import type { Steps } from '../model/protocol/process.ts';
import type { Host } from '../run/target.ts';
import type { Settings } from '../scenario/types.ts';
import { SQLSTATE } from './application.ts';
import { heldStep } from './memory-step.ts';
import { type Shared, Storage } from './storage.ts';
import { CHANGES, Nonsense, type PartName, type Translator } from './translate.ts';

/** What belongs to one run. */
export interface RunState {
  settings: Settings;
  translator: Translator;
  now: number;
  ids: number;
  counters: Map<string, number>;
}

/** The errors that a correct driver can meet with no fault injected. */
const EXPECTED: Record<string, FailureKind | undefined> = {
  [SQLSTATE.serializationFailure]: 'concurrency',
  [SQLSTATE.deadlock]: 'concurrency',
  [SQLSTATE.abortedTransaction]: 'other',
};

/** In one operation, or for each job of a push. Nobody else moves meanwhile, so polling would never end. */
const MOST_COMMANDS = 1000;

/** Whether an operation that gave this result must have changed what is stored. */
function mustStore(operation: Operation, result: unknown, conforms: boolean): boolean {
  const { op } = operation;
  if (op === 'push') return operation.envelopes.length > 0;
  if (op === 'reserve' || op === 'acquire' || op === 'countJob') return Boolean(result);
  return conforms && (op === 'release' || op === 'delete');
}

export class DriverProcess {
  /** The parts that its latest command may have changed for others to see. */
  readonly touched = new Set<PartName>();
  readonly #storage: Storage;
  readonly #shared: Shared;
  readonly #inTransaction = new Set<Via>();
  #job?: { host: Host; run: RunState; protocol: Steps<never> };
  /** The fault that hit the present operation, and whether any has hit this process. */
  #fault?: FailureKind;
  #faulted = false;
  /** How many commands the present operation has sent, and may send. */
  #commands = 0;
  #allowed = Infinity;

  constructor(shared: Shared, gate: Gate) {
    this.#shared = shared;
    const announce = (command: Command) =>
      this.#job?.host({ type: 'command', command: this.#watched(command) });
    const door = gate.door(announce, (error) => this.#job?.host({ type: 'abort', error }));
    this.#storage = new Storage(shared, door, heldStep(announce));
  }

  get reusable(): boolean {
    return this.#storage.reusable;
  }

  /** As a new process, but for its connections. */
  renewed(): this {
    this.#storage.reopen();
    return this;
  }

  attach(host: Host, run: RunState): void {
    const protocol = actor({ settings: run.settings, behaviour: this.#shared.behaviour });
    protocol.next();
    this.#job = { host, run, protocol };
  }

  start(task: Task): void {
    this.#perform(task).catch((error: Error) => this.#job?.host({ type: 'abort', error }));
  }

  async kill(): Promise<void> {
    this.#job = undefined;
    await this.#storage.cut();
  }

  #watched(command: Command): Command {
    if (++this.#commands > this.#allowed) {
      const why = `One operation of the driver sent ${this.#allowed} commands without returning. Does it poll? The last: ${command.text()}`;
      this.#job?.host({ type: 'abort', error: new Inconclusive(why) });
    }
    const hit = (fault: FailureKind) => {
      this.#fault = fault;
      this.#faulted = true;
    };
    return {
      ...command,
      refuse: () => (hit('other'), command.refuse()),
      drop: () => (hit('lost'), command.drop()),
    };
  }

  async #perform(task: Task): Promise<void> {
    let reply: Reply | undefined = { value: task };
    while (this.#job && reply) {
      const { host, run, protocol } = this.#job;
      const request = resume(protocol, reply);
      if (request.ask === 'task') {
        this.touched.clear();
        return host({ type: 'done', threw: request.threw, exits: request.exits });
      }
      if (request.ask === 'store') reply = await this.#operate(request, run);
      else if (request.ask === 'mark') {
        reply = { value: await new Promise((answer) => host({ type: 'mark', mark: request.mark, answer })) };
        if (request.mark.mark === 'callback' && request.mark.kind === 'then')
          await this.#join(request.mark.batch);
      } else if (request.ask === 'now') reply = { value: run.now };
      // Ids sort in the order of their making, as a store that breaks ties by payload will see them.
      else if (request.ask === 'id') reply = { value: String(++run.ids).padStart(8, '0') };
      else if (request.ask === 'count') {
        run.counters.set(request.key, (run.counters.get(request.key) ?? 0) + 1);
        reply = { value: run.counters.get(request.key) };
      } else reply = { value: true };
    }
  }

  async #join(batch = ''): Promise<void> {
    const { ledgerOn } = this.#shared.behaviour;
    await this.#storage.parts.ledger.join?.(batch).catch(() => {
      if (this.#fault === 'lost' && ledgerOn !== 'redis') this.#storage.application(ledgerOn).forget();
    });
  }

  /** Returns nothing when the driver has shown a defect, which ends the run. */
  async #operate({ via, operation }: Request & { ask: 'store' }, run: RunState): Promise<Reply | undefined> {
    const { op } = operation;
    if (this.#inTransaction.size === 0) this.touched.clear();
    if (op === 'begin') this.#inTransaction.add(via);
    if (op === 'commit' || op === 'rollback') this.#inTransaction.delete(via);
    const part = CHANGES[op];
    if (part) this.touched.add(part);
    this.#fault = undefined;
    this.#commands = 0;
    this.#allowed = MOST_COMMANDS * (op === 'push' ? Math.max(1, operation.envelopes.length) : 1);

    try {
      const value = await run.translator.perform(this.#storage, via, operation, run.now);
      if (this.#commands > 0 || !mustStore(operation, value, this.#shared.conforms)) return { value };
      throw new Nonsense(
        `${op} returned without sending a command through the gate. It does nothing, does not await its work, ` +
          'or uses a connection or data that its context did not give it',
      );
    } catch (error) {
      const code = String((error as { code?: unknown } | undefined)?.code);
      const duplicate = op === 'logFailed' && code === SQLSTATE.uniqueViolation;
      const failure = this.#fault ?? EXPECTED[code] ?? (this.#faulted || duplicate ? 'other' : undefined);
      if (failure === 'lost' && via !== 'redis') this.#storage.application(via).forget();
      if (failure && !(error instanceof Nonsense)) return { failure };
      const message =
        error instanceof Nonsense ? error.message : `${op} threw with no fault injected: ${messageOf(error)}`;
      this.#job?.host({ type: 'defect', message });
      return undefined;
    }
  }
}
