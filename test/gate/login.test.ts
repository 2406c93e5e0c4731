/** These tests need servers of their own, to lock, pause and stop. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import { expect, it, onTestFinished, vi } from 'vitest';
import { redisLocks } from '../../drivers/redis/locks.ts';
import { driverTarget } from '../../src/driver/target.ts';
import { runScenario } from '../../src/run/run.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import { Inconclusive } from '../../src/errors.ts';
import { openGate } from '../../src/gate/gate.ts';
import { findRedis } from '../../src/services/local-redis.ts';
import { isListening, launch, makeServerFolder } from '../../src/services/throwaway.ts';
import type { Namespace } from '../../src/services/types.ts';
import { sql } from '../services/clients.ts';
import { ENCODED, PASSWORD, securedPostgres, securedRedis } from '../support/secured.ts';
import { describeWith } from '../support/servers.ts';
import { Actor, failureOf, postgresClient } from './fixture.ts';

const run = promisify(execFile);

async function gateOn(namespace: Namespace) {
  const gate = await openGate(namespace);
  onTestFinished(() => gate.close());
  return gate;
}

function expectInconclusive(error: unknown, cause: string): void {
  expect(error).toBeInstanceOf(Inconclusive);
  expect(String(error)).toContain(cause);
  expect(String(error)).not.toContain('s3cret');
}

describeWith(['redis'], 'a Redis server with passwords', () => {
  async function startRedis() {
    const folder = await makeServerFolder('redis', 'redis.sock');
    const path = join(folder, 'redis.sock');
    const stop = await launch({
      program: findRedis() ?? 'redis-server',
      args: ['--port', '0', '--unixsocket', path, '--save', '', '--requirepass', PASSWORD],
      folder,
      stopSignal: 'KILL',
      isReady: () => isListening(path),
    });
    const direct = new Redis({ path, password: PASSWORD, retryStrategy: null }).on('error', () => {});
    onTestFinished(stop);
    const at = (query = `password=${ENCODED}`) => ({
      redis: { url: `redis+unix://${path}?${query}`, prefix: 'p:' },
    });
    return { direct, at, stop };
  }

  it('takes an ACL user and a database number', async () => {
    const { direct, at } = await startRedis();
    await direct.acl('SETUSER', 'tester', 'on', '>other', '~p:*', '+@all');
    const gate = await gateOn(at('username=tester&password=other&db=3'));
    await gate.freeDoor().redis().set('p:k', 'v', 'EX', 5);
    await direct.select(3);
    expect(await direct.get('p:k')).toBe('v');
  });

  it('reports a wrong password without showing it', async () => {
    const { at } = await startRedis();
    expectInconclusive(await failureOf(openGate(at('password=s3cret'))), 'WRONGPASS');
  });

  it('speaks TLS, to a trusted server only', async () => {
    const { url, certificate, stop } = await securedRedis();
    onTestFinished(stop);
    const namespace = { redis: { url: url(), prefix: 'p:' } };
    expectInconclusive(await failureOf(openGate(namespace)), 'certificate');

    // Node reads extra authorities only when it starts.
    const script = `
      import { createJiti } from 'jiti';
      const { openGate } = await createJiti(import.meta.url).import('./src/gate/gate.ts');
      const gate = await openGate(${JSON.stringify(namespace)});
      console.log(await gate.freeDoor().redis().set('p:k', 'v'));
      await gate.close();`;
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: certificate };
    expect((await run(process.execPath, ['--input-type=module', '-e', script], { env })).stdout).toBe('OK\n');
  });

  it('refuses a crowded database', async () => {
    const { direct, at } = await startRedis();
    await direct.eval(`for i = 1, 10001 do redis.call('SET', i, i) end`, 0);
    expectInconclusive(await failureOf(openGate(at())), 'Choose an empty database number');
  });

  it('makes a step inconclusive when the server dies', async () => {
    const { at, stop } = await startRedis();
    const actor = new Actor(await gateOn(at()));
    void failureOf(actor.door.redis().get('p:k'));
    const command = await actor.next();
    await stop();
    await command.pass();
    expectInconclusive(await vi.waitUntil(() => actor.errors[0]), 'Redis');
  });

  it('makes a step inconclusive when the server stays silent', async () => {
    const { direct, at } = await startRedis();
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const actor = new Actor(await gateOn(at()));
    void failureOf(actor.door.redis().get('p:k'));
    await direct.call('CLIENT', 'PAUSE', 100_000);
    await (await actor.next()).pass();
    await vi.advanceTimersByTimeAsync(22_000);
    expectInconclusive(actor.errors[0], 'did not answer within 20 s');
  });

  it("makes a run inconclusive by the server's own error, even if that actor never moves again", async () => {
    const { direct, at } = await startRedis();
    const session = await driverTarget({ name: 'locks', locks: redisLocks }).open(at());
    onTestFinished(() => session.close());
    await direct.config('SET', 'maxmemory', 1);
    const scenario: Scenario = {
      jobs: { a: { unique: true } },
      requests: [[{ dispatch: 'a' }]],
      schedule: [{ run: 'r1', steps: 1 }, { crash: 'r1' }],
    };
    expectInconclusive(await failureOf(runScenario(scenario, session)), 'Redis is in trouble: OOM');
  });
});

describeWith(['postgres'], 'a Postgres server with SCRAM and TLS', () => {
  async function startSecuredPostgres() {
    const { url, stop } = await securedPostgres();
    onTestFinished(stop);
    await sql(url(), 'CREATE SCHEMA mine');
    return { at: (password: string) => ({ postgres: { url: url(password), schema: 'mine' } }), stop };
  }

  it('works for a role without privileges, until the server dies', async () => {
    const { at, stop } = await startSecuredPostgres();
    expectInconclusive(await failureOf(openGate(at('s3cret'))), 'password authentication failed');

    const gate = await gateOn(at(ENCODED));
    const free = await postgresClient(gate.freeDoor());
    await free.query('create table t (id serial)');
    await gate.reset();
    await free.query('begin; lock table t');
    const [crashing, surviving] = [new Actor(gate), new Actor(gate)];
    void failureOf((await postgresClient(crashing.door)).query('select from t'));
    expect(await (await crashing.next()).pass()).toBe('blocked');
    await crashing.door.cut();

    void failureOf((await postgresClient(surviving.door)).query('select from t'));
    const command = await surviving.next();
    expect(await command.pass()).toBe('blocked');
    await stop();
    expectInconclusive(await failureOf(command.pass()), 'Postgres');
  });
});
