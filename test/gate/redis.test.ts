import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Inconclusive } from '../../src/errors.ts';
import { EPOCH } from '../../src/gate/command.ts';
import type { Gate } from '../../src/gate/gate.ts';
import { redisOptions } from '../../src/services/urls.ts';
import { describeWith } from '../support/servers.ts';
import { Actor, failureOf, useGate } from './fixture.ts';

describeWith(['redis'], 'the Redis gate', () => {
  let gate: Gate;
  let actor: Actor;
  let redis: Redis;
  let free: Redis;
  let url: string;
  let prefix: string;
  let key: string;
  useGate(['redis'], (opened, namespace) => {
    gate = opened;
    ({ url, prefix } = namespace.redis!);
    key = `${prefix}k`;
    actor = new Actor(gate);
    redis = actor.door.redis();
    free = gate.freeDoor().redis();
  });

  it.each([2, 3] as const)('holds a command, then its reply, in RESP%i', async (protocol) => {
    let answered = false;
    const client = actor.door.redis({ protocol });
    const reply = client.hset(key, 'a', '1').then(() => (answered = true));
    const command = await actor.next();
    expect(await free.exists(key)).toBe(0);
    expect(await command.pass()).toBe('applied');
    expect(await free.exists(key)).toBe(1);
    expect(answered).toBe(false);
    command.deliver();
    await reply;
    expect(await actor.step(client.hgetall(key))).toEqual({
      passage: 'quiet',
      text: 'HGETALL k',
      result: { a: '1' },
    });
  });

  it('keeps the order of commands that go by different links, though it waits for no reply', async () => {
    const watcher = actor.door.redis();
    await actor.step(watcher.watch(key));
    // The server takes in a large command over several turns, in which a small one could get ahead.
    const large = 'x'.repeat(2 ** 21);
    for (const [index, client] of [actor.door.redis({ protocol: 2 }), watcher, redis].entries()) {
      void client.append(key, large);
      const command = await actor.next();
      await command.pass();
      expect(await free.strlen(key)).toBe((index + 1) * large.length);
      command.deliver();
    }
  });

  it('announces a pipeline at once, and keeps free replies in their place', async () => {
    const replies = redis.pipeline().incr(key).ping().incr(key).exec();
    const first = await actor.next();
    expect(actor.held).toHaveLength(1);
    await first.pass();
    first.deliver();
    expect((await actor.step(replies)).result?.map(([, reply]) => reply)).toEqual([1, 'PONG', 2]);
  });

  it('makes one step of MULTI to EXEC, and discards a refused one', async () => {
    const transaction = () => redis.multi().incr(key).incr(key).exec();
    expect(String(await actor.refuse(transaction()))).toContain('REFUSED');
    const { text, result } = await actor.step(transaction());
    expect(text).toBe('MULTI; INCR k; INCR k; EXEC');
    expect(result?.map(([, reply]) => reply)).toEqual([1, 2]);
  });

  it('keeps a WATCH, through a blocking pop and no further than a refusal', async () => {
    await actor.step(redis.watch(key));
    await actor.step(redis.blpop(`${prefix}list`, 0));
    await free.set(key, 'theirs');
    expect((await actor.step(redis.multi().set(key, 'mine').exec())).result).toBeNull();

    await actor.step(redis.watch(key));
    await actor.refuse(redis.multi().set(key, 'mine').exec());
    await free.set(key, 'theirs');
    expect((await actor.step(redis.multi().set(key, 'mine').exec())).result).toEqual([[null, 'OK']]);
  });

  it('makes one step of a script, whether or not it was known', async () => {
    const script = `return redis.call('INCR', KEYS[1])`;
    const sha = createHash('sha1').update(script).digest('hex');
    const call = () => redis.evalsha(sha, 1, key).catch(() => redis.eval(script, 1, key));
    const [first, second] = [await actor.step(call()), await actor.step(call())];
    expect([first.result, second.result]).toEqual([1, 2]);
    expect(second.text).toBe(first.text);
  });

  it.each([2, 3] as const)('answers blocking pops at once in RESP%i', async (protocol) => {
    const client = gate.freeDoor().redis({ protocol });
    expect(await client.blpop(key, 0)).toBeNull();
    expect(await client.bzpopmin(key, 0)).toBeNull();
    expect(await client.blmove(key, `${key}2`, 'LEFT', 'LEFT', 0)).toBeNull();
    await client.rpush(key, 'a');
    expect(await client.blpop(key, 0)).toEqual([key, 'a']);
  });

  it('keeps a refused command from the server', async () => {
    expect(String(await actor.refuse(redis.incr(key)))).toContain('REFUSED');
    expect((await actor.step(redis.incr(key))).result).toBe(1);
  });

  it('rejects a dropped command, does not resend it, and reconnects for the next', async () => {
    for (const count of [2, 4]) {
      const retried = redis.incr(key).catch(() => redis.incr(key));
      const command = await actor.next();
      await command.pass();
      await command.drop();
      expect((await actor.step(retried)).result).toBe(count);
    }
  });

  it('lets nothing through after a cut', async () => {
    const held = failureOf(redis.incr(key));
    const command = await actor.next();
    await actor.door.cut();
    expect(await command.pass()).toBe('quiet');
    expect(await held).toBeInstanceOf(Error);
    expect(await failureOf(redis.incr(key))).toBeInstanceOf(Error);
    expect(await failureOf(redis.duplicate().incr(key))).toBeInstanceOf(Error);
    expect(await free.exists(key)).toBe(0);
  });

  it('carries a large value, and describes it briefly', async () => {
    const value = 'x'.repeat(8 << 20);
    expect((await actor.step(redis.set(key, value))).text).toMatch(/^SET k x{47}…$/);
    expect((await free.get(key)) === value).toBe(true);
  });

  describe('lifetimes', () => {
    it.each([
      ['EX', () => free.set(key, 1, 'EX', 10)],
      ['PX, rounded up', () => free.set(key, 1, 'PX', 9500)],
      ['EXAT', () => free.set(key, 1, 'EXAT', EPOCH + 15)],
      ['a script', () => free.eval(`redis.call('SETEX', ARGV[1], 10, 1)`, 0, key)],
      ['MULTI', () => free.multi().set(key, 1).expire(key, 10).exec()],
    ])('follow the virtual clock when set by %s', async (_, write) => {
      await gate.setClock(EPOCH + 5);
      await write();
      await gate.setClock(EPOCH + 14);
      expect([await free.ttl(key), await free.pttl(key)]).toEqual([1, 1000]);
      await gate.setClock(EPOCH + 15);
      expect(await free.exists(key)).toBe(0);
    });

    it('do not end in real time', async () => {
      await free.set(key, 1, 'PX', 200);
      await sleep(300);
      expect(await free.exists(key)).toBe(1);
    });

    it('start from the epoch again after a reset', async () => {
      await gate.setClock(EPOCH + 100);
      await gate.reset();
      await free.set(key, 1, 'EX', 10);
      await gate.setClock(EPOCH + 10);
      expect(await free.exists(key)).toBe(0);
    });
  });

  it('leaves other keys and their lifetimes alone', async () => {
    const direct = new Redis(redisOptions(url));
    const theirs = `other:${key}`;
    onTestFinished(() => direct.del(theirs).then(() => direct.disconnect()));
    await direct.set(theirs, 1, 'EX', 100);
    await free.set(key, 1);
    await gate.setClock(EPOCH + 1000);
    await gate.reset();
    expect(await direct.exists(key)).toBe(0);
    expect(await direct.ttl(theirs)).toBeGreaterThan(0);
    expect(await direct.ttl(theirs)).toBeLessThanOrEqual(100);
  });

  it('stops and names commands that reach outside the prefix', async () => {
    const commands = [
      ['CONFIG', 'GET', 'port'],
      ['SELECT', '1'],
      ['KEYS', '*'],
      ['SCAN', '0'],
      ['MGET', key, 'jobs'],
      ['EVAL', 'return 1', '1', 'jobs'],
      ['COPY', key, key, 'DB', '1'],
      ['NOSUCH', key],
    ] as const;
    for (const [name, ...args] of commands) {
      expect(String(await failureOf(redis.call(name, ...args)))).toContain('STOPPED');
      expect(actor.errors.pop()).toSatisfy(
        (error) => error instanceof Inconclusive && error.message.includes(name),
      );
    }
    expect(actor.held).toEqual([]);
    expect(String(await failureOf(free.multi().set(key, 1).get('jobs').exec()))).toContain('EXECABORT');
    expect(await free.keys(`${prefix}*`)).toEqual([]);
    expect(await free.scan(0, 'MATCH', `${prefix}*`, 'COUNT', 100_000)).toEqual(['0', []]);
  });
});
