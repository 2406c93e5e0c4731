import { expect, it } from 'vitest';
import { UsageError } from '../../src/errors.ts';
import { postgresConfig, redisOptions } from '../../src/services/urls.ts';

it.each([
  [
    'redis://u:p%40ss@cache.test:7000/3',
    { host: 'cache.test', port: 7000, username: 'u', password: 'p@ss', db: 3 },
  ],
  ['rediss://[::1]:7000', { host: '::1', tls: {} }],
  ['redis+unix:///a%20b/r.sock?db=2&password=x', { path: '/a b/r.sock', db: 2, password: 'x' }],
])('reads %s', (url, expected) => {
  expect(redisOptions(url)).toMatchObject(expected);
});

it.each([
  ['postgres://u:p%40ss@db.test:7000/app', { host: 'db.test', port: 7000, user: 'u', password: 'p@ss' }],
  ['postgresql://u@/app?host=/a/b', { host: '/a/b', user: 'u', database: 'app' }],
])('reads %s', (url, expected) => {
  expect(postgresConfig(url)).toMatchObject(expected);
});

it.each([
  ['', redisOptions],
  ['hunter2', redisOptions],
  ['redis://', redisOptions],
  ['redis://:hunter2@host:port', redisOptions],
  ['redis://:hunter2@host/one', redisOptions],
  ['postgres://u:hunter2@host/db', redisOptions],
  ['postgres:///db', postgresConfig],
  ['postgres://u:hunter2@host:port/db', postgresConfig],
  ['postgres://u:hunter2@host/db?sslrootcert=/no/such/file', postgresConfig],
  ['redis://:hunter2@host', postgresConfig],
])('refuses "%s" without showing its password', (url, parse) => {
  expect(() => parse(url)).toThrow(UsageError);
  expect(() => parse(url)).not.toThrow(/hunter2/);
});
