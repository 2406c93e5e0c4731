// The JSON lines that another program sends to the harness. docs/target-protocol.md is their reference.

import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { z } from 'zod';

const job = z.string();
const batch = z.string().optional();

const mark = z.discriminatedUnion('mark', [
  z.object({
    mark: z.literal('take'),
    job,
    copy: z.string(),
    batch,
    attempts: z.number(),
    timeout: z.number().optional(),
  }),
  z.object({ mark: z.literal('start'), job }),
  z.object({ mark: z.literal('ran'), job }),
  z.object({ mark: z.enum(['locking', 'dropped', 'skipped']), job }),
  z.object({ mark: z.literal('end'), job, outcome: z.enum(['ok', 'throw', 'release', 'fail']) }),
  z.object({ mark: z.enum(['returned', 'operate']), action: z.string() }),
  z.object({ mark: z.literal('call'), name: z.string(), key: z.string().optional() }),
  z.object({ mark: z.literal('sleep'), seconds: z.number() }),
  z.object({
    mark: z.literal('callback'),
    kind: z.enum(['then', 'catch', 'finally', 'progress', 'failed']),
    of: z.string(),
    batch,
    sees: z
      .object({
        total: z.number(),
        pending: z.number(),
        failed: z.number(),
        cancelled: z.boolean(),
        finished: z.boolean(),
        failedIds: z.number().optional(),
      })
      .optional(),
  }),
]);

export const launcherMessage = z.object({
  type: z.literal('ready'),
  layout: z.enum(['laravel', 'unknown']),
  schema: z.string().optional(),
});

export const actorMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), pid: z.int().min(2) }),
  z.object({ type: z.literal('mark'), mark }),
  z.object({
    type: z.literal('done'),
    threw: z.boolean(),
    exits: z.boolean().optional(),
    error: z.string().nullish(),
  }),
]);

export function send(stream: Writable, message: object): void {
  stream.write(`${JSON.stringify(message)}\n`);
}

export function onLines<T>(
  stream: Readable,
  schema: z.ZodType<T>,
  onMessage: (message: T) => void,
  onOther: (line: string) => void,
) {
  const lines = createInterface({ input: stream });
  // A stream that breaks also closes, and that is where it is dealt with.
  lines.on('error', () => {});
  lines.on('line', (line) => {
    let message: T;
    try {
      message = schema.parse(JSON.parse(line));
    } catch {
      return onOther(line);
    }
    onMessage(message);
  });
}
