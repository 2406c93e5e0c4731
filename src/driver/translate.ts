// Carries out the protocol's operations on a driver, and turns what it stores back into the model's terms.

import { inspect } from 'node:util';
import type { Snapshot } from '../model/observations.ts';
import type { BatchOptions, Delivery, Envelope, Operation, Via } from '../model/operations.ts';
import { referenceTo, storedJob } from '../model/store/apply.ts';
import { extended } from '../scenario/extended.ts';
import type { BatchRecord, Reserved } from './api.ts';
import type { Storage } from './storage.ts';

/** The driver gave back something that it was never given, or that is not of its type. */
export class Nonsense extends Error {}

export type PartName = 'queue' | 'locks' | 'ledger' | 'application';

/** The part that each operation may change. */
export const CHANGES: Partial<Record<Operation['op'], PartName>> = {
  push: 'queue',
  reserve: 'queue',
  release: 'queue',
  delete: 'queue',
  acquire: 'locks',
  unlock: 'locks',
  createBatch: 'ledger',
  growBatch: 'ledger',
  countJob: 'ledger',
  finishBatch: 'ledger',
  cancelBatch: 'ledger',
  deleteBatch: 'ledger',
  write: 'application',
  claim: 'application',
  erase: 'application',
  witness: 'application',
  logFailed: 'application',
  forgetFailed: 'application',
  flushFailed: 'application',
};

function ensure(holds: boolean, what: string, value: unknown): void {
  if (!holds)
    throw new Nonsense(`${what}: ${inspect(value, { breakLength: Infinity, maxStringLength: 80 })}`);
}

function listOf<T>(value: T[], source: string): T[] {
  ensure(Array.isArray(value), `${source} did not return a list`, value);
  return value;
}

/** Remembers what one run has handed to the driver. */
export class Translator {
  readonly #texts = new Map<string, Envelope | BatchOptions>();
  readonly #encoded = new Map<Envelope | BatchOptions, string>();
  readonly #queues = new Set<string>();
  readonly #lockKeys = new Set<string>();

  #encode(value: Envelope | BatchOptions): string {
    let text = this.#encoded.get(value);
    if (text === undefined) {
      this.#encoded.set(value, (text = JSON.stringify(value)));
      this.#texts.set(text, value);
    }
    return text;
  }

  #decode(text: string): unknown {
    const value = this.#texts.get(text);
    ensure(
      value !== undefined,
      'the driver returned a payload that is not byte for byte one that it was given',
      text,
    );
    return value;
  }

  #reserved({ envelope, queue, attempts, receipt }: Delivery): Reserved {
    return { queue, attempts, receipt, payload: this.#encode(envelope) };
  }

  #batch(record: BatchRecord) {
    const { id, total, pending, failed, cancelled, finished } = record;
    ensure([total, pending, failed].every(Number.isInteger), "a batch's counts must be numbers", record);
    return {
      id,
      total,
      pending,
      failed,
      cancelled,
      finished,
      options: this.#decode(record.options) as BatchOptions,
    };
  }

  async perform(storage: Storage, via: Via, operation: Operation, now: number): Promise<unknown> {
    const { locks, ledger } = storage.parts;
    switch (operation.op) {
      case 'push':
        this.#queues.add(operation.queue);
        return storage.queueOn(via).push(
          operation.envelopes.map((envelope) => ({
            queue: operation.queue,
            payload: this.#encode(envelope),
            availableAt: operation.availableAt ?? now,
            delayed: operation.availableAt !== undefined,
          })),
        );
      case 'reserve': {
        const job = await storage.queueOn(via).reserve(operation.queue, operation.now, operation.until);
        if (!job) return undefined;
        ensure(Number.isInteger(job.attempts), 'reserve must return attempts as a number', job);
        const envelope = this.#decode(job.payload) as Envelope;
        return {
          envelope,
          queue: operation.queue,
          attempts: job.attempts,
          receipt: job.receipt,
        } satisfies Delivery;
      }
      case 'release':
        return storage.queueOn(via).release(this.#reserved(operation.delivery), operation.availableAt);
      case 'delete':
        return storage.queueOn(via).delete(this.#reserved(operation.delivery));
      case 'migrate':
      case 'lockJob':
      case 'touchJob':
        return undefined;
      case 'clear':
      case 'listBatches':
        throw new Nonsense(`a driver has no operation for ${operation.op}`);
      case 'acquire': {
        this.#lockKeys.add(operation.key);
        const acquired = await locks.acquire(
          operation.key,
          operation.owner,
          operation.seconds,
          operation.now,
        );
        ensure(typeof acquired === 'boolean', 'acquire must return true or false', acquired);
        return acquired;
      }
      case 'unlock':
        return locks.release(operation.key, operation.owner);
      case 'createBatch':
        return ledger.create(operation.id, this.#encode(operation.options));
      case 'findBatch': {
        const record = await ledger.find(operation.id);
        return record ? this.#batch(record) : undefined;
      }
      case 'growBatch':
        return ledger.grow(operation.id, operation.count);
      case 'countJob': {
        const counts = await ledger.count(operation.id, operation.copy, operation.succeeded);
        if (counts)
          ensure(
            [counts.pending, counts.failed].every(Number.isInteger),
            'count must return numbers',
            counts,
          );
        return counts;
      }
      case 'finishBatch':
        return ledger.finish(operation.id);
      case 'cancelBatch':
        return ledger.cancel(operation.id);
      case 'deleteBatch':
        return ledger.delete(operation.id);
      case 'begin':
      case 'commit':
      case 'rollback':
      case 'deadlock':
        return storage.application(via)[operation.op]();
      case 'savepoint':
      case 'rollbackTo':
        return storage.application(via)[operation.op](operation.level);
      case 'write':
      case 'read':
      case 'claim':
      case 'erase':
        return storage.application(via)[operation.op](operation.row);
      case 'witness':
        return storage.application(via).witness(operation.id, operation.doomed);
      case 'logFailed': {
        const { envelope, queue } = operation.job;
        return storage
          .application(via)
          .logFailed({ uuid: envelope.copy, queue, payload: this.#encode(envelope) });
      }
      case 'listFailed':
        return (await storage.application(via).listFailed()).map(({ uuid }) => uuid).reverse();
      case 'findFailed': {
        const record = (await storage.application(via).listFailed()).find(
          ({ uuid }) => uuid === operation.copy,
        );
        return record && { envelope: this.#decode(record.payload), queue: record.queue };
      }
      case 'forgetFailed':
        return storage.application(via).forgetFailed(operation.copy);
      case 'flushFailed':
        return storage.application(via).forgetFailed();
    }
  }

  async inspect(storage: Storage, part: PartName, now: number): Promise<Partial<Snapshot>> {
    switch (part) {
      case 'queue': {
        const jobs = this.#queues.size === 0 ? [] : await storage.queueOn().inspect([...this.#queues]);
        return {
          jobs: listOf(jobs, 'queue.inspect').map((job) => {
            const { queue, attempts, reserved, dueAt } = job;
            ensure(
              Number.isInteger(attempts) && Number.isFinite(dueAt),
              'attempts and dueAt must be numbers',
              job,
            );
            return storedJob(this.#decode(job.payload) as Envelope, { queue, attempts, reserved, dueAt });
          }),
        };
      }
      case 'locks': {
        const keys = [...this.#lockKeys];
        return {
          locks:
            keys.length === 0 ? [] : listOf(await storage.parts.locks.inspect(keys, now), 'locks.inspect'),
        };
      }
      case 'ledger': {
        const batches = listOf(await storage.parts.ledger.inspect(), 'ledger.inspect').map((record) =>
          this.#batch(record),
        );
        return { batches: batches.map(({ options, ...batch }) => extended(batch, { of: options.of })) };
      }
      case 'application': {
        const { rows, transactions, failed } = await storage.application('default').inspect();
        return {
          rows,
          transactions,
          failed: failed.map(({ payload }) => referenceTo(this.#decode(payload) as Envelope)),
        };
      }
    }
  }
}
