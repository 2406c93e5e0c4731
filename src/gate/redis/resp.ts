/** Just enough of RESP2 and RESP3 to split a stream, and to read and write commands. */
import type { Framing } from '../splitter.ts';

const codes = (types: string) => new Set(Buffer.from(types));
const LINES = codes('+-:_#,(');
const BLOBS = codes('$!=');
const LISTS = codes('*~>');
const ERRORS = codes('-!');
const MAP = '%'.charCodeAt(0);
const ATTRIBUTES = '|'.charCodeAt(0);
const ARRAY = '*'.charCodeAt(0);
const BULK = '$'.charCodeAt(0);
const NEWLINE = '\n'.charCodeAt(0);
const MINUS = '-'.charCodeAt(0);
const ZERO = '0'.charCodeAt(0);
const CRLF = Buffer.from('\r\n');

/** Just past the line that starts at `at`, or 0 if it is incomplete. */
function lineEnd(bytes: Buffer, at: number): number {
  // Lines are a few bytes long, too short to repay a native call.
  for (let end = at; end < bytes.length; end++) if (bytes[end] === NEWLINE) return end + 1;
  return 0;
}

/** The length or count in the header at `at`. It is -1 for RESP2's nulls. */
function sizeAt(bytes: Buffer, at: number): number {
  const isNull = bytes[at + 1] === MINUS;
  const first = at + (isNull ? 2 : 1);
  let end = first;
  let size = 0;
  for (let digit; (digit = (bytes[end] ?? 0) - ZERO) >= 0 && digit <= 9; end++) size = size * 10 + digit;
  if (end === first || bytes[end] !== CRLF[0] || !Number.isSafeInteger(size) || (isNull && size !== 1))
    throw new Error('a RESP header has no valid length');
  return isNull ? -1 : size;
}

function childrenAt(bytes: Buffer, at: number): number {
  const type = bytes.readUInt8(at);
  if (LINES.has(type) || BLOBS.has(type)) return 0;
  if (LISTS.has(type)) return Math.max(0, sizeAt(bytes, at));
  if (type === MAP) return 2 * sizeAt(bytes, at);
  // Attributes come before the value that they describe.
  if (type === ATTRIBUTES) return 2 * sizeAt(bytes, at) + 1;
  throw new Error('it is not RESP (inline commands are not supported)');
}

export function respFraming(): Framing {
  let missingValues = 1;
  return {
    tokenEnd(bytes, at) {
      const end = lineEnd(bytes, at);
      if (end === 0) return undefined;
      const size = BLOBS.has(bytes.readUInt8(at)) ? sizeAt(bytes, at) : -1;
      return size < 0 ? end : end + size + CRLF.length;
    },
    endsMessage(bytes, at) {
      missingValues += childrenAt(bytes, at) - 1;
      if (missingValues > 0) return false;
      missingValues = 1;
      return true;
    },
  };
}

/** The name and arguments in a whole message, not copied. */
export function decodeCommand(message: Buffer): Buffer[] {
  if (message[0] !== ARRAY) throw new Error('a command must be an array');
  const words: Buffer[] = [];
  for (let at = lineEnd(message, 0); at < message.length; ) {
    const size = message[at] === BULK ? sizeAt(message, at) : -1;
    if (size < 0) throw new Error('a command must consist of bulk strings');
    const start = lineEnd(message, at);
    words.push(message.subarray(start, start + size));
    at = start + size + CRLF.length;
  }
  return words;
}

export function encodeCommand(words: readonly (Buffer | string | number)[]): Buffer {
  const parts: Buffer[] = [Buffer.from(`*${words.length}\r\n`)];
  for (const word of words) {
    const bytes = Buffer.isBuffer(word) ? word : Buffer.from(String(word));
    parts.push(Buffer.from(`$${bytes.length}\r\n`), bytes, CRLF);
  }
  return Buffer.concat(parts);
}

export function lineReply(line: string): Buffer {
  return Buffer.from(`${line}\r\n`);
}

export function isError(reply: Buffer): boolean {
  return ERRORS.has(reply.readUInt8(0));
}

/** The element of an array of one. Any other reply, such as an error, stays as it is. */
export function soleElement(reply: Buffer): Buffer {
  return reply[0] === ARRAY ? reply.subarray(lineEnd(reply, 0)) : reply;
}
