import { connect as connectPlain, isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { connect as connectTls } from 'node:tls';
import { Inconclusive } from '../../errors.ts';
import { Link } from '../link.ts';
import { encodeCommand, isError, respFraming } from './resp.ts';

/** Logs in. Takes `redis[s]://user:password@host:port/db` and `redis+unix:///path?db=&username=&password=`. */
export async function connectRedis(address: string): Promise<Link> {
  if (!URL.canParse(address)) throw new Inconclusive('The Redis URL is malformed');
  const url = new URL(address);
  const username = url.searchParams.get('username') ?? unescape(url.username);
  const password = url.searchParams.get('password') ?? unescape(url.password);
  const db = url.searchParams.get('db') ?? (url.protocol === 'redis+unix:' ? '' : url.pathname.slice(1));
  const steps = [
    ...(password || username ? [['AUTH', ...(username ? [username] : []), password]] : []),
    ...(Number(db) === 0 ? [] : [['SELECT', db]]),
    ['PING'],
  ];

  const link = new Link('Redis', openSocket(url), respFraming());
  const replies = await link.send(...steps.map(encodeCommand));
  const failed = replies.findIndex(isError);
  if (failed < 0) return link;
  await link.close();
  // The error's code only: its text may repeat the password.
  const code = /\w+/.exec(String(replies[failed]))?.[0];
  throw new Inconclusive(
    `Redis answered ${steps[failed]?.[0]} with ${code}. Check the user, password and database number in its URL.`,
  );
}

function openSocket(url: URL): Socket {
  const host = url.hostname.replace(/^\[(.*)\]$/, '$1');
  const port = Number(url.port || 6379);
  switch (url.protocol) {
    case 'redis:':
      return connectPlain({ host, port }).setNoDelay();
    case 'rediss:':
      return connectTls({ host, port, servername: isIP(host) ? undefined : host }).setNoDelay();
    case 'redis+unix:':
      return connectPlain(unescape(url.pathname));
    default:
      throw new Inconclusive('A Redis URL starts with redis://, rediss:// or redis+unix://');
  }
}
