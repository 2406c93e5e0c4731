import { describe, expect, it } from 'vitest';
import { objection as sqlObjection } from '../../src/gate/postgres/guard.ts';
import { mayWrite, statementsOf } from '../../src/gate/postgres/sql.ts';
import { objection as redisObjection } from '../../src/gate/redis/guard.ts';

describe('the Redis guard', () => {
  const stops = (command: string) => {
    const [name = '', ...args] = command.split(' ');
    return redisObjection(name, args, 'p:') !== undefined;
  };

  it.each([
    'flushall',
    'flushdb async',
    'swapdb 0 1',
    'shutdown',
    'script flush',
    'client kill id 1',
    'rename p:a b',
    'move p:a 1',
    'scan 0 match p:* match *',
    'sort p:a store b',
    'subscribe p:a',
  ])('stops %s', (command) => expect(stops(command)).toBe(true));

  it.each([
    'set p:a b',
    'select 0',
    'script LOAD x',
    'eval x 1 p:a b',
    'xread count 1 streams p:a 0',
    'time',
  ])('allows %s', (command) => expect(stops(command)).toBe(false));
});

describe('the SQL guard', () => {
  const schemas = { own: 'mine', others: new Set(['public', 'jobs']) };
  const stops = (sql: string) => statementsOf(sql).some((words) => sqlObjection(words, schemas));

  it.each([
    'delete from public.jobs',
    'select 1; TRUNCATE "public" . "jobs"',
    'select * from jobs, jobs2, public.users',
    'delete from jobs.jobs using jobs',
    'alter table jobs set schema public',
    'SET search_path TO public',
    'set local search_path = mine, public',
    "set schema 'public'",
    "select set_config('search_path', 'public', false)",
    '/* tidy up */ drop schema mine cascade',
    'DROP DATABASE app',
    'alter system set fsync = off',
    'copy jobs from stdin',
  ])('stops %s', (sql) => expect(stops(sql)).toBe(true));

  it.each([
    'select jobs.id from jobs',
    'select "jobs"."id" from "mine"."jobs"',
    "insert into jobs values ('public.jobs; drop schema x', E'\\'public.x', $a$ public.x $a$) -- public.x",
    'set search_path to "mine"',
    'create schema if not exists mine',
    'select * from pg_catalog.pg_class, information_schema.tables',
  ])('allows %s', (sql) => expect(stops(sql)).toBe(false));
});

it.each([
  ['select * from "jobs" where (a = $1 or (b is null)) and c in (1, 2) for update skip locked', false],
  ["select exists(select * from rows where name = 'f(x)')", false],
  ['begin', false],
  ['commit', false],
  ['savepoint trans2', false],
  ['select claim_row($1)', true],
  ['select where app."claim" ($1)', true],
  ['select * from take_job()', true],
  ['select * into copy from jobs', true],
  ['with gone as (delete from jobs returning id) select * from gone', true],
  ["commit prepared 'x'", true],
  ['call reserve()', true],
])('whether %s may write: %s', (sql, writes) => {
  expect(statementsOf(sql).some(mayWrite)).toBe(writes);
});
