// An actor's place in the protocol, as a value that can be copied, compared and hashed.
//
// The protocol is written as generators, so that it reads like the PHP that it models. A generator
// cannot be copied, but its state follows from the replies that it was given. So a cursor is that list
// of replies. The first step from a cursor takes over its live generator; any other replays the list.

import { hash } from 'node:crypto';
import { FAILURES, type Reply, type Request } from './operations.ts';
import { actor } from './protocol/actor.ts';
import type { Setup } from './protocol/process.ts';

type Running = Generator<Request, never, unknown>;

export interface Cursor {
  /** What the actor waits for. */
  readonly request: Request;
  readonly setup: Setup;
  readonly from?: { cursor: Cursor; reply: Reply };
  live?: Running;
  key?: string;
}

/** A new process, waiting for its first task. */
export function startCursor(setup: Setup): Cursor {
  const live = actor(setup);
  return { request: live.next().value, setup, live, key: '' };
}

export function resume(running: Running, reply: Reply): Request {
  return (reply.failure ? running.throw(FAILURES[reply.failure]) : running.next(reply.value)).value;
}

function replay(cursor: Cursor): Running {
  const replies: Reply[] = [];
  for (let at = cursor; at.from; at = at.from.cursor) replies.push(at.from.reply);
  const running = actor(cursor.setup);
  running.next();
  for (const reply of replies.reverse()) resume(running, reply);
  return running;
}

export function advance(cursor: Cursor, reply: Reply): Cursor {
  const live = cursor.live ?? replay(cursor);
  cursor.live = undefined;
  const request = resume(live, reply);
  // A process with nothing left in memory is as good as new, so its past can be forgotten.
  if (request.ask === 'task' && request.fresh) {
    return { request, setup: cursor.setup, live, key: request.threw ? 'threw' : '' };
  }
  return { request, setup: cursor.setup, from: { cursor, reply }, live };
}

/** Equal keys mean equal futures. */
export function cursorKey(cursor: Cursor): string {
  const unkeyed: Cursor[] = [];
  for (let at = cursor; at.key === undefined && at.from; at = at.from.cursor) unkeyed.push(at);
  for (const at of unkeyed.reverse()) {
    at.key = hash('sha1', `${at.from?.cursor.key}${JSON.stringify(at.from?.reply)}`, 'base64');
  }
  return cursor.key ?? '';
}
