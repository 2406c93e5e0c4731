// One process's connections, and the driver's parts opened on them.

import type { Redis } from 'ioredis';
import type { Door } from '../gate/gate.ts';
import type { Behaviour } from '../model/behaviour.ts';
import type { Via } from '../model/operations.ts';
import type { Context, Driver, Ledger, Locks, Part, Queue } from './api.ts';
import type { Application } from './application.ts';
import { emptyDatabase, MemoryConnection } from './memory-connection.ts';
import type { Step } from './memory-step.ts';
import { PostgresConnection } from './postgres-connection.ts';

/** A driver with nothing left out. Without a ledger, batches are in the in-memory database. */
export interface Parts {
  queue: Part<Queue>;
  locks: Part<Locks>;
  ledger?: Part<Ledger>;
  probe?: Driver['probe'];
}

/** What all processes of a session share. */
export interface Shared {
  parts: Parts;
  behaviour: Behaviour;
  /** Whether it is meant to behave like Laravel. */
  conforms: boolean;
  prefix: string;
  usesPostgres: boolean;
  /** The data of in-memory stores in this run, by the function that made it. */
  memory: Map<() => unknown, unknown>;
}

/** A driver's parts as one run has opened them. */
interface Opened {
  queues: Map<Via, Queue>;
  locks: Locks;
  ledger: Ledger;
  probe?: (now: number) => Promise<unknown>;
}

export class Storage {
  parts: Opened;
  /** False once a part has made connections of its own, which would pile up if it were opened again. */
  reusable = true;
  readonly #shared: Shared;
  readonly #door: Door;
  readonly #step: Step;
  readonly #postgres = new Map<Via, PostgresConnection>();
  readonly #inMemory = new Map<Via, MemoryConnection>();
  #redis?: Redis;

  constructor(shared: Shared, door: Door, step: Step) {
    this.#shared = shared;
    this.#door = door;
    this.#step = step;
    this.parts = this.#open();
  }

  /** For a new run, on the same connections. What a driver keeps in variables must not outlast its data. */
  reopen(): void {
    this.parts = this.#open();
  }

  #open(): Opened {
    const { parts, behaviour } = this.#shared;
    return {
      queues: new Map([[behaviour.queueOn, parts.queue.open(this.#contextOn(behaviour.queueOn))]]),
      locks: parts.locks.open(this.#contextOn(behaviour.locksOn)),
      probe: parts.probe?.open(this.#contextOn('default')),
      ledger: parts.ledger?.open(this.#contextOn(behaviour.ledgerOn)) ?? this.#inMemoryOn('default').ledger,
    };
  }

  /** A scenario may move the jobs table to a connection of its own. */
  queueOn(via = this.#shared.behaviour.queueOn): Queue {
    return cached(this.parts.queues, via, () => this.#shared.parts.queue.open(this.#contextOn(via)));
  }

  application(via: Via): Application {
    return this.#shared.usesPostgres ? this.#postgresOn(via) : this.#inMemoryOn(via);
  }

  async cut(): Promise<void> {
    for (const connection of this.#inMemory.values()) connection.forget();
    await this.#door.cut();
  }

  #postgresOn(via: Via): PostgresConnection {
    return cached(this.#postgres, via, () => new PostgresConnection(() => this.#door.postgresConfig()));
  }

  #inMemoryOn(via: Via): MemoryConnection {
    return cached(
      this.#inMemory,
      via,
      () => new MemoryConnection(() => this.#data(emptyDatabase), this.#step),
    );
  }

  #data<Data>(empty: () => Data): Data {
    return cached(this.#shared.memory, empty, empty) as Data;
  }

  #contextOn(via: Via): Context {
    const connectRedis: Context['connectRedis'] = (options) => (
      (this.reusable = false), this.#door.redis(options)
    );
    const redis = () => (this.#redis ??= Object.assign(this.#door.redis(), { duplicate: connectRedis }));
    return {
      prefix: this.#shared.prefix,
      get redis() {
        return redis();
      },
      db: this.#postgresOn(via),
      connectRedis,
      postgresConfig: () => ((this.reusable = false), this.#door.postgresConfig()),
      memory: (empty) => (label, change) => this.#step(label, () => change(this.#data(empty))),
    };
  }
}

function cached<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}
