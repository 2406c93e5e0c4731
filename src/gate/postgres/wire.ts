/** Just enough of the Postgres protocol to split a stream, read statements and answer a client. */
import type { Framing } from '../splitter.ts';

/** A type byte, then a length that counts itself. */
const HEADER = 5;
const SSL_REQUEST = 80_877_103;
const GSS_REQUEST = 80_877_104;
/** Query, Sync, Flush, FunctionCall and Terminate: after these, a client may wait. */
const GROUP_ENDS = new Set(Buffer.from('QSHFX'));
const ERROR_RESPONSE = 'E'.charCodeAt(0);
const READY_FOR_QUERY = 'Z'.charCodeAt(0);

export interface Message {
  type: string;
  body: Buffer;
}

function endByLength(bytes: Buffer, at: number, least = 4): number | undefined {
  if (at + 4 > bytes.length) return undefined;
  const length = bytes.readInt32BE(at);
  if (length < least) throw new Error('a Postgres message has no valid length');
  return at + length;
}

/** Yields the packets of the startup one by one, then whole groups of messages. */
export function clientFraming(): Framing {
  let started = false;
  return {
    tokenEnd: (bytes, at) => (started ? endByLength(bytes, at + 1) : endByLength(bytes, at, 8)),
    endsMessage(bytes, at) {
      if (started) return GROUP_ENDS.has(bytes.readUInt8(at));
      started = !asksForEncryption(bytes.subarray(at));
      return true;
    },
  };
}

/** Yields whole replies, each up to its ReadyForQuery. */
export function serverFraming(): Framing {
  return {
    tokenEnd: (bytes, at) => endByLength(bytes, at + 1),
    endsMessage: (bytes, at) => bytes[at] === READY_FOR_QUERY,
  };
}

export function asksForEncryption(packet: Buffer): boolean {
  const code = packet.readInt32BE(4);
  return code === SSL_REQUEST || code === GSS_REQUEST;
}

function endOfMessage(whole: Buffer, at: number): number {
  return at + 1 + whole.readInt32BE(at + 1);
}

export function messagesOf(group: Buffer): Message[] {
  const messages: Message[] = [];
  for (let at = 0; at < group.length; ) {
    const end = endOfMessage(group, at);
    messages.push({ type: String.fromCharCode(group.readUInt8(at)), body: group.subarray(at + HEADER, end) });
    at = end;
  }
  return messages;
}

/** The string at `at`, and the offset after it. */
export function stringAt(body: Buffer, at: number): [string, number] {
  const end = body.indexOf(0, at);
  if (end < 0) throw new Error('a string in a Postgres message has no end');
  return [body.toString('utf8', at, end), end + 1];
}

/** The values in a Bind message, as text. */
export function boundValues(body: Buffer): string[] {
  let at = stringAt(body, stringAt(body, 0)[1])[1];
  at += 2 + 2 * body.readUInt16BE(at);
  const count = body.readUInt16BE(at);
  at += 2;
  return Array.from({ length: count }, () => {
    const length = body.readInt32BE(at);
    const start = at + 4;
    at = start + Math.max(0, length);
    return length < 0 ? 'NULL' : body.toString('utf8', start, at);
  });
}

/** The last byte of a reply: `I` for idle, `T` in a transaction, `E` in an aborted one. */
export function statusOf(reply: Buffer): string {
  return reply.toString('latin1', reply.length - 1);
}

/** The body of a reply's error. Every reply is searched, so the other messages are not taken apart. */
function errorBodyIn(reply: Buffer): Buffer | undefined {
  for (let at = 0, end; at < reply.length; at = end) {
    end = endOfMessage(reply, at);
    if (reply[at] === ERROR_RESPONSE) return reply.subarray(at + HEADER, end);
  }
  return undefined;
}

export function hasError(reply: Buffer): boolean {
  return errorBodyIn(reply) !== undefined;
}

function encode(type: string, body: string | Buffer): Buffer {
  const header = Buffer.alloc(HEADER, type);
  header.writeInt32BE(4 + Buffer.byteLength(body), 1);
  return Buffer.concat([header, Buffer.from(body)]);
}

function errorResponse(sqlState: string, message: string): Buffer {
  return encode('E', `SERROR\0VERROR\0C${sqlState}\0M${message}\0\0`);
}

export function errorReply(sqlState: string, message: string, status: string): Buffer {
  return Buffer.concat([errorResponse(sqlState, message), encode('Z', status)]);
}

/** The same reply with another error in place of the server's. */
export function replaceError(reply: Buffer, sqlState: string, message: string): Buffer {
  return Buffer.concat(
    messagesOf(reply).map(({ type, body }) =>
      type === 'E' ? errorResponse(sqlState, message) : encode(type, body),
    ),
  );
}

/** AuthenticationOk, the server's parameters, a cancel key that cancels nothing, and ReadyForQuery. */
export function startupReply(parameters: ReadonlyMap<string, string>): Buffer {
  return Buffer.concat([
    encode('R', Buffer.alloc(4)),
    ...[...parameters].map(([name, value]) => encode('S', `${name}\0${value}\0`)),
    encode('K', Buffer.alloc(8)),
    encode('Z', 'I'),
  ]);
}

export function errorIn(reply: Buffer): { code: string; message: string } | undefined {
  const fields = errorBodyIn(reply)?.toString().split('\0');
  if (!fields) return undefined;
  const field = (tag: string) => fields.find((each) => each.startsWith(tag))?.slice(1) ?? '';
  return { code: field('C'), message: field('M') };
}
