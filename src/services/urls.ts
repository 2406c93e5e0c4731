import { userInfo } from 'node:os';
import type { RedisOptions } from 'ioredis';
import type { ClientConfig } from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';
import { messageOf, UsageError } from '../errors.ts';
import type { Server } from '../gate/command.ts';

export const SERVER_NAMES: Record<Server, string> = { redis: 'Redis', postgres: 'Postgres' };

export const URL_VARIABLES: Record<Server, string> = {
  redis: 'QUEUECHECK_REDIS_URL',
  postgres: 'QUEUECHECK_POSTGRES_URL',
};

const URL_FORMS: Record<Server, string> = {
  redis: 'redis://[user:password@]host[:port][/db], rediss://... or redis+unix:///path/to/socket',
  postgres: 'postgresql://user[:password]@host[:port]/db or postgresql://user@/db?host=/socket/dir',
};

type RedisAddress = Pick<RedisOptions, 'path' | 'host' | 'port' | 'username' | 'password' | 'db' | 'tls'>;

/** ioredis settings for a URL. ioredis itself reads no `redis+unix:`, and takes nonsense for localhost. */
export function redisOptions(url: string): RedisAddress {
  return parseAs('redis', () => {
    const { protocol, hostname, port, pathname, username, password, searchParams } = new URL(url);
    const isSocket = protocol === 'redis+unix:';
    const db = searchParams.get('db') ?? (isSocket ? '' : pathname.slice(1));
    if (!/^\d*$/.test(db)) return undefined;
    const session = {
      username: decodeURIComponent(username) || searchParams.get('username') || undefined,
      password: decodeURIComponent(password) || searchParams.get('password') || undefined,
      db: Number(db),
    };
    if (isSocket) {
      return !hostname && /^\/./.test(pathname)
        ? { ...session, path: decodeURIComponent(pathname) }
        : undefined;
    }
    if (!/^rediss?:$/.test(protocol) || !hostname) return undefined;
    return {
      ...session,
      host: hostname.replace(/^\[(.*)\]$/, '$1'),
      port: Number(port || 6379),
      tls: protocol === 'rediss:' ? {} : undefined,
    };
  });
}

/** pg settings for a URL, with no gap that pg would fill from the PG* variables or `~/.pgpass`. */
export function postgresConfig(url: string): ClientConfig {
  return parseAs('postgres', () => {
    if (!/^postgres(ql)?:\/\//.test(url)) return undefined;
    const given = parseIntoClientConfig(url);
    if (!given.host) return undefined;
    const user = given.user || userInfo().username;
    return {
      ssl: false,
      sslnegotiation: 'postgres',
      application_name: 'queuecheck',
      client_encoding: 'UTF8',
      ...given,
      user,
      database: given.database || user,
      port: given.port || 5432,
      // pg takes an empty string for a gap.
      password: given.password || (() => ''),
      options: given.options || ' ',
    };
  });
}

/** Neither the URL nor the parser's error is passed on: both may hold a password. */
function parseAs<Settings>(server: Server, parse: () => Settings | undefined): Settings {
  let advice = `Write it as ${URL_FORMS[server]}, and percent-encode special characters in the password.`;
  try {
    const settings = parse();
    if (settings) return settings;
  } catch (error) {
    const isFileError = error instanceof Error && 'syscall' in error;
    if (isFileError) advice = `It names a file that cannot be read: ${messageOf(error)}`;
  }
  throw new UsageError(`The ${SERVER_NAMES[server]} URL is not valid. ${advice}`);
}
