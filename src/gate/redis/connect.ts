import { connect as connectPlain, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { Inconclusive } from '../../errors.ts';
import { redisOptions } from '../../services/urls.ts';
import { connecting } from '../../supervise/connections.ts';
import { Link } from '../link.ts';
import { encodeCommand, isError, respFraming } from './resp.ts';

/** Connects, logs in and selects the database. */
export async function connectRedis(url: string): Promise<Link> {
  const { username, password = '', db, ...address } = redisOptions(url);
  const steps: (string | number)[][] = [];
  if (username) steps.push(['AUTH', username, password]);
  else if (password) steps.push(['AUTH', password]);
  steps.push(db ? ['SELECT', db] : ['PING']);

  const link = new Link('Redis', await connecting(async () => openSocket(address)), respFraming());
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

function openSocket({ path, host = '', port = 0, tls }: ReturnType<typeof redisOptions>): Socket {
  if (path) return connectPlain(path);
  if (!tls) return connectPlain({ host, port }).setNoDelay();
  return connectTls({ host, port, servername: isIP(host) ? undefined : host }).setNoDelay();
}
