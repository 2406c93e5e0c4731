import { readdirSync, statSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { redisCall, sql } from '../services/clients.ts';
import { Project } from '../support/project.ts';
import { describeWith } from '../support/servers.ts';
import { descendantsOf, eventually, hasProc, procFile, start } from './running.ts';
import { type SecuredServer, securedPostgres, securedRedis } from '../support/secured.ts';
import { MISBEHAVING, targetFlags, variablesFor } from './servers.ts';

const TARGETS = ['redis', 'postgres', 'laravel-redis', 'laravel-database', 'bullmq'];
const TABLES = ['jobs', 'job_batches', 'failed_jobs', 'cache', 'cache_locks', 'app_rows'];
const SECRET = 's3cret';

const FILL = `
  redis.call('RPUSH', 'queues:default', 'theirs')
  redis.call('ZADD', 'queues:default:delayed', 1, 'due long ago')
  redis.call('SET', 'laravel_cache_laravel_unique_job:Sync', 'owner', 'EX', 100000)
  redis.call('HSET', 'bull:default:meta', 'version', 'theirs')
  redis.call('SET', 'queuecheck:0123456789abcde', 'only looks like a marker')
  redis.call('SET', 'queuecheck:0123456789abcde:x', '\\0\\255')`;

// Each key, its value as Redis would save it, and whether it has a lifetime.
const DUMP = `
  local keys = redis.call('KEYS', '*')
  table.sort(keys)
  for i, key in ipairs(keys) do
    keys[i] = { key, redis.sha1hex(redis.call('DUMP', key)), redis.call('TTL', key) > 0 }
  end
  return keys`;

describeWith(['redis', 'postgres', 'php12'], "servers with passwords, TLS and other people's data", () => {
  let redis: SecuredServer;
  let postgres: SecuredServer;
  let before: unknown;

  /** A row's `xmin` changes even when it is written back as it was. */
  async function contents() {
    const rows = TABLES.map((table) => `SELECT concat(xmin, item) FROM ${table} item`).join(' UNION ALL ');
    return {
      keys: await redisCall(redis.adminUrl, 'EVAL', DUMP, '0'),
      rows: await sql(postgres.adminUrl, rows),
      sequences: await sql(
        postgres.adminUrl,
        'SELECT concat(sequencename, last_value) FROM pg_sequences ORDER BY 1',
      ),
      schemas: await sql(postgres.adminUrl, 'SELECT nspname FROM pg_namespace ORDER BY 1'),
      relations: await sql(postgres.adminUrl, 'SELECT oid::regclass::text FROM pg_class ORDER BY 1'),
    };
  }

  beforeAll(async () => {
    [redis, postgres] = await Promise.all([securedRedis(), securedPostgres()]);
    await redisCall(redis.adminUrl, 'EVAL', FILL, '0');
    // They belong to the role that checks log in as, so no missing privilege protects them.
    const tables = TABLES.map(
      (table) => `CREATE TABLE ${table} (id bigserial, queue text, payload text);
        INSERT INTO ${table} (queue, payload) VALUES ('default', 'theirs'); ALTER TABLE ${table} OWNER TO tester;`,
    );
    await sql(postgres.adminUrl, `DO $$ BEGIN ${tables.join('')} END $$`);
    await sql(postgres.adminUrl, 'CREATE SCHEMA queuecheck_0123456789abcde AUTHORIZATION tester');
    before = await contents();
  });
  afterAll(() => Promise.all([redis.stop(), postgres.stop()]));

  function newProject(urls = { redis: redis.url(), postgres: postgres.url() }): Project {
    const project = new Project();
    const summary = project.path('summary.md');
    Object.assign(project.env, variablesFor(urls), {
      NODE_EXTRA_CA_CERTS: redis.certificate,
      GITHUB_STEP_SUMMARY: summary,
    });
    return project;
  }

  async function checkQuietly(project: Project, flags: string, exit = 0) {
    const result = await project.queuecheck(
      `check --seed 1 --runs 16 ${flags} --json --html r.html --junit r.xml`,
      exit,
    );
    const files = readdirSync(project.folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
      statSync(project.path(file)).isFile(),
    );
    if (exit !== 2) expect(files).toEqual(expect.arrayContaining(['r.html', 'r.xml', 'summary.md']));
    for (const text of [result.output, ...files.map((file) => project.read(file))])
      expect(text).not.toContain(SECRET);
    return result;
  }

  it.each(TARGETS)('are left as they were by %s, which shows no password', async (target) => {
    // BullMQ claims guarantees, and needs enough runs to test each.
    const runs = target === 'bullmq' ? 100 : 16;
    const urls = `--redis-url ${redis.url()} --postgres-url ${postgres.url()}`;
    const { stdout } = await checkQuietly(newProject(), `${targetFlags(target)} ${urls} --runs ${runs}`);
    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'pass', runs });
    expect(await contents()).toEqual(before);
  });

  it('are shared by two checks at once, each with the result that it has alone', async () => {
    const run = async () => {
      const { verdict, findings, coverage } = await newProject().json(
        'check --target redis --seed 1 --runs 16',
      );
      return { verdict, findings, coverage };
    };
    const alone = await run();
    expect(await Promise.all([run(), run()])).toEqual([alone, alone]);
    expect(await contents()).toEqual(before);
  });

  it.each([
    ['flushes', /Stopped the Redis command FLUSHALL/],
    ['forgets-the-prefix', /Stopped the Redis command DEL queues:default/],
    ['names-public', /names the schema public/],
  ])('are safe from a driver that %s', async (way, cause) => {
    const project = newProject();
    project.env.MISBEHAVE = way;
    expect((await checkQuietly(project, `--target ${MISBEHAVING}`, 3)).stderr).toMatch(cause);
    expect(await contents()).toEqual(before);
  });

  it('refuse wrong passwords, which are not shown either', async () => {
    const project = newProject({ redis: redis.url(`${SECRET}x`), postgres: postgres.url(`${SECRET}x`) });
    const { stderr } = await checkQuietly(project, '--target redis', 3);
    expect(stderr).toMatch(/Redis: WRONGPASS.*Postgres: password authentication failed/s);
  });

  it('do not show a password in a URL that is malformed, or in a flag that is misspelt', async () => {
    await checkQuietly(newProject(), `--target redis --redis-url ${redis.url(`${SECRET}/#`)}`, 2);
    await checkQuietly(newProject(), `--target redis --redis-uri=${redis.url()}`, 2);
  });

  it.runIf(hasProc)('have passwords that PHP gets neither as arguments nor as variables', async () => {
    const { child, pid, ended } = start(
      newProject(),
      `check ${targetFlags('laravel-redis')} --time 10m --jobs 1`,
    );
    const given = await eventually(() => {
      const texts = descendantsOf(pid).map((each) => procFile(each, 'cmdline') + procFile(each, 'environ'));
      expect(texts.filter((text) => text.includes('launcher.php')).length).toBeGreaterThan(2);
      return texts;
    });
    expect(given.filter((text) => text.includes(SECRET)).length).toBe(0);
    child.kill('SIGTERM');
    await ended;
  });
});
