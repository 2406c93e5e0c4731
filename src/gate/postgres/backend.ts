import { serialize } from 'pg-protocol';
import { Inconclusive } from '../../errors.ts';
import { Link } from '../link.ts';
import { asker, connectPostgres } from './connect.ts';
import { errorIn, hasError, replaceError, serverFraming, statusOf } from './wire.ts';

const ROLLBACK = serialize.query('ROLLBACK');
const DISCARD_ALL = serialize.query('DISCARD ALL');
/** Out of memory, disk or connections, shutting down, or failing to read and write. No client is to blame. */
const DISTRESS = /^(53|57P|58)/;

/** One server process, lent to one client connection at a time. */
export class Backend {
  readonly pid: number;
  readonly link: Link;
  /** As of the last ReadyForQuery. */
  status = 'I';
  /** Advisory locks of the session outlast transactions. */
  tookSessionLock = false;
  /** Set by whoever cancels the running statement to break a deadlock. */
  deadlocked = false;

  /** Lets pg log in, with whatever method and encryption, then takes the stream from it. */
  static async open(url: string, settings: Record<string, string>): Promise<Backend> {
    const { client } = await connectPostgres(url, settings);
    const [row] = await asker(client)<{ pid: number }>('SELECT pg_backend_pid() AS pid');
    const { stream } = client.connection;
    stream.removeAllListeners('data');
    return new Backend(Number(row?.pid), new Link('Postgres', stream, serverFraming()));
  }

  private constructor(pid: number, link: Link) {
    this.pid = pid;
    this.link = link;
  }

  get mayHoldLocks(): boolean {
    return this.status !== 'I' || this.tookSessionLock || this.link.busy;
  }

  async run(group: Buffer): Promise<Buffer> {
    const [reply] = await this.link.send(group);
    this.status = statusOf(reply);
    const error = errorIn(reply);
    if (error && DISTRESS.test(error.code))
      throw new Inconclusive(`Postgres is in trouble: ${error.message}`);
    if (!this.deadlocked) return reply;
    this.deadlocked = false;
    return replaceError(reply, '40P01', 'deadlock detected');
  }

  async rollBack(): Promise<void> {
    if (this.status !== 'I') await this.run(ROLLBACK);
  }

  /** Makes it as good as new, or closes it. */
  async clean(): Promise<void> {
    await this.rollBack();
    if (hasError(await this.run(DISCARD_ALL))) await this.link.close();
    this.tookSessionLock = false;
  }
}
