import { existsSync, readdirSync, statSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import type { Server } from '../../src/gate/command.ts';
import { redisCall, sql } from '../services/clients.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { descendantsOf, eventually, hasProc, isAlive, listenersOf, procFile, start } from './running.ts';
import {
  leftOn,
  MISBEHAVING,
  ownServer,
  ownServers,
  targetFlags,
  type Urls,
  variablesFor,
} from './servers.ts';

const FOR_LONG = '--seed 1 --time 10m --json';

function projectOn(urls: Urls, files?: Record<string, string>): Project {
  const project = new Project({ 'tmp/.keep': '', ...files });
  Object.assign(project.env, variablesFor(urls), { TMPDIR: project.path('tmp') });
  return project;
}

const temporaryIn = (project: Project) =>
  readdirSync(project.path('tmp')).filter((name) => name.startsWith('queuecheck'));

/** Resolves once an actor has a door of the gate. */
function withActors(pid: number) {
  return eventually(() => {
    const family = descendantsOf(pid);
    const listeners = listenersOf([pid, ...family]);
    expect(listeners.unix.join()).toMatch(/actors.*PGSQL/);
    return { family, listeners };
  });
}

const allEnd = (pids: number[]) => eventually(() => expect(pids.filter(isAlive)).toEqual([]));

describeWith(['redis', 'postgres', 'php12'], 'a check that is interrupted', () => {
  const urls = ownServers('redis', 'postgres');

  it.each(['SIGINT', 'SIGTERM'] as const)(
    'saves the counterexample that it was shrinking at %s',
    async (signal) => {
      const project = projectOn(urls);
      project.env.MISBEHAVE = 'fails-and-waits-for-a-signal';
      const { child, ended } = start(project, `check --target ${MISBEHAVING} --jobs 1 ${FOR_LONG}`);
      await eventually(() => project.read('shrinking'));
      child.kill(signal);
      // Twice, as under npx.
      await eventually(() => project.read('signalled'));
      child.kill(signal);
      const { code, stdout } = await ended;
      expect(code).toBe(1);
      const [{ property, file }] = JSON.parse(stdout).findings;
      expect(property).toBe('conformance');
      expect(await leftOn(urls)).toEqual([]);
      expect(await project.json(`replay ${file} --target ${MISBEHAVING}`, 1)).toMatchObject([
        { conforms: false },
      ]);
    },
  );

  it.runIf(hasProc).each([
    ['SIGINT', 3],
    ['SIGKILL', null],
  ] as const)(
    'listens only on private sockets, and leaves no process or server at %s',
    async (signal, exit) => {
      const project = projectOn({});
      const { child, pid, ended } = start(
        project,
        `check ${targetFlags('laravel-redis')} --jobs 2 ${FOR_LONG}`,
      );
      const { family, listeners } = await withActors(pid);
      expect(listeners.tcp).toEqual([]);
      const folders = listeners.unix.map((path) => /^.*\/queuecheck-\w+-\d+-\w+/.exec(path)?.[0] ?? path);
      for (const folder of folders) expect(statSync(folder).mode & 0o077, folder).toBe(0);
      const servers = folders.filter((folder) => /-(redis|postgres)-/.test(folder));
      expect(servers).toHaveLength(2);

      child.kill(signal);
      const { code, stdout } = await ended;
      expect(code).toBe(exit);
      await allEnd(family);
      expect(servers.filter(existsSync)).toEqual([]);
      if (signal === 'SIGKILL') return;
      expect(JSON.parse(stdout)).toMatchObject({
        verdict: 'inconclusive',
        reason: 'The check was interrupted.',
      });
      expect(temporaryIn(project)).toEqual([]);
    },
  );

  it.runIf(hasProc)('has its keys, schema and folder removed by the next run, after SIGKILL', async () => {
    const project = projectOn(urls, { 'a.yaml': 'requests: [[{ dispatch: a }]]' });
    const { child, pid, ended } = start(
      project,
      `check ${targetFlags('laravel-redis')} --jobs 1 ${FOR_LONG}`,
    );
    const { family } = await withActors(pid);
    child.kill('SIGKILL');
    await ended;
    await allEnd(family);
    expect((await leftOn(urls)).join()).toMatch(/queuecheck:.*queuecheck_/);
    expect(temporaryIn(project)).toHaveLength(1);

    await project.queuecheck(`replay a.yaml ${targetFlags('laravel-redis')}`);
    expect([...(await leftOn(urls)), ...temporaryIn(project)]).toEqual([]);
  });

  it.runIf(hasProc)('takes a target that never reads its input along, at SIGKILL', async () => {
    const project = projectOn(urls, { 'deaf.sh': 'sleep 600' });
    const { child, pid } = start(project, 'check --target-command .\t./deaf.sh --jobs 1');
    const family = await eventually(() => {
      const pids = descendantsOf(pid);
      expect(pids.map((each) => procFile(each, 'comm'))).toContain('sleep\n');
      return pids;
    });
    child.kill('SIGKILL');
    await allEnd(family);
  });
});

describeWith(['redis', 'postgres', 'php12'], 'a server that dies in mid-run', () => {
  const urls = ownServers('redis', 'postgres');

  /** By then a run has stored something. */
  async function hasWorked(server: Server, url: string): Promise<void> {
    if (server === 'redis') expect(await redisCall(url, 'INFO', 'commandstats')).toMatch(/cmdstat_[lr]push/);
    else expect(await sql(url, 'SELECT 1 FROM pg_sequences WHERE last_value IS NOT NULL')).not.toEqual([]);
  }

  it.each([
    ['redis', 'redis'],
    ['postgres', 'postgres'],
    ['laravel-redis', 'redis'],
    ['laravel-database', 'postgres'],
    ['bullmq', 'redis'],
  ] as const)('is no finding on %s, when it is %s', async (target, server) => {
    const { url, stop } = await ownServer(server);
    onTestFinished(stop);
    const project = projectOn({ ...urls, [server]: url });
    const { ended } = start(project, `check ${targetFlags(target)} --jobs 1 ${FOR_LONG}`);
    await eventually(() => hasWorked(server, url));
    await stop();
    const { code, stdout, stderr } = await ended;
    expect(code, stderr).toBe(3);
    const { reason, findings } = JSON.parse(stdout);
    expect(reason).toMatch(/Redis|Postgres|could not be read/);
    expect(findings.filter(({ known }: { known: boolean }) => !known)).toEqual([]);
    expect([...(await leftOn(urls)), ...temporaryIn(project)]).toEqual([]);
  });

  it.each(['redis', 'laravel-redis'])('is no finding on %s when it runs out of memory', async (target) => {
    const { url, stop } = await ownServer('redis');
    onTestFinished(stop);
    const { ended } = start(
      projectOn({ ...urls, redis: url }),
      `check ${targetFlags(target)} --jobs 1 ${FOR_LONG}`,
    );
    await eventually(() => hasWorked('redis', url));
    await redisCall(url, 'CONFIG', 'SET', 'maxmemory', '1');
    const { code, stdout } = await ended;
    expect({ code, reason: JSON.parse(stdout).reason }).toEqual({
      code: 3,
      reason: expect.stringContaining('OOM'),
    });
  });
});
