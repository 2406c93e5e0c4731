// State hashing: worlds with equal keys have equal futures, up to the names of their workers.

import { hash } from 'node:crypto';
import type { Facts } from '../../properties/facts.ts';
import { type Cursor, cursorKey } from '../model/cursor.ts';
import type { Batch } from '../model/operations.ts';
import { type LookUp, seenBy } from '../model/protocol/batch.ts';
import type { Row } from '../model/store/tables.ts';
import { isWorker, queuesPolledBy, type World } from './world.ts';

type Rename = (text: string) => string;

const asItIs: Rename = (text) => text;

/** Maps and sets are written in no particular order of their own. */
function textOf(value: unknown, rename: Rename): string {
  if (typeof value === 'string') return `${value.length}'${rename(value)}`;
  if (typeof value !== 'object' || value === null) return `${value as number}`;
  const parts: string[] = [];
  if (Array.isArray(value)) for (const item of value) parts.push(textOf(item, rename));
  else if (value instanceof Map || value instanceof Set) {
    for (const entry of value) parts.push(textOf(entry, rename));
    parts.sort();
  } else {
    for (const key in value) {
      const item = (value as Record<string, unknown>)[key];
      if (item !== undefined && item !== false) parts.push(`${key}=${textOf(item, rename)}`);
    }
  }
  return `(${parts.join()})`;
}

function digest(text: string): string {
  return hash('sha1', text, 'base64');
}

const digests = new WeakMap<object, string>();

/** For large parts that never change and name no worker. */
function digestOnce(part: object): string {
  let known = digests.get(part);
  if (known === undefined) digests.set(part, (known = digest(JSON.stringify(part))));
  return known;
}

const places = new WeakMap<Cursor, string>();

/** Unless it `readsClockOnce`, a poll reads the clock anew for each of these, and for nothing else. */
const POLLING_OPERATIONS = new Set(['migrate', 'reserve', 'touchJob']);

/**
 * As `cursorKey`, but without what the actor has been told and will never act on: the rest of a batch
 * that it looked up, and the times at which it polled.
 */
function placeOf(cursor: Cursor): string {
  if (!cursor.from) return cursorKey(cursor);
  let place = places.get(cursor);
  if (place === undefined) {
    const { cursor: before, reply } = cursor.from;
    const operation = before.request.ask === 'store' && !reply.failure ? before.request.operation : undefined;
    const read =
      operation?.op === 'findBatch' ? [seenBy(operation as LookUp, reply.value as Batch | undefined)] : reply;
    const reading = before.from?.cursor;
    const isSpent =
      reading?.request.ask === 'now' &&
      POLLING_OPERATIONS.has(operation?.op ?? '') &&
      cursor.setup.behaviour.readsClockOnce === false;
    const past = isSpent ? `${placeOf(reading)} polled` : placeOf(before);
    places.set(cursor, (place = digest(past + JSON.stringify(read))));
  }
  return place;
}

/** The snapshot follows from the store, and the settings never change. */
function factsText({ settings: _settings, snapshot: _snapshot, catalog, ...rest }: Facts, rename: Rename) {
  const entries = Object.values(catalog).map((map: Map<string, object>) =>
    Array.from(map, ([id, entry]) => id + digestOnce(entry))
      .sort()
      .join(),
  );
  return entries.join('|') + textOf(rest, rename);
}

function storeText({ state: { store } }: World, rename: Rename): string {
  const { open, ...tables } = store;
  let text = textOf(new Map(Object.entries(open)), rename);
  for (const rows of Object.values<readonly Row<object>[]>(tables)) {
    text += '|';
    for (const { data, ...stamps } of rows) text += digestOnce(data) + textOf(stamps, rename);
  }
  return text;
}

/** Gives workers their names in the order of what they are doing. */
function renaming(workers: string[]): Rename {
  return (text) => {
    if (!isWorker(text)) return text;
    const [name = '', ...rest] = text.split(' ');
    const rank = workers.indexOf(name);
    return rank < 0 ? text : `\u0001${rank} ${rest.join(' ')}`;
  };
}

export interface Keys {
  /** Enough for a world that can have no more faults. */
  calm: string;
  /** With the replies that can still be lost. */
  full: string;
}

/** `exact` keeps apart even the worlds that differ only in what nobody reads. */
export function keysOf(world: World, symmetric: boolean, exact = false): Keys {
  const keyOf = exact ? cursorKey : placeOf;
  const { state, working, stale } = world;
  const actors = Object.entries(state.actors).flatMap(([name, actor]) => {
    if (!actor) return [];
    const { kept, ...work } = working.get(name) ?? {};
    const role = symmetric && isWorker(name) ? JSON.stringify(queuesPolledBy(world, name)) : name;
    const doing = `${role} ${keyOf(actor.cursor)} ${stale.includes(name)} ${textOf(work, asItIs)}`;
    return { name, doing, reply: kept && actor.sent ? keyOf(actor.sent.cursor) || 'first' : '' };
  });
  actors.sort((a, b) => (a.doing < b.doing ? -1 : a.doing > b.doing ? 1 : 0));
  const rename = symmetric ? renaming(actors.map(({ name }) => name).filter(isWorker)) : asItIs;
  const calm = digest(
    [
      state.now,
      ...actors.map(({ doing }) => doing),
      textOf([world.unbegun, world.runsOf, new Map(Object.entries(state.issued))], asItIs),
      storeText(world, rename),
      factsText(world.facts, rename),
    ].join('\n'),
  );
  return { calm, full: `${calm}|${actors.map(({ reply }) => reply).join()}` };
}

/** What a finished run came to: all that a guarantee can know of it, whatever the order of events. */
export function endingOf(facts: Facts): string {
  const stored = Object.values(facts.snapshot).map((part: unknown[]) =>
    part.map((item) => textOf(item, asItIs)).sort(),
  );
  return digest(JSON.stringify(stored) + factsText({ ...facts, now: 0 }, asItIs));
}
