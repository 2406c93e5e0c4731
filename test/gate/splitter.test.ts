import fc from 'fast-check';
import { serialize } from 'pg-protocol';
import { describe, expect, it } from 'vitest';
import {
  boundValues,
  clientFraming,
  errorReply,
  messagesOf,
  serverFraming,
} from '../../src/gate/postgres/wire.ts';
import { decodeCommand, encodeCommand, respFraming } from '../../src/gate/redis/resp.ts';
import { type Framing, Splitter } from '../../src/gate/splitter.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const concat = (...parts: (Buffer | string)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));

/** Content that looks like framing. */
const blob = fc
  .array(fc.constantFrom('\r', '\n', '$', '*1\r\n', 'Z', 'S', '\0', 'é', '0'))
  .map((parts) => concat(...parts));

const { value: respValue } = fc.letrec<{ value: Buffer }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc
      .constantFrom('+OK', '-ERR no', ':-1', '$-1', '*-1', '_', '#t', ',1.5', '(99')
      .map((line) => concat(line, '\r\n')),
    fc
      .tuple(fc.constantFrom('$', '=', '!'), blob)
      .map(([type, b]) => concat(`${type}${b.length}\r\n`, b, '\r\n')),
    fc
      .tuple(fc.constantFrom('*', '~', '>'), fc.array(tie('value'), { maxLength: 4 }))
      .map(([type, items]) => concat(`${type}${items.length}\r\n`, ...items)),
    fc
      .array(fc.tuple(tie('value'), tie('value')), { maxLength: 3 })
      .map((pairs) => concat(`%${pairs.length}\r\n`, ...pairs.flat())),
    fc.tuple(tie('value'), tie('value'), tie('value')).map((values) => concat('|1\r\n', ...values)),
  ),
}));

const extendedQuery = (values: (Buffer | null)[]) =>
  concat(
    serialize.parse({ text: 'select $1' }),
    serialize.bind({ values }),
    serialize.execute(),
    serialize.sync(),
  );
const clientGroup = fc.oneof(fc.string().map(serialize.query), fc.array(fc.option(blob)).map(extendedQuery));
const clientStream = fc
  .tuple(fc.boolean(), fc.array(clientGroup))
  .map(([ssl, groups]) => [
    ...(ssl ? [serialize.requestSsl()] : []),
    serialize.startup({ user: 'u' }),
    ...groups,
  ]);
const serverReply = fc.tuple(fc.array(blob), fc.constantFrom('I', 'T', 'E')).map(([rows, status]) =>
  // CopyData has the same form in both directions.
  concat(...rows.map(serialize.copyData), errorReply('XX000', 'Z', status)),
);

function split(framing: Framing, bytes: Buffer, sizes: number[]): Buffer[] {
  const splitter = new Splitter(framing);
  const messages: Buffer[] = [];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const end = at + (sizes[turn % sizes.length] ?? bytes.length);
    messages.push(...splitter.push(bytes.subarray(at, end)));
    at = end;
  }
  return messages;
}

describe.each([
  ['RESP', respFraming, fc.array(respValue)],
  ['Postgres client', clientFraming, clientStream],
  ['Postgres server', serverFraming, fc.array(serverReply)],
])('the %s splitter', (_, framing, stream) => {
  it('finds the same messages wherever the stream is cut or joined', () => {
    const sizes = fc.oneof(fc.constant([1]), fc.array(fc.integer({ min: 1, max: 60 })));
    fc.assert(
      fc.property(stream, sizes, (messages, cuts) => {
        expect(split(framing(), concat(...messages), cuts)).toEqual(messages);
      }),
      SEEDED,
    );
  });
});

describe('very large messages', () => {
  const huge = Buffer.alloc(32 << 20, '\r\n$Z');
  it.each([
    ['one RESP string', respFraming, [encodeCommand(['SET', 'k', huge])]],
    ['many RESP values', respFraming, [concat('*1000000\r\n', ':1\r\n'.repeat(1e6))]],
    ['a Postgres parameter', clientFraming, [serialize.startup({}), extendedQuery([huge])]],
    ['a Postgres reply', serverFraming, [concat(serialize.copyData(huge), errorReply('XX000', '', 'I'))]],
  ])('%s arrives whole from small chunks', (_, framing, messages) => {
    const found = split(framing(), concat(...messages), [1021]);
    expect(found.map((message) => message.length)).toEqual(messages.map((message) => message.length));
    expect(concat(...found).equals(concat(...messages))).toBe(true);
  });
});

it('decodes the commands that it encodes', () => {
  fc.assert(
    fc.property(fc.array(blob), (words) => {
      expect(decodeCommand(encodeCommand(words))).toEqual(words);
    }),
    SEEDED,
  );
});

it('reads bound values', () => {
  fc.assert(
    fc.property(fc.array(fc.option(blob)), (values) => {
      const [bind] = messagesOf(serialize.bind({ values }));
      expect(bind && boundValues(bind.body)).toEqual(values.map((value) => value?.toString() ?? 'NULL'));
    }),
    SEEDED,
  );
});

it('rejects bytes that are not of the protocol', () => {
  expect(() => split(respFraming(), concat('GET a\r\n'), [])).toThrow('not RESP');
  expect(() => split(respFraming(), concat('$x\r\n'), [])).toThrow('no valid length');
  expect(() => split(clientFraming(), Buffer.alloc(8), [])).toThrow('no valid length');
});
