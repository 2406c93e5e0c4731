import { expect, it } from 'vitest';
import { redisOptions } from '../../src/services/urls.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { leftOn, MISBEHAVING, ownServers, variablesFor } from './servers.ts';

/** For each way: the exit code, and what the reason or the finding must say. */
const WAYS = {
  throws: [1, /push threw with no fault injected: out of order/],
  'throws-in-open': [3, /could not be set up: out of order/],
  'throws-in-later-open': [3, /open threw: out of order/],
  'throws-in-inspect': [3, /queue could not be read: out of order/],
  'throws-in-timer': [3, /outside any operation: out of order.*misbehaving\.ts:\d+/],
  hangs: [3, /r\d neither sent a command nor finished within 1 s/],
  'hangs-in-inspect': [3, /inspect did not return the stored state within 1 s/],
  spins: [3, /kept the processor for 1 s/],
  'spins-in-open': [3, /kept the processor for 1 s.*misbehaving\.ts:\d+/],
  'spins-in-timer': [3, /kept the processor for 1 s.*misbehaving\.ts:\d+/],
  'spins-on-promises': [3, /kept the processor for 1 s/],
  'polls-for-ever': [3, /1000 commands without returning.*GET go/],
  nonsense: [1, /reserve must return attempts as a number: 'a job'/],
  'nonsense-in-inspect': [3, /inspect did not return a list: 7/],
  rejects: [3, /rejected and nothing awaited it: out of order.*misbehaving\.ts:\d+/],
  exits: [3, /called process\.exit\(0\).*misbehaving\.ts:\d+/],
  'exits-in-timer': [3, /called process\.exit\(1\)/],
  connects: [3, /connection around the gate/],
  'reads-the-clock': [1, /The model allows: .*reserved until 90 s/],
  'deletes-on-a-timer': [1, /delete returned without sending a command through the gate/],
  'deletes-the-wrong-job': [1, /The model allows: +w1 leaves queued jobs: none/],
  flaky: [3, /An unstable finding/],
} as const;

const ONE_JOB = 'requests: [[{ dispatch: a }]]';

type Way = keyof typeof WAYS;

/** Those that a thread must deal with by itself. */
const ON_A_THREAD: Way[] = ['hangs-in-inspect', 'spins', 'throws-in-timer', 'rejects', 'exits', 'connects'];

describeWith(['redis'], 'a driver that misbehaves', () => {
  const urls = ownServers('redis');

  function projectWith(way: string, files?: Record<string, string>): Project {
    const project = new Project(files);
    const settings = { MISBEHAVE: way, REDIS_SOCKET: redisOptions(urls.redis).path };
    Object.assign(project.env, variablesFor(urls), settings);
    // The others need no short limit, and a busy machine must not make them meet one.
    if (/^(hangs|spins)/.test(way)) project.env.QUEUECHECK_STEP_SECONDS = '1';
    return project;
  }

  async function expectCaught(project: Project, way: Way, flags: string): Promise<void> {
    const [exit, cause] = WAYS[way];
    const { verdict, reason, findings } = await project.json(
      `check --target ${MISBEHAVING} --seed 1 ${flags}`,
      exit,
    );
    expect(verdict).toBe(exit === 1 ? 'fail' : 'inconclusive');
    expect(reason ?? findings.find(({ known }: { known: boolean }) => !known).story).toMatch(cause);
    expect(await leftOn(urls)).toEqual([]);
  }

  it('passes when it does not', async () => {
    const result = await projectWith('').json(`check --target ${MISBEHAVING} --seed 1 --runs 16`);
    expect(result).toMatchObject({ verdict: 'pass', runs: 16 });
  });

  it('cannot print into the JSON', async () => {
    const project = projectWith('prints', { 'a.yaml': ONE_JOB });
    const { stdout, stderr } = await project.queuecheck(`replay a.yaml --target ${MISBEHAVING} --json`);
    expect(JSON.parse(stdout)).toMatchObject([{ conforms: true }]);
    expect(stderr).toBe('pushing\n');
  });

  it('is caught by replay and simulate, which still print one JSON value', async () => {
    for (const [command, way] of [
      ['replay', 'exits'],
      ['simulate', 'hangs'],
    ] as const) {
      const result = await projectWith(way, { 'a.yaml': ONE_JOB }).json(
        `${command} a.yaml --target ${MISBEHAVING}`,
        3,
      );
      expect(result).toEqual({ verdict: 'inconclusive', reason: expect.stringMatching(WAYS[way][1]) });
    }
  });

  it.each(Object.keys(WAYS) as Way[])('is caught: %s', (way) =>
    expectCaught(projectWith(way), way, '--runs 50 --jobs 1'),
  );

  it.each(ON_A_THREAD)('is caught on a second core: %s', (way) => {
    const project = projectWith(way);
    project.env.ON_THREAD = '1';
    return expectCaught(project, way, '--runs 100000 --jobs 2');
  });
});

const ASKS_THE_SERVER = `
  import { postgresQueue } from 'queuecheck';
  const open = (context) => ({
    ...postgresQueue.open(context),
    async reserve(queue, now, until) {
      const { rows } = await context.db.query('SELECT extract(epoch FROM now())::integer AS time');
      return postgresQueue.open(context).reserve(queue, rows[0].time, rows[0].time + until - now);
    },
  });
  export default { name: 'real time', queue: { ...postgresQueue, open } };`;

describeWith(['postgres'], "a driver that takes the time from SQL's now()", () => {
  it('gets a finding that shows the statement', async () => {
    const project = new Project({ 'driver.js': ASKS_THE_SERVER });
    const { findings } = await project.json('check --target driver.js --seed 1 --runs 50 --jobs 1', 1);
    expect(findings).toMatchObject([{ property: 'conformance', story: expect.stringContaining('now()') }]);
  });
});

const AGAIN = 'jobs: { a: { do: [{ dispatch: a }] } }\nrequests: [[{ dispatch: a }]]';
const GROWS = 'requests: [[{ batch: [x], then: [{ add: [y] }] }]]';
const SYNC = 'settings: { sync: true }\n';

it.each([
  ['dispatches itself', AGAIN, 'after 5000 polls'],
  ['dispatches itself many times', AGAIN.replace('a }] }', 'a, times: 50 }] }'), 'More than 1000 jobs'],
  ['dispatches itself on the sync queue', SYNC + AGAIN, 'after 150 jobs'],
  ['is added again by then', GROWS, 'after 5000 polls'],
  ['is added again by then, on the sync queue', SYNC + GROWS, 'after 150 jobs'],
])('a job that %s ends at a bound', async (_, scenario, bound) => {
  const { stderr } = await new Project({ 'a.yaml': scenario }).queuecheck('replay a.yaml', 3);
  expect(stderr).toContain(bound);
});

it('refuses a limit that is no number', async () => {
  const project = new Project();
  project.env.QUEUECHECK_STEP_SECONDS = 'soon';
  expect((await project.queuecheck('check', 2)).stderr).toContain('QUEUECHECK_STEP_SECONDS must be');
});
