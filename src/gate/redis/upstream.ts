import { Inconclusive } from '../../errors.ts';
import type { Namespace } from '../../services/types.ts';
import { EPOCH } from '../command.ts';
import type { Link } from '../link.ts';
import type { Session } from '../session.ts';
import type { Describe } from '../text.ts';
import { connectRedis } from './connect.ts';
import { sweepCommand } from './lifetimes.ts';
import { encodeCommand, isError } from './resp.ts';
import { Scripts } from './scripts.ts';
import { RedisSession } from './session.ts';

type Place = NonNullable<Namespace['redis']>;

/** The sweep runs KEYS after every write, which takes time in proportion to the whole database. */
const MOST_KEYS = 10_000;

/** Errors that are the server's own. A client that saw one would seem to fail with no fault injected. */
const DISTRESS = /-(OOM|MISCONF|LOADING|READONLY|MASTERDOWN|NOREPLICAS|BUSY) /;

const DELETE_ALL = `for _, key in ipairs(redis.call('KEYS', ARGV[1] .. '*')) do redis.call('DEL', key) end`;

/** A version of RESP, with the link that all its clients share and the server's answer to HELLO. */
export interface Dialect {
  version: 2 | 3;
  link: Link;
  greeting: Buffer;
}

/** The gate's side of a Redis server. */
export class RedisUpstream {
  readonly prefix: string;
  readonly describe: Describe;
  readonly resp2: Dialect;
  readonly resp3: Dialect;
  readonly scripts = new Scripts();
  readonly #url: string;
  #latest?: { link: Link; reply: Promise<Buffer> };
  #now = EPOCH;
  #sweep: Buffer;

  static async open(place: Place, describe: Describe): Promise<RedisUpstream> {
    const resp2 = await openDialect(place.url, 2);
    try {
      const [size] = await resp2.link.send(encodeCommand(['DBSIZE']));
      const keys = Number(expectSuccess(size).subarray(1).toString());
      if (keys > MOST_KEYS) {
        throw new Inconclusive(
          `This Redis database holds ${keys} keys, and a check can share one with at most ${MOST_KEYS}. ` +
            'Choose an empty database number, as in redis://host:6379/9.',
        );
      }
      return new RedisUpstream(place, describe, resp2, await openDialect(place.url, 3));
    } catch (error) {
      await resp2.link.close();
      throw error;
    }
  }

  private constructor({ url, prefix }: Place, describe: Describe, resp2: Dialect, resp3: Dialect) {
    this.#url = url;
    this.prefix = prefix;
    this.describe = describe;
    this.resp2 = resp2;
    this.resp3 = resp3;
    this.#sweep = sweepCommand(prefix, EPOCH);
  }

  get now(): number {
    return this.#now;
  }

  openSession(): Session {
    return new RedisSession(this);
  }

  /** For WATCH, whose state belongs to a connection. */
  async openPrivateLink({ version }: Dialect): Promise<Link> {
    return (await openDialect(this.#url, version)).link;
  }

  /**
   * Resolves as soon as the commands are on their way, so that a reading of the stored state can share
   * their round trip. The reply is the last command's. The sweep goes right behind those that may set a lifetime.
   */
  async send(link: Link, commands: Buffer[], sweeps: boolean): Promise<{ reply: Promise<Buffer> }> {
    // The server keeps the order of one link only.
    while (link !== this.#latest?.link && this.#latest?.link.busy) await this.answered();
    const reply = link.send(...commands, ...(sweeps ? [this.#sweep] : [])).then((replies) => {
      const distress = replies.find((each) => isError(each) && DISTRESS.test(each.toString()));
      if (distress) throw new Inconclusive(`Redis is in trouble: ${distress.subarray(1).toString().trim()}`);
      const [last, swept] = replies.slice(commands.length - 1);
      if (!last) throw new Error('There was nothing to send');
      if (swept) expectSuccess(swept);
      return last;
    });
    this.#latest = { link, reply };
    return { reply };
  }

  /** Resolves once the server has answered all that was sent, or never will. */
  async answered(): Promise<void> {
    await this.#latest?.reply.catch(() => {});
  }

  async setClock(now: number): Promise<void> {
    this.#moveClock(now);
    await this.#run(this.#sweep);
  }

  async reset(): Promise<void> {
    this.#moveClock(EPOCH);
    await this.#run(encodeCommand(['EVAL', DELETE_ALL, 0, this.prefix]));
  }

  async close(): Promise<void> {
    await Promise.all([this.resp2.link.close(), this.resp3.link.close()]);
  }

  #moveClock(now: number): void {
    if (now !== this.#now) this.#sweep = sweepCommand(this.prefix, now);
    this.#now = now;
  }

  async #run(command: Buffer): Promise<void> {
    const { reply } = await this.send(this.resp2.link, [command], false);
    expectSuccess(await reply);
  }
}

async function openDialect(url: string, version: 2 | 3): Promise<Dialect> {
  const link = await connectRedis(url);
  const [greeting] = await link.send(encodeCommand(['HELLO', version]));
  return { version, link, greeting };
}

function expectSuccess(reply: Buffer): Buffer {
  if (!isError(reply)) return reply;
  throw new Inconclusive(
    `Redis rejected a command that the gate needs: ${reply.subarray(1).toString().trim()}`,
  );
}
