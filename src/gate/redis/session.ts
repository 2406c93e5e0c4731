import { hasFlag } from '@ioredis/commands';
import type { Link } from '../link.ts';
import { answered, type Outcome, type Request, type Session } from '../session.ts';
import { Splitter } from '../splitter.ts';
import { objection } from './guard.ts';
import { mayGiveLifetime, remainingCommand } from './lifetimes.ts';
import { decodeCommand, encodeCommand, isError, lineReply, respFraming, soleElement } from './resp.ts';
import type { Script } from './scripts.ts';
import type { Dialect, RedisUpstream } from './upstream.ts';

const OK = lineReply('+OK');
const QUEUED = lineReply('+QUEUED');
// Not -ERR, which phpredis turns into `false` instead of an exception.
const REFUSED = lineReply('-REFUSED queuecheck refused this command');
const NOSCRIPT = lineReply('-NOSCRIPT No matching script. Please use EVAL.');
const EXECABORT = lineReply('-EXECABORT Transaction discarded because of previous errors.');
const MULTI = encodeCommand(['MULTI']);
const EXEC = encodeCommand(['EXEC']);
const UNWATCH = encodeCommand(['UNWATCH']);

/** They change nothing, although the command table does not call them read-only. */
const HARMLESS = new Set(['watch', 'unwatch', 'time', 'publish']);

/** A command as a client sent it. */
interface Call {
  /** In lower case. */
  name: string;
  args: Buffer[];
  bytes: Buffer;
  script?: Script;
}

/** One Redis client. The gate keeps its MULTI queue, so that clients can share a link to the server. */
export class RedisSession implements Session {
  readonly server = 'redis';
  readonly #upstream: RedisUpstream;
  readonly #splitter = new Splitter(respFraming());
  #dialect: Dialect;
  #privateLink: Promise<Link> | undefined;
  #transaction: { calls: Call[]; spoiled: boolean } | undefined;

  constructor(upstream: RedisUpstream) {
    this.#upstream = upstream;
    this.#dialect = upstream.resp2;
  }

  read(chunk: Buffer): Request[] {
    return this.#splitter.push(chunk).map((bytes) => {
      const [name, ...args] = decodeCommand(bytes);
      if (!name) throw new Error('a command is empty');
      return this.#request(this.#withScript({ name: name.toString().toLowerCase(), args, bytes }));
    });
  }

  async release(): Promise<void> {
    const link = await this.#privateLink;
    if (!link) return;
    await this.#upstream.answered();
    await link.close();
  }

  /** Remembers scripts, and turns EVALSHA of a known one into EVAL. */
  #withScript(call: Call): Call {
    const { scripts } = this.#upstream;
    const [first, ...rest] = call.args;
    if (!first) return call;
    if (call.name.startsWith('evalsha')) {
      const script = scripts.withSha(first);
      if (!script) return call;
      const name = call.name.replace('sha', '');
      const args = [script.source, ...rest];
      return { name, args, bytes: encodeCommand([name, ...args]), script };
    }
    if (call.name.startsWith('eval')) call.script = scripts.learn(first);
    else if (call.name === 'script' && first.toString().toLowerCase() === 'load' && rest[0])
      scripts.learn(rest[0]);
    return call;
  }

  #request(call: Call): Request {
    const { prefix } = this.#upstream;
    // The guard needs only the start of each argument, however large the payload.
    const starts = call.args.map((arg) => arg.toString('latin1', 0, prefix.length + 32));
    const reason = objection(call.name, starts, prefix);
    if (reason) return this.#stop(call, reason);

    const transaction = this.#transaction;
    if (!transaction) return this.#handshake(call) ?? this.#single(call);
    switch (call.name) {
      case 'multi':
      case 'watch':
        return answered(lineReply(`-ERR ${call.name.toUpperCase()} inside MULTI is not allowed`));
      case 'auth':
      case 'hello':
      case 'quit':
      case 'select':
        return this.#stop(call, 'the gate does not support it inside MULTI');
      case 'discard':
        this.#transaction = undefined;
        return { run: () => this.#discard(OK) };
      case 'exec':
        this.#transaction = undefined;
        return transaction.spoiled
          ? { run: () => this.#discard(EXECABORT) }
          : this.#exec(call, transaction.calls);
      default:
        transaction.calls.push(call);
        return answered(QUEUED);
    }
  }

  #stop(call: Call, reason: string): Request {
    if (this.#transaction) this.#transaction.spoiled = true;
    const stopped = `Stopped the Redis command ${this.#text(call)}: ${reason}`;
    return { ...answered(lineReply(`-STOPPED ${stopped}`)), stopped };
  }

  /** What passes freely. The gate answers what it can, so that connecting takes no real time. */
  #handshake(call: Call): Request | undefined {
    const dialect = this.#dialect;
    switch (call.name) {
      case 'hello':
        return this.#hello(call.args[0]?.toString() ?? String(dialect.version));
      case 'multi':
        this.#transaction = { calls: [], spoiled: false };
        return answered(OK);
      case 'auth':
      case 'select':
        return answered(OK);
      case 'client':
        return answered(call.args.length > 1 ? OK : lineReply(dialect.version === 3 ? '_' : '$-1'));
      case 'quit':
        return { ...answered(OK), last: true };
      case 'evalsha':
      case 'evalsha_ro':
        // No step, so that a script costs one step whether or not it had to be sent again.
        return answered(NOSCRIPT);
      case 'command':
      case 'discard':
      case 'echo':
      case 'exec':
      case 'info':
      case 'ping':
      case 'script':
        return { run: () => this.#send(dialect.link, [call.bytes], false) };
      default:
        return undefined;
    }
  }

  #hello(version: string): Request {
    const dialect = [this.#upstream.resp2, this.#upstream.resp3].find(
      (each) => String(each.version) === version,
    );
    if (!dialect) return answered(lineReply('-NOPROTO unsupported protocol version'));
    if (!isError(dialect.greeting)) this.#dialect = dialect;
    return answered(dialect.greeting);
  }

  #single(call: Call): Request {
    const dialect = this.#dialect;
    const run = async (): Promise<Outcome> => {
      if (hasFlag(call.name, 'blocking')) {
        // Inside MULTI nothing blocks. On the shared link, so that EXEC does not end a WATCH.
        const { reply, applied } = await this.#send(dialect.link, [MULTI, call.bytes, EXEC], writes(call));
        return { reply: soleElement(await reply), applied };
      }
      if (call.name === 'watch') this.#privateLink ??= this.#upstream.openPrivateLink(dialect);
      const link = (await this.#privateLink) ?? dialect.link;
      const applied = writes(call);
      const sweeps = applied && (call.script?.mayGiveLifetime ?? mayGiveLifetime(call.name));
      const { reply } = await this.#upstream.send(link, [this.#inVirtualTime(call)], sweeps);
      return { reply, applied };
    };
    return { run, step: { text: () => this.#text(call), refuse: () => Promise.resolve({ reply: REFUSED }) } };
  }

  #exec(exec: Call, calls: Call[]): Request {
    const dialect = this.#dialect;
    return {
      run: async () => {
        const commands = [MULTI, ...calls.map((call) => this.#inVirtualTime(call)), EXEC];
        return this.#send((await this.#privateLink) ?? dialect.link, commands, calls.some(writes));
      },
      step: {
        text: () => ['MULTI', ...calls.map((call) => this.#text(call)), 'EXEC'].join('; '),
        refuse: () => this.#discard(refusalOfExec(exec, calls.length)),
      },
    };
  }

  async #discard(reply: Buffer): Promise<Outcome> {
    const link = await this.#privateLink;
    if (link) await (await this.#send(link, [UNWATCH], false)).reply;
    return { reply };
  }

  async #send(link: Link, commands: Buffer[], mayWrite: boolean): Promise<Outcome> {
    const { reply } = await this.#upstream.send(link, commands, mayWrite);
    return { reply, applied: mayWrite };
  }

  #inVirtualTime({ name, args: [key], bytes }: Call): Buffer {
    if (!key || (name !== 'ttl' && name !== 'pttl')) return bytes;
    return remainingCommand(key, this.#upstream.now, name === 'ttl' ? 1 : 1000);
  }

  #text({ name, args }: Call): string {
    const { describe } = this.#upstream;
    return describe([name.toUpperCase(), ...args.map((arg) => describe(arg.toString(), 48))].join(' '), 240);
  }
}

/**
 * phpredis 5 waits for a reply to each queued command, even after an error in place of them all. So
 * clients that spell EXEC in upper case, as it does and ioredis does not, get one error a command.
 */
function refusalOfExec({ bytes }: Call, queued: number): Buffer {
  if (queued === 0 || !bytes.equals(EXEC)) return REFUSED;
  return Buffer.concat([lineReply(`*${queued}`), ...Array.from({ length: queued }, () => REFUSED)]);
}

function writes({ name }: Call): boolean {
  return !hasFlag(name, 'readonly') && !HARMLESS.has(name);
}
