// Makes a target of a driver.

import { setImmediate } from 'node:timers/promises';
import { memoryLocks } from '../../drivers/memory/locks.ts';
import { memoryQueue } from '../../drivers/memory/queue.ts';
import { postgresLedger } from '../../drivers/postgres/ledger.ts';
import { Inconclusive, messageOf } from '../errors.ts';
import { EPOCH } from '../gate/command.ts';
import { type Gate, openGate } from '../gate/gate.ts';
import { type Behaviour, driverBehaviour, REFERENCE_VERSION } from '../model/behaviour.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../model/observations.ts';
import type { SqlConnection, Via } from '../model/operations.ts';
import type { Session, Target } from '../run/target.ts';
import { settingsOf } from '../scenario/defaults.ts';
import { sawForeignConnection } from '../supervise/connections.ts';
import { watched } from '../supervise/watch.ts';
import type { Driver, Part } from './api.ts';
import { APPLICATION_SCHEMA } from './application-schema.ts';
import { freeStep } from './memory-step.ts';
import { PostgresConnection } from './postgres-connection.ts';
import { DriverProcess, type RunState } from './process.ts';
import { type Parts, type Shared, Storage } from './storage.ts';
import { type PartName, Translator } from './translate.ts';

const ALL_PARTS: PartName[] = ['queue', 'locks', 'ledger', 'application'];
const DEFAULT_RUNS = { withoutServers: 4000, withServers: 2500 };
const AROUND_THE_GATE =
  'The driver opened a connection around the gate, so its commands cannot be scheduled or confined. ' +
  'Use redis, db, connectRedis or postgresConfig, from the context that open is given.';

function placeOf(part: Part<unknown>, own: SqlConnection, joins: boolean): Via {
  if (part.store !== 'postgres') return 'redis';
  return (part.joinsTransaction ?? joins) ? 'default' : own;
}

export function driverTarget(driver: Driver): Target {
  const { queue = memoryQueue, locks = memoryLocks, probe, guarantees = [], waits } = driver;
  const inPostgres = [queue, locks].some(({ store }) => store === 'postgres');
  const parts: Parts = {
    queue,
    locks,
    probe,
    ledger: driver.ledger ?? (inPostgres ? postgresLedger : undefined),
  };
  const stores = [queue.store, locks.store, parts.ledger?.store, probe?.store];
  const needs = (['redis', 'postgres'] as const).filter((server) => stores.includes(server));
  const family = driver.family ?? (queue.store === 'postgres' ? 'database' : 'redis');
  const behaviour: Behaviour = {
    ...driverBehaviour(family),
    queueOn: placeOf(queue, 'queue', true),
    locksOn: placeOf(locks, 'locks', false),
    ledgerOn: parts.ledger ? placeOf(parts.ledger, 'ledger', true) : 'default',
    ...driver.behaviour,
  };
  return {
    name: driver.name,
    family,
    behaviour,
    needs,
    claims: [...(driver.claims ?? []), ...guarantees.map(({ name }) => name)],
    guarantees,
    waits,
    // Each needs more of a store than a driver has to give.
    unsupported: ['databaseLocks', 'retryBatch', 'clear'],
    version: REFERENCE_VERSION,
    conformance: driver.conformance ?? true,
    defaultRuns: needs.length === 0 ? DEFAULT_RUNS.withoutServers : DEFAULT_RUNS.withServers,
    description: `the ${driver.name} driver, under the model of Laravel ${REFERENCE_VERSION}`,
    async open(namespace) {
      const gate = await openGate(namespace);
      const prefix = namespace.redis?.prefix ?? '';
      const shared: Shared = {
        parts,
        behaviour,
        prefix,
        conforms: driver.conformance ?? true,
        usesPostgres: needs.includes('postgres'),
        memory: new Map(),
      };
      try {
        if (shared.usesPostgres) await createTables(gate, parts);
        return await watched('open did not return', async () => driverSession(shared, gate));
      } catch (error) {
        await gate.close();
        throw new Inconclusive(`The driver ${driver.name} could not be set up: ${messageOf(error)}`);
      }
    },
  };
}

async function createTables(gate: Gate, { queue, locks, ledger }: Parts): Promise<void> {
  const door = gate.freeDoor();
  const db = new PostgresConnection(() => door.postgresConfig());
  for (const schema of new Set([APPLICATION_SCHEMA, queue.schema, locks.schema, ledger?.schema])) {
    if (schema) await db.query(schema);
  }
  await door.cut();
}

function opening<Opened>(open: () => Opened): Opened {
  try {
    return open();
  } catch (error) {
    throw new Inconclusive(`The driver's open threw: ${messageOf(error)}`);
  }
}

function driverSession(shared: Shared, gate: Gate): Session {
  const newInspector = () => new Storage(shared, gate.freeDoor(), freeStep);
  let inspector = newInspector();
  const idle: DriverProcess[] = [];
  const active = new Set<DriverProcess>();
  const newRun = (settings: RunState['settings']) => ({
    settings,
    translator: new Translator(),
    now: EPOCH,
    ids: 0,
    counters: new Map<string, number>(),
  });
  let run: RunState = newRun(settingsOf({ requests: [] }));
  let snapshot: Snapshot = EMPTY_SNAPSHOT;

  return {
    async begin(settings) {
      run = newRun(settings);
      snapshot = EMPTY_SNAPSHOT;
      shared.memory.clear();
      if (inspector.reusable) opening(() => inspector.reopen());
      else {
        await inspector.cut();
        inspector = opening(newInspector);
      }
      await gate.reset();
    },
    async spawn(host) {
      const process = opening(() => idle.pop()?.renewed() ?? new DriverProcess(shared, gate));
      process.attach(host, run);
      active.add(process);
      return {
        start: (task) => process.start(task),
        kill: () => (active.delete(process), process.kill()),
        release: () => (active.delete(process), process.reusable ? void idle.push(process) : process.kill()),
      };
    },
    async inspect(changed) {
      const stale = ALL_PARTS.filter(
        (part) => !changed || [...active].some(({ touched }) => touched.has(part)),
      );
      for (const part of stale) {
        try {
          snapshot = { ...snapshot, ...(await run.translator.inspect(inspector, part, run.now)) };
        } catch (error) {
          throw new Inconclusive(`The stored state of the ${part} could not be read: ${messageOf(error)}`);
        }
      }
      return snapshot;
    },
    async setClock(now) {
      run.now = now;
      await gate.setClock(now);
    },
    async probe() {
      // The run is over. Without a server it never yielded, so this is when a stray error or a signal is heard.
      await setImmediate();
      if (sawForeignConnection()) throw new Inconclusive(AROUND_THE_GATE);
      try {
        return await inspector.parts.probe?.(run.now);
      } catch (error) {
        throw new Inconclusive(`The driver's probe threw: ${messageOf(error)}`);
      }
    },
    close: () => gate.close(),
  };
}
