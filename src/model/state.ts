// The whole model at one moment, and the moves from it. Nothing here is changed in place.

import { extended } from '../scenario/extended.ts';
import { advance, type Cursor, cursorKey, startCursor } from './cursor.ts';
import type { Reply, Request, Via } from './operations.ts';
import type { Setup } from './protocol/process.ts';
import { apply } from './store/apply.ts';
import { EMPTY_STORE, type Session, type Store } from './store/tables.ts';
import { endTransaction, raise } from './store/transactions.ts';

interface Actor {
  /** With its last reply taken in. */
  readonly cursor: Cursor;
  /** Where it stood before its last operation, for as long as that reply can still be lost. */
  readonly sent?: { cursor: Cursor; via: Via };
}

export interface State {
  readonly setup: Setup;
  readonly now: number;
  readonly store: Store;
  readonly actors: Readonly<Record<string, Actor | undefined>>;
  /** How many ids each purpose has had. */
  readonly issued: Readonly<Record<string, number>>;
}

export function initialState(setup: Setup, now: number): State {
  return { setup, now, store: EMPTY_STORE, actors: {}, issued: {} };
}

function cursorOf(state: State, actor: string): Cursor {
  return state.actors[actor]?.cursor ?? startCursor(state.setup);
}

/** What the actor waits for. */
export function requestOf(state: State, actor: string): Request {
  return cursorOf(state, actor).request;
}

function moved(state: State, actor: string, from: Cursor, reply: Reply, via?: Via): State {
  const next = { cursor: advance(from, reply), sent: via && { cursor: from, via } };
  return { ...state, actors: extended(state.actors, { [actor]: next }) };
}

/** Gives the actor its next task, or the answer to its mark. */
export function answer(state: State, actor: string, value: unknown): State {
  return moved(state, actor, cursorOf(state, actor), { value });
}

function issue(state: State, purpose: string): [State, string] {
  const number = (state.issued[purpose] ?? 0) + 1;
  return [{ ...state, issued: extended(state.issued, { [purpose]: number }) }, `${purpose}/${number}`];
}

/**
 * Every state in which the actor has taken its next step, the usual one first. There is none while it
 * is blocked, or waits for a task or for the answer to a mark.
 */
export function stepsFrom(state: State, actor: string): State[] {
  const cursor = cursorOf(state, actor);
  const { request } = cursor;
  switch (request.ask) {
    case 'now':
      return [moved(state, actor, cursor, { value: state.now })];
    case 'id': {
      const [next, value] = issue(state, request.for);
      return [moved(next, actor, cursor, { value })];
    }
    case 'count': {
      const [next] = issue(state, request.key);
      return [moved(next, actor, cursor, { value: next.issued[request.key] })];
    }
    case 'choice':
      return [true, false].map((value) => moved(state, actor, cursor, { value }));
    case 'store':
      return storeSteps(state, actor, cursor, request);
    default:
      return [];
  }
}

function storeSteps(
  state: State,
  actor: string,
  cursor: Cursor,
  { via, operation }: Request & { ask: 'store' },
) {
  const results: State[] = [];
  // The operation is run once for each sequence of choices that it can make.
  const sequences: number[][] = [[]];
  for (const sequence of sequences) {
    const session: Session = { store: state.store, name: sessionName(actor, via) };
    let next = state;
    let made = 0;
    const reply = apply(session, operation, {
      keepsPlace: state.setup.behaviour.expiredKeepsPlace,
      serverNow: via === 'redis' ? state.now : undefined,
      choose(count) {
        if (made === sequence.length) {
          for (let other = 1; other < count; other++) sequences.push([...sequence, other]);
          sequence.push(0);
        }
        return sequence[made++] ?? 0;
      },
      newId(purpose) {
        const [after, id] = issue(next, purpose);
        next = after;
        return id;
      },
    });
    const answered = reply ?? (closesCycle(state, session) ? raise(session, 'concurrency') : undefined);
    if (answered) results.push(moved({ ...next, store: session.store }, actor, cursor, answered, via));
  }
  return results;
}

/** Whether those that a session waits for are about to wait for it in turn. */
function closesCycle(state: State, { name, waitsFor }: Session): boolean {
  const met = new Set<string>();
  for (let holder = waitsFor; holder !== undefined && !met.has(holder); ) {
    if (holder === name) return true;
    met.add(holder);
    const [actor = ''] = holder.split(' ');
    const request = requestOf(state, actor);
    if (request.ask !== 'store') return false;
    const session: Session = { store: state.store, name: sessionName(actor, request.via) };
    const context = { keepsPlace: state.setup.behaviour.expiredKeepsPlace, choose: () => 0, newId: String };
    holder = apply(session, request.operation, context) ? undefined : session.waitsFor;
  }
  return false;
}

function sessionName(actor: string, via: Via | ''): string {
  return `${actor} ${via}`;
}

function disconnected(state: State, names: string[]): State {
  let { store } = state;
  for (const name of names) {
    const session = { store, name };
    endTransaction(session, false);
    store = session.store;
  }
  return { ...state, store };
}

/** The actor's next operation gets an error. Nothing, if it is not about to send one. */
export function refused(state: State, actor: string): State | undefined {
  const cursor = cursorOf(state, actor);
  if (cursor.request.ask !== 'store') return undefined;
  const { via, operation } = cursor.request;
  // No COMMIT that fails leaves its transaction open.
  const after = disconnected(state, operation.op === 'commit' ? [sessionName(actor, via)] : []);
  return moved(after, actor, cursor, { failure: 'other' }, via);
}

/** The reply to the actor's last operation is lost with its connection. Nothing, if there is none to lose. */
export function dropped(state: State, actor: string): State | undefined {
  const sent = state.actors[actor]?.sent;
  if (!sent) return undefined;
  return moved(disconnected(state, [sessionName(actor, sent.via)]), actor, sent.cursor, { failure: 'lost' });
}

/**
 * An operation of several commands can lose its connection before the one that has its effect: in Redis,
 * or in a transaction whose BEGIN a driver sent as part of it.
 */
export function cutShort(state: State, actor: string): State | undefined {
  const cursor = cursorOf(state, actor);
  if (cursor.request.ask !== 'store') return undefined;
  const { via } = cursor.request;
  if (via === 'redis') return refused(state, actor);
  const name = sessionName(actor, via);
  const previous = state.actors[actor]?.sent?.cursor.request;
  if (previous?.ask !== 'store' || previous.operation.op !== 'begin') return undefined;
  return moved(disconnected(state, [name]), actor, cursor, { failure: 'lost' });
}

/** The actor's process is gone, and the server undoes its open transactions. */
export function killed(state: State, actor: string): State {
  const own = Object.keys(state.store.open).filter((name) => name.startsWith(sessionName(actor, '')));
  return { ...disconnected(state, own), actors: { ...state.actors, [actor]: undefined } };
}

const serialized = new WeakMap<object, string>();

function textOf(part: object): string {
  let text = serialized.get(part);
  if (text === undefined) {
    text = JSON.stringify(part);
    serialized.set(part, text);
  }
  return text;
}

/** Equal keys mean equal futures. */
export function stateKey({ now, store, actors, issued }: State): string {
  const cursors = Object.entries(actors).map(([name, actor]) =>
    actor ? `${name}:${cursorKey(actor.cursor)}:${actor.sent ? cursorKey(actor.sent.cursor) : ''}` : '',
  );
  return [now, ...cursors.sort(), textOf(issued), ...Object.values(store).map(textOf)].join(' ');
}
