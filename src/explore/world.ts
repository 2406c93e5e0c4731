// One point of the search: the model's state, and all that a run has gathered on its way there.

import { type Facts, noFacts } from '../../properties/facts.ts';
import type { Guarantee } from '../../properties/guarantee.ts';
import { EPOCH } from '../gate/command.ts';
import type { Behaviour } from '../model/behaviour.ts';
import { initialState, type State } from '../model/state.ts';
import type { Catalog } from '../run/catalog.ts';
import type { Focus } from '../run/effects.ts';
import type { Effect } from '../run/history.ts';
import { actorsOf } from '../run/run.ts';
import type { Move as Stop } from '../run/scheduler.ts';
import { queuesOf, settingsOf } from '../scenario/defaults.ts';
import type { Scenario } from '../scenario/types.ts';

export const FAULT_KINDS = ['crash', 'drop', 'refuse', 'expire', 'throw', 'retry'] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** What is searched. */
export interface Space {
  scenario: Scenario;
  behaviour: Behaviour;
  guarantees: Guarantee[];
  /** The most faults in one run. */
  faults: number;
  faultKinds: readonly FaultKind[];
}

export interface Work extends Focus {
  faulted: boolean;
  blocked: boolean;
  /** The reply to its last command can still be lost. */
  kept: boolean;
  /** It is a poll that has so far changed nothing and met nothing. */
  quiet: boolean;
  /** When the reservation of its job runs out. */
  holdsUntil?: number;
  wakesAt?: number;
}

export interface Turn extends Stop {
  kind: 'turn';
  actor: string;
  /** Its command was refused, and would have had these effects. */
  refused?: Effect[];
  /** This run of this job, counted from 0, was made to throw. */
  threw?: { job: string; run: number };
}

export type Move =
  Turn | { kind: 'crash' | 'drop'; actor: string } | { kind: 'advance'; seconds: number } | { kind: 'retry' };

/** The moves so far, newest first. Worlds share their common past. */
export interface Trail {
  move: Move;
  before?: Trail;
  length: number;
}

/** Never changed once it is made. */
export interface World {
  state: State;
  facts: Facts;
  runsOf: Map<string, number>;
  working: Map<string, Work>;
  unbegun: string[];
  /** Workers with something left in memory, that have yet to make an empty poll. */
  stale: string[];
  /** How many it has had. */
  faults: number;
  trail?: Trail;
}

/** Workers are interchangeable, so their names must be told from users' text wherever they turn up. */
const WORKER_TAG = '\0';

export function workersOf({ scenario }: Space): string[] {
  return actorsOf(scenario).workers.map((name) => WORKER_TAG + name);
}

export function isWorker(actor: string): boolean {
  return actor.startsWith(WORKER_TAG);
}

export function scheduleName(actor: string): string {
  return actor.replace(WORKER_TAG, '');
}

/** What a worker polls. Only workers that poll the same are interchangeable. */
export function queuesPolledBy({ state }: World, worker: string): string[] {
  return queuesOf(state.setup.settings, scheduleName(worker));
}

export function isAsleep({ state, working }: World, actor: string): boolean {
  return (working.get(actor)?.wakesAt ?? 0) > state.now;
}

export function firstWorld({ scenario, behaviour }: Space): World {
  const settings = settingsOf(scenario);
  return {
    state: initialState({ settings, behaviour }, EPOCH),
    facts: noFacts(settings),
    runsOf: new Map(),
    working: new Map(),
    unbegun: actorsOf(scenario).requests,
    stale: [],
    faults: 0,
  };
}

export function movesOf(trail: Trail | undefined): Move[] {
  const moves: Move[] = [];
  for (let at = trail; at; at = at.before) moves.push(at.move);
  return moves.reverse();
}

/** Its entries are never changed, so they are shared. */
export function copyCatalog(catalog: Catalog): Catalog {
  const copy: Record<string, unknown> = {};
  for (const [name, entries] of Object.entries(catalog))
    copy[name] = new Map(entries as Map<string, unknown>);
  return copy as unknown as Catalog;
}

/** A deep copy that knows no field by name, but for those that are never changed in place. */
export function copyFacts({ settings, snapshot, catalog, ...rest }: Facts): Facts {
  return { ...(deepCopy(rest, new Map()) as typeof rest), settings, snapshot, catalog: copyCatalog(catalog) };
}

// structuredClone does the same, several times more slowly. `copies` keeps shared objects shared.
function deepCopy(value: unknown, copies: Map<object, unknown>): unknown {
  if (typeof value !== 'object' || value === null) return value;
  let copy = copies.get(value);
  if (copy) return copy;
  if (Array.isArray(value)) copy = value.map((item) => deepCopy(item, copies));
  else if (value instanceof Map) {
    const map = new Map();
    for (const [key, item] of value) map.set(deepCopy(key, copies), deepCopy(item, copies));
    copy = map;
  } else if (value instanceof Set) {
    const set = new Set();
    for (const item of value) set.add(deepCopy(item, copies));
    copy = set;
  } else {
    const record: Record<string, unknown> = { ...value };
    for (const key in record)
      if (typeof record[key] === 'object') record[key] = deepCopy(record[key], copies);
    copy = record;
  }
  copies.set(value, copy);
  return copy;
}
