import { Redis } from 'ioredis';
import pg from 'pg';
import { postgresConfig, redisOptions } from '../../src/services/urls.ts';

export async function redisCall(
  url: string,
  command: string,
  ...args: (string | Buffer)[]
): Promise<unknown> {
  const redis = new Redis({ ...redisOptions(url), retryStrategy: () => null }).on('error', () => {});
  try {
    return await redis.call(command, ...args);
  } finally {
    redis.disconnect();
  }
}

/** The first column of each row. */
export async function sql(url: string, text: string): Promise<unknown[]> {
  const client = new pg.Client(postgresConfig(url));
  await client.connect();
  try {
    return (await client.query({ text, rowMode: 'array' })).rows.map((row) => row[0]);
  } finally {
    await client.end();
  }
}
