// Servers as a company would run them: on TCP, with TLS, and with a password.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chown, readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findPostgres } from '../../src/services/local-postgres.ts';
import { findRedis } from '../../src/services/local-redis.ts';
import { isListening, isRoot, launch, makeServerFolder } from '../../src/services/throwaway.ts';
import { sql } from '../services/clients.ts';

const run = promisify(execFile);

export const PASSWORD = 's3cret/@word';
export const ENCODED = encodeURIComponent(PASSWORD);

export interface SecuredServer {
  /** Over TLS, with this password. */
  url(this: void, password?: string): string;
  /** Over the server's private socket, with all rights. */
  adminUrl: string;
  certificate: string;
  stop(this: void): Promise<void>;
}

async function makeCertificate(folder: string): Promise<{ cert: string; key: string }> {
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  await run('openssl', [...request.split(' '), '-out', cert, '-keyout', key]);
  return { cert, key };
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

export async function securedRedis(): Promise<SecuredServer> {
  const folder = await makeServerFolder('redis', 'redis.sock');
  const [socket, settings, port] = [join(folder, 'redis.sock'), join(folder, 'redis.conf'), await freePort()];
  const { cert, key } = await makeCertificate(folder);
  await writeFile(
    settings,
    `port 0\nunixsocket "${socket}"\nsave ""\nrequirepass "${PASSWORD}"\nbind 127.0.0.1\n` +
      `tls-port ${port}\ntls-auth-clients no\ntls-cert-file "${cert}"\ntls-key-file "${key}"\n`,
  );
  const program = findRedis() ?? 'redis-server';
  return {
    stop: await launch({
      program,
      args: [settings],
      folder,
      stopSignal: 'KILL',
      isReady: () => isListening(socket),
    }),
    url: (password = ENCODED) => `rediss://:${password}@127.0.0.1:${port}`,
    adminUrl: `redis+unix://${socket}?password=${ENCODED}`,
    certificate: cert,
  };
}

/** The role `tester` may create schemas, and has no other privilege. */
export async function securedPostgres(): Promise<SecuredServer> {
  const bin = (await findPostgres()) ?? '';
  const folder = await makeServerFolder('postgres', 'unused');
  const { cert, key } = await makeCertificate(folder);
  const [data, rules, port] = [join(folder, 'data'), join(folder, 'hba.conf'), await freePort()];
  await writeFile(rules, 'local all admin trust\nhostssl all tester 127.0.0.1/32 scram-sha-256\n');
  // Postgres refuses to run as root.
  const owner = isRoot ? { uid: 65534, gid: 65534 } : undefined;
  if (owner) for (const path of [folder, key]) await chown(path, owner.uid, owner.gid);
  await run(join(bin, 'initdb'), ['-D', data, '-U', 'admin', '--no-sync', '--no-locale'], {
    ...owner,
    cwd: folder,
  });
  const settings = [
    'ssl=on',
    'fsync=off',
    `ssl_cert_file=${cert}`,
    `ssl_key_file=${key}`,
    `hba_file=${rules}`,
  ];
  const stop = await launch({
    program: join(bin, 'postgres'),
    args: [
      '-D',
      data,
      '-h',
      '127.0.0.1',
      '-k',
      folder,
      '-p',
      `${port}`,
      ...settings.map((each) => `--${each}`),
    ],
    folder,
    stopSignal: 'QUIT',
    spawnOptions: owner,
    isReady: async () => /^ready/m.test(await readFile(join(data, 'postmaster.pid'), 'utf8').catch(() => '')),
  });
  const adminUrl = `postgresql://admin@/postgres?host=${folder}&port=${port}`;
  await sql(adminUrl, `CREATE ROLE tester LOGIN PASSWORD '${PASSWORD}'`);
  await sql(adminUrl, 'GRANT CREATE ON DATABASE postgres TO tester');
  return {
    stop,
    url: (password = ENCODED) =>
      `postgresql://tester:${password}@127.0.0.1:${port}/postgres?sslmode=verify-full&sslrootcert=${cert}`,
    adminUrl,
    certificate: cert,
  };
}
