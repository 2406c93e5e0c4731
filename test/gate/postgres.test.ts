import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Inconclusive } from '../../src/errors.ts';
import type { Gate } from '../../src/gate/gate.ts';
import { describeWith } from '../support/servers.ts';
import { Actor, failureOf, postgresClient, useGate } from './fixture.ts';

describeWith(['postgres'], 'the Postgres gate', () => {
  let gate: Gate;
  let schema: string;
  let free: pg.Client;
  useGate(['postgres'], async (opened, namespace) => {
    gate = opened;
    ({ schema } = namespace.postgres!);
    free = await postgresClient(gate.freeDoor());
    await free.query('create table t (id serial primary key, n int); insert into t (n) values (0), (0)');
  });

  const stored = async () =>
    (await free.query<{ n: number }>('select n from t order by id')).rows.map(({ n }) => n);
  const bump = (id: number) => `update t set n = n + 1 where id = ${id}`;

  async function connect(actor = new Actor(gate)) {
    const client = await postgresClient(actor.door);
    const run = async (sql: string) => (await actor.step(failureOf(client.query(sql)))).passage;
    /** Passes a statement that has to wait. */
    async function block(sql: string) {
      const result = failureOf(client.query(sql));
      const command = await actor.next();
      expect(await command.pass()).toBe('blocked');
      return { command, result };
    }
    return { actor, client, run, block };
  }

  async function holderOf(id: number, actor?: Actor) {
    const holder = await connect(actor);
    await holder.run('begin');
    await holder.run(bump(id));
    return holder;
  }

  it('holds a statement, and describes it without the schema', async () => {
    const { actor, client } = await connect();
    const result = client.query(`update ${schema}.t\n  set n = $1 where id = $2`, [7, 1]);
    await vi.waitUntil(() => actor.held.length > 0);
    expect(await stored()).toEqual([0, 0]);
    expect(await actor.step(result)).toMatchObject({
      passage: 'applied',
      text: 'update t set n = $1 where id = $2 [7, 1]',
      result: { rowCount: 1 },
    });
  });

  it('says when others may see a change', async () => {
    const { actor, run } = await connect();
    expect([await run('begin'), await run(bump(1))]).toEqual(['quiet', 'quiet']);
    expect(actor.door.inTransaction()).toBe(true);
    expect(await run('commit and chain')).toBe('applied');
    expect(await run('select 1/0')).toBe('quiet');
    expect(actor.door.inTransaction()).toBe(true);
    expect([await run('rollback'), await run('select 1/0')]).toEqual(['quiet', 'quiet']);
    expect(actor.door.inTransaction()).toBe(false);
    expect(await run(`begin; ${bump(1)}; commit; select 1/0`)).toBe('applied');
    for (const sql of ['select * from t', 'begin', 'select * from t for update', 'commit'])
      expect(await run(sql)).toBe('quiet');
  });

  it('passes session setup freely, and undoes it for the next connection', async () => {
    const first = await connect();
    await first.client.query("set application_name = 'first'");
    await first.client.query('deallocate all');
    await first.actor.door.cut();
    const next = await postgresClient(gate.freeDoor());
    const { rows } = await next.query("select current_setting('application_name') as name, current_schema");
    expect(rows).toEqual([{ name: 'queuecheck', current_schema: schema }]);
  });

  it('serves a pool, whatever the PG* variables say', async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('PGSSLMODE', 'require');
    vi.stubEnv('PGOPTIONS', '-c search_path=public');
    const pool = new pg.Pool(gate.freeDoor().postgresConfig());
    await Promise.all([1, 2, 1].map((id) => pool.query(bump(id))));
    await pool.end();
    expect(await stored()).toEqual([2, 1]);
  });

  it('refuses a named statement, which still works afterwards in the same transaction', async () => {
    const { actor, client, run } = await connect();
    const named = () => client.query({ name: 'add', text: 'update t set n = n + $1', values: [1] });
    await run('begin');
    for (let round = 0; round < 2; round++) {
      expect(await actor.refuse(named())).toMatchObject({ code: '53000' });
      await actor.step(named());
    }
    await run('commit');
    expect(await stored()).toEqual([2, 2]);
  });

  it('undoes the transaction of a refused COMMIT', async () => {
    const { actor, client } = await holderOf(1);
    expect(await actor.refuse(client.query('commit'))).toMatchObject({ code: '53000' });
    expect(actor.door.inTransaction()).toBe(false);
    expect(await stored()).toEqual([0, 0]);
  });

  it('loses the reply to a dropped COMMIT, but not its effect', async () => {
    const { actor, client } = await holderOf(1);
    const result = failureOf(client.query('commit'));
    const command = await actor.next();
    await command.pass();
    await command.drop();
    expect(String(await result)).toContain('Connection terminated');
    expect(await stored()).toEqual([1, 0]);
  });

  describe('locks', () => {
    it('reports waiters as blocked until their turn comes', async () => {
      const [holder, second, third] = [await holderOf(1), await connect(), await connect()];
      const [early, late] = [await second.block(bump(1)), await third.block(bump(1))];
      expect(await early.command.pass()).toBe('blocked');
      await holder.run('commit');
      // The later one waits only for a statement that is running, which is no reason to call it blocked.
      expect([await late.command.pass(), await early.command.pass()]).toEqual(['applied', 'applied']);
      expect(await stored()).toEqual([3, 0]);
    });

    it('does not take a slow statement for a blocked one', async () => {
      await holderOf(1);
      expect(await (await connect()).run('select pg_sleep(0.1)')).toBe('applied');
    });

    it('sees an advisory lock that is held outside a transaction', async () => {
      const lock = "select pg_advisory_lock('t'::regclass::oid::bigint)";
      const holder = await connect();
      await holder.run(lock);
      const { command } = await (await connect()).block(lock);
      await holder.actor.door.cut();
      expect(await command.pass()).toBe('applied');
    });

    it('fails the statement that closes a cycle with a deadlock', async () => {
      const [first, second] = [await holderOf(1), await holderOf(2)];
      const { command } = await first.block(bump(2));
      const { result } = await second.actor.step(failureOf(second.client.query(bump(1))));
      expect(result).toMatchObject({ code: '40P01', message: 'deadlock detected' });
      expect(await command.pass()).toBe('quiet');
    });

    it('frees the locks of a cut door whose statement is blocked, and never runs it', async () => {
      const [holder, victim] = [await holderOf(1), await holderOf(2)];
      await victim.block(`${bump(1)}; commit`);
      await victim.actor.door.cut();
      await free.query('select from t where id = 2 for update nowait');
      await holder.run('commit');
      expect(await stored()).toEqual([1, 0]);
      expect(await failureOf(postgresClient(victim.actor.door))).toBeInstanceOf(Error);
    });

    it('never runs a statement that waits for another connection of the cut door', async () => {
      const { actor } = await holderOf(1);
      await (await connect(actor)).block(bump(1));
      await actor.door.cut();
      expect(await stored()).toEqual([0, 0]);
    });
  });

  it('empties tables and restarts sequences at each reset', async () => {
    await free.query('create table u (t int references t); insert into u values (1)');
    for (let run = 0; run < 3; run++) {
      await gate.reset();
      expect(await stored()).toEqual([]);
      expect((await free.query('insert into t (n) values (0) returning id')).rows).toEqual([{ id: 1 }]);
    }
  });

  it('stops and names a statement that leaves the schema', async () => {
    const { actor, client } = await connect();
    expect(await failureOf(client.query('select * from public.jobs'))).toMatchObject({ code: '42501' });
    expect(actor.errors).toEqual([expect.any(Inconclusive)]);
    expect(actor.errors[0]?.message).toContain('select * from public.jobs');
    expect(await failureOf(free.query('set search_path = public'))).toMatchObject({ code: '42501' });
  });
});
