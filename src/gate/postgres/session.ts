import { answered, type Outcome, type Request, type Session } from '../session.ts';
import { Splitter } from '../splitter.ts';
import type { Backend } from './backend.ts';
import type { Reading } from './reading.ts';
import type { PostgresUpstream } from './upstream.ts';
import {
  asksForEncryption,
  boundValues,
  clientFraming,
  errorReply,
  hasError,
  type Message,
  messagesOf,
  stringAt,
} from './wire.ts';

const NO_ENCRYPTION = Buffer.from('N');
const INSUFFICIENT_RESOURCES = '53000';
const INSUFFICIENT_PRIVILEGE = '42501';
// Laravel tells lost connections and deadlocks by their messages. This one looks like neither.
const REFUSED = 'queuecheck refused this statement';

/** SQL that a group of messages runs, with the body of its Bind message, if any. */
interface Execution {
  sql: string;
  bind?: Buffer;
}

/** One Postgres client. It borrows a backend at its first statement. */
export class PostgresSession implements Session {
  readonly server = 'postgres';
  readonly #upstream: PostgresUpstream;
  readonly #splitter = new Splitter(clientFraming());
  readonly #prepared = new Map<string, string>();
  readonly #portals = new Map<string, Execution>();
  #started = false;
  #interrupted = false;
  /** In its open transaction. */
  #mayHaveWritten = false;
  #borrowing: Promise<Backend> | undefined;
  #backend: Backend | undefined;

  constructor(upstream: PostgresUpstream) {
    this.#upstream = upstream;
  }

  read(chunk: Buffer): Request[] {
    return this.#splitter
      .push(chunk)
      .map((bytes) => (this.#started ? this.#request(bytes) : this.#start(bytes)));
  }

  inTransaction(): boolean {
    return this.#status !== 'I';
  }

  blocks(work: Promise<unknown>): Promise<boolean> {
    return this.#upstream.locks.blocks(work, () => this.#backend);
  }

  async interrupt(): Promise<void> {
    this.#interrupted = true;
    if (this.#backend?.link.busy) await this.#upstream.terminate(this.#backend);
  }

  async release(): Promise<void> {
    // If the login failed, the statement that needed it has said so.
    const backend = await this.#borrowing?.catch(() => undefined);
    this.#backend = undefined;
    if (backend) await this.#upstream.giveBack(backend);
  }

  get #status(): string {
    return this.#backend?.status ?? 'I';
  }

  #start(packet: Buffer): Request {
    this.#started = !asksForEncryption(packet);
    return answered(this.#started ? this.#upstream.greeting : NO_ENCRYPTION);
  }

  #request(group: Buffer): Request {
    const messages = messagesOf(group);
    const executions = messages.map((message) => this.#track(message)).filter((each) => each !== undefined);
    const text = () => executions.map((execution) => this.#text(execution)).join('; ');
    const ending = messages.at(-1)?.type;
    if (ending === 'X') return { ...answered(Buffer.alloc(0)), last: true };
    if (ending !== 'Q' && ending !== 'S') {
      return this.#stop(text(), 'the gate does not support Flush (as cursors use it) or FunctionCall');
    }

    const readings = executions.map(({ sql }) => this.#upstream.read(sql));
    for (const { objection, deallocates } of readings) {
      if (objection) return this.#stop(text(), objection);
      for (const name of deallocates) this.#prepared.delete(name);
    }
    const run = () => this.#run(group, readings);
    if (readings.every(({ isHousekeeping }) => isHousekeeping)) return { run };
    return { run, step: { text, refuse: () => this.#refuse(readings) } };
  }

  /** Follows prepared statements and portals, and gives what the message executes. */
  #track({ type, body }: Message): Execution | undefined {
    if (!'QPBEC'.includes(type)) return undefined;
    const [first, next] = stringAt(body, 0);
    switch (type) {
      case 'Q':
        return { sql: first };
      case 'E':
        return this.#portals.get(first) ?? { sql: `FETCH ${first}` };
      case 'P':
        this.#prepared.set(first, stringAt(body, next)[0]);
        break;
      case 'B': {
        const [name] = stringAt(body, next);
        this.#portals.set(first, { sql: this.#prepared.get(name) ?? `EXECUTE ${name}`, bind: body });
        break;
      }
      case 'C':
        (first.startsWith('S') ? this.#prepared : this.#portals).delete(first.slice(1));
    }
    return undefined;
  }

  async #run(group: Buffer, readings: Reading[]): Promise<Outcome> {
    const backend = this.#backend ?? (await this.#borrow());
    this.#upstream.used = true;
    backend.tookSessionLock ||= readings.some(({ takesSessionLock }) => takesSessionLock);
    const reply = await backend.run(group);
    const mayWrite = readings.some((reading) => reading.mayWrite);
    const mayHaveWritten = this.#mayHaveWritten || mayWrite;
    this.#mayHaveWritten = mayHaveWritten && backend.status !== 'I';
    if (!mayHaveWritten) return { reply };
    const commits = readings.some((reading) => reading.commits);
    // Among several statements, a COMMIT may have succeeded whatever came after it.
    if (commits && readings.reduce((sum, { statements }) => sum + statements, 0) > 1)
      return { reply, applied: true };
    const visible = commits || (backend.status === 'I' && mayWrite);
    return { reply, applied: visible && !hasError(reply) };
  }

  async #borrow(): Promise<Backend> {
    this.#borrowing ??= this.#upstream.borrow();
    const backend = await this.#borrowing;
    if (this.#interrupted) throw new Error('The connection was broken while it was being opened');
    this.#backend = backend;
    return backend;
  }

  /** The client sees no ParseComplete, so it knows that a Parse in the group was not carried out. */
  async #refuse(readings: Reading[]): Promise<Outcome> {
    if (readings.some(({ commits }) => commits)) await this.#backend?.rollBack();
    return { reply: errorReply(INSUFFICIENT_RESOURCES, REFUSED, this.#status) };
  }

  #stop(text: string, reason: string): Request {
    const stopped = `Stopped the statement ${text}: ${reason}`;
    return {
      stopped,
      run: () => Promise.resolve({ reply: errorReply(INSUFFICIENT_PRIVILEGE, stopped, this.#status) }),
    };
  }

  #text({ sql, bind }: Execution): string {
    const { describe } = this.#upstream;
    const values = (bind ? boundValues(bind) : []).map((value) => describe(value, 32)).join(', ');
    return describe(sql, 200) + (values && ` [${describe(values, 120)}]`);
  }
}
