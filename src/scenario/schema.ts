// The shape of a scenario file. The rules that span several places are in rules.ts.
import { z } from 'zod';
import { FORMAT_VERSION, LIMITS } from './limits.ts';
import { choice, either, filledList, list, mapping, name, oneKindOf, table, text, whole } from './shapes.ts';
import type { Scenario, Statement } from './types.ts';

const flag = choice('true or false', [true, false]);
const seconds = whole('seconds', 0, LIMITS.seconds);
const jobName = name('a job name');
const rowName = name('a row name');
const groupName = name('a name');
const actor = name('an actor such as r1 or w1');
const effect = text('an effect such as "push a"');
const guarantee = name('a guarantee');
const queueName = name(
  'a queue name',
  z.string().regex(/^[^,]*$/, 'a queue name cannot contain a comma\nList queues apart, as in [high, low].'),
);

const members = filledList(
  'batch members',
  either('a job name, or a list of them for a chain', 'batch: [a, [b, c]]', [
    jobName,
    filledList('chained jobs', jobName),
  ]),
);

const batch = mapping('a batch', {
  batch: members,
  name: groupName.optional(),
  allowFailures: flag.optional(),
});

const statements: z.ZodType<Statement[]> = z.lazy(() => list('statements', statement));

const statementKinds = {
  dispatch: mapping('a dispatch', {
    dispatch: jobName,
    afterCommit: flag.optional(),
    delay: seconds.optional(),
    followedBy: list('job names', jobName).optional(),
  }),
  chain: mapping('a chain', {
    chain: filledList(
      'chain links',
      either('a job name or a batch', 'chain: [a, { batch: [b, c] }]', [jobName, batch]),
    ),
    name: groupName.optional(),
    queue: queueName.optional(),
  }),
  batch,
  add: mapping('an add', { add: members }),
  transaction: mapping('a transaction', {
    transaction: statements,
    connection: choice('a connection', ['default', 'reporting']).optional(),
    outcomes: filledList(
      'outcomes',
      choice('a transaction outcome', ['commit', 'rollback', 'deadlock', 'failCommit']),
    ).optional(),
  }),
  write: mapping('a write', { write: rowName }),
  read: mapping('a read', { read: rowName }),
};

const statement = oneKindOf('statement', statementKinds);

export const STATEMENT_KINDS = Object.keys(statementKinds);

const job = mapping('a job', {
  class: name('a class name'),
  uniqueId: text('a unique id', z.string().max(LIMITS.nameLength, 'the unique id is too long')),
  unique: choice('a kind of uniqueness', [true, false, 'untilProcessing']),
  uniqueFor: seconds,
  afterCommit: flag,
  queue: queueName,
  tries: whole('tries', 0, LIMITS.count),
  backoff: seconds,
  do: statements,
  outcomes: filledList('outcomes', choice('a job outcome', ['ok', 'throw', 'release', 'fail'])),
}).partial();

const settings = mapping('settings', {
  workers: whole('workers', 1, LIMITS.workers),
  queues: filledList('queue names', queueName),
  afterCommit: flag,
  retryAfter: whole('seconds', 1, LIMITS.seconds),
}).partial();

const step = oneKindOf('step', {
  run: mapping('a run step', {
    run: actor,
    until: effect.optional(),
    steps: whole('commands', 0, LIMITS.count).optional(),
  }),
  crash: mapping('a crash step', { crash: actor }),
  drop: mapping('a drop step', { drop: actor }),
  refuse: mapping('a refuse step', { refuse: actor, at: effect.optional() }),
  advance: mapping('an advance step', { advance: seconds }),
  retry: mapping('a retry step', { retry: choice('"all"', ['all']) }),
  flush: mapping('a flush step', { flush: choice('"all"', ['all']) }),
  drain: z.literal('drain'),
});

// Laravel's counters can pass zero.
const counter = whole('jobs', -LIMITS.count, LIMITS.count);

const expected = {
  runs: list('job names', jobName),
  callbacks: list('callbacks', text('a callback such as batch.then')),
  failed: list('job names', jobName),
  locks: list('locks', text('a lock such as Class or Class:id')),
  batches: list(
    'batches',
    mapping('an expected batch', {
      name: groupName,
      total: counter,
      pending: counter,
      failed: counter,
      cancelled: flag,
    }).partial(),
  ),
  violates: guarantee,
  holds: list('guarantees', guarantee),
};

const file = mapping('a scenario', {
  $schema: text('the address of a schema').optional(),
  version: choice(`version ${FORMAT_VERSION}`, [FORMAT_VERSION]).optional(),
  name: text('a title').optional(),
  target: text('a target').optional(),
  finding: name('a property').optional(),
  settings: settings.optional(),
  jobs: table(
    'job names to their keys',
    job.nullable().transform((keys) => keys ?? {}),
  ).optional(),
  requests: filledList('requests', statements),
  schedule: list('steps', step).optional(),
  require: list('guarantees', guarantee).optional(),
  expect: mapping('expect', { ...expected, onDatabase: mapping('onDatabase', expected).partial() })
    .partial()
    .optional(),
});

export const scenarioSchema: z.ZodType<Scenario> = file.transform(
  ({ $schema: _schema, version: _version, ...scenario }) => scenario,
);

/** The JSON Schema of a scenario file, for editors. */
export function scenarioJsonSchema(): Record<string, unknown> {
  return { title: 'queuecheck scenario', ...z.toJSONSchema(file, { io: 'input' }) };
}
