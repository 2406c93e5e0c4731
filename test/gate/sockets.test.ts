import { once } from 'node:events';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { Redis } from 'ioredis';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import type { Gate } from '../../src/gate/gate.ts';
import { encodeCommand } from '../../src/gate/redis/resp.ts';
import { makeOwnedFolder, removeFolder } from '../../src/services/folders.ts';
import { isListening } from '../../src/services/throwaway.ts';
import { describeWith } from '../support/servers.ts';
import { Actor, failureOf, useGate } from './fixture.ts';

describeWith(['redis', 'postgres'], 'the sockets of a door', () => {
  let gate: Gate;
  let key: string;
  useGate(['redis', 'postgres'], (opened, namespace) => {
    gate = opened;
    key = `${namespace.redis?.prefix}k`;
  });

  async function listeningActor() {
    const folder = await makeOwnedFolder(tmpdir(), 'door');
    onTestFinished(() => removeFolder(folder));
    const actor = new Actor(gate);
    const { redis: path = '', postgres } = await actor.door.listen(folder);
    return { actor, path, postgres };
  }

  it('refuse a transaction in the form that phpredis can read', async () => {
    const { actor, path } = await listeningActor();
    const socket = connect(path).setEncoding('utf8');
    let received = '';
    socket.on('data', (text: string) => (received += text));
    socket.write(Buffer.concat([['MULTI'], ['INCR', key], ['EXEC'], ['QUIT']].map(encodeCommand)));
    await actor.refuse(once(socket, 'close'));
    expect(received).toMatch(/^\+OK\r\n\+QUEUED\r\n\*1\r\n-REFUSED .*\r\n\+OK\r\n$/);
  });

  it('hold commands, need no password, and close at a cut', async () => {
    const { actor, path, postgres } = await listeningActor();
    const redis = new Redis({ path, retryStrategy: null });
    expect((await actor.step(redis.incr(key))).result).toBe(1);
    const client = new pg.Client({ ...postgres, user: 'anyone', ssl: false }).on('error', () => {});
    await client.connect();
    expect((await actor.step(client.query('select 1 as n'))).result.rows).toEqual([{ n: 1 }]);
    const encrypted = new pg.Client({ ...postgres, user: 'anyone', ssl: true });
    await expect(encrypted.connect()).rejects.toThrow('does not support SSL');

    const held = failureOf(redis.incr(key));
    await actor.next();
    await actor.door.cut();
    expect(await held).toBeInstanceOf(Error);
    expect(await isListening(path)).toBe(false);
    expect(actor.errors).toEqual([]);
  });
});
