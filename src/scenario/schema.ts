// The shape of a scenario file. The rules that span several places are in rules.ts.
import { z } from 'zod';
import { FORMAT_VERSION, LIMITS } from './limits.ts';
import { choice, either, filledList, list, mapping, name, oneKindOf, table, text, whole } from './shapes.ts';
import { BATCH_CALLBACKS, type Scenario, type Statement } from './types.ts';

const flag = choice('true or false', [true, false]);
const seconds = whole('seconds', 0, LIMITS.seconds);
const positiveSeconds = whole('seconds', 1, LIMITS.seconds);
const jobName = name('a job name');
const rowName = name('a row name');
const groupName = name('a name');
const actor = name('an actor such as r1 or w1');
const effect = text('an effect such as "push a"');
const guarantee = text('a guarantee');
const queueName = name(
  'a queue name',
  z
    .string()
    .regex(/^[^,]*$/, 'a queue name cannot contain a comma\nList queues apart, as in [high, low].')
    .refine((queue) => queue !== '0', 'Laravel takes a queue named 0 for the default queue\nRename it.')
    .refine(
      (queue) => !/:(delayed|reserved|notify)$/.test(queue),
      "on Redis, Laravel keeps another queue's data under a name that ends like this\nRename it.",
    ),
);

const member = either('a job name, or a list of them for a chain', 'batch: [a, [b, c]]', [
  jobName,
  filledList('chained jobs', jobName),
]);

const statements: z.ZodType<Statement[]> = z.lazy(() => list('statements', statement));

const batchKeys = {
  batch: list('batch members', member),
  name: groupName.optional(),
  allowFailures: flag.optional(),
  ...Object.fromEntries(BATCH_CALLBACKS.map((callback) => [callback, statements.optional()])),
};

const operations = { retryBatch: { retryBatch: groupName }, clear: { clear: queueName } };

function repeatable<Keys extends z.core.$ZodLooseShape>(what: string, keys: Keys) {
  return mapping(what, { ...keys, times: whole('times', 1, LIMITS.repeats).optional() });
}

const statementKinds = {
  dispatch: repeatable('a dispatch', {
    dispatch: jobName,
    afterCommit: flag.optional(),
    delay: seconds.optional(),
    followedBy: list('job names', jobName).optional(),
  }),
  push: repeatable('a push', {
    push: jobName,
    as: choice('what is queued', ['listener', 'mail', 'notification']).optional(),
  }),
  chain: repeatable('a chain', {
    chain: filledList(
      'chain links',
      either('a job name or a batch', 'chain: [a, { batch: [b, c] }]', [
        jobName,
        mapping('a batch', batchKeys),
      ]),
    ),
    name: groupName.optional(),
    queue: queueName.optional(),
    catch: statements.optional(),
    atOnce: whole('chains', 1, LIMITS.repeats).optional(),
  }),
  batch: repeatable('a batch', batchKeys),
  add: repeatable('an add', { add: filledList('batch members', member) }),
  cancel: repeatable('a cancel', { cancel: choice('"batch"', ['batch']) }),
  prepend: repeatable('a prepend', { prepend: filledList('job names', jobName) }),
  append: repeatable('an append', { append: filledList('job names', jobName) }),
  transaction: repeatable('a transaction', {
    transaction: statements,
    connection: choice('a connection', ['default', 'reporting']).optional(),
    outcomes: filledList(
      'outcomes',
      choice('a transaction outcome', ['commit', 'rollback', 'deadlock', 'failCommit']),
    ).optional(),
    catch: statements.optional(),
  }),
  onCommit: repeatable('an onCommit', {
    onCommit: statements,
    via: choice('what waits', ['callback', 'event', 'listener']).optional(),
  }),
  listener: repeatable('a listener', { listener: statements }),
  write: repeatable('a write', { write: rowName, observer: statements.optional() }),
  read: repeatable('a read', { read: rowName }),
  delete: repeatable('a delete', { delete: rowName }),
  unless: repeatable('an unless', { unless: rowName, do: statements }),
  claim: repeatable('a claim', { claim: rowName, do: statements }),
  call: repeatable('a call', {
    call: name('the name of what is called'),
    key: name('an idempotency key').optional(),
  }),
  throw: repeatable('a throw', { throw: name('a message') }),
  sleep: repeatable('a sleep', { sleep: positiveSeconds }),
  retryBatch: repeatable('a retryBatch', operations.retryBatch),
  clear: repeatable('a clear', operations.clear),
};

const statement = oneKindOf('statement', statementKinds);

export const STATEMENT_KINDS = Object.keys(statementKinds);

const middleware = oneKindOf('middleware', {
  skip: z.literal('skip'),
  skipIfBatchCancelled: z.literal('skipIfBatchCancelled'),
  withoutOverlapping: mapping('withoutOverlapping', {
    withoutOverlapping: name('a key'),
    releaseAfter: seconds.optional(),
    expireAfter: seconds.optional(),
    dontRelease: flag.optional(),
  }),
});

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
  failed: statements,
  retryUntil: positiveSeconds,
  maxExceptions: whole('exceptions', 1, LIMITS.count),
  timeout: seconds,
  failOnTimeout: flag,
  middleware: list('middleware', middleware),
  model: rowName,
  deleteWhenMissingModels: flag,
  duration: seconds,
  payloadBytes: whole('bytes', 0, LIMITS.payloadBytes),
}).partial();

export const JOB_KEYS = Object.keys(job.shape);

const workerCount = whole('workers', 1, LIMITS.workers);
const queueNames = filledList('queue names', queueName);

const settings = mapping('settings', {
  workers: either(
    'a number of workers, or a list of pools',
    'workers: 2, or workers: [{ count: 2, queues: [high] }]',
    [
      workerCount,
      filledList(
        'pools',
        mapping('a pool of workers', { count: workerCount, queues: queueNames.optional() }),
      ),
    ],
  ),
  queues: queueNames,
  afterCommit: flag,
  retryAfter: positiveSeconds,
  duration: seconds,
  sync: flag,
  databaseLocks: flag,
  jobsConnection: choice('a connection', ['default', 'separate']),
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
  retryBatch: mapping('a retryBatch step', operations.retryBatch),
  clear: mapping('a clear step', operations.clear),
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
  queued: list('job names', jobName),
  dropped: list('job names', jobName),
  calls: list('calls', name('the name of a call')),
  violates: guarantee,
  holds: list('guarantees', guarantee),
};

const file = mapping('a scenario', {
  $schema: text('the address of a schema').optional(),
  version: choice(`version ${FORMAT_VERSION}`, [FORMAT_VERSION]).optional(),
  name: text('a title').optional(),
  target: text('a target').optional(),
  finding: name('a property').optional(),
  link: text('the address of a report').optional(),
  fixedIn: list(
    'versions',
    text(
      'a version',
      z.string().regex(/^\d+\.\d+\.\d+$/, 'a version has three numbers\nFor example: 12.10.0'),
    ),
  ).optional(),
  settings: settings.optional(),
  jobs: table(
    'job names to their keys',
    job.nullable().transform((keys) => keys ?? {}),
  ).optional(),
  requests: filledList('requests', statements),
  schedule: list('steps', step).optional(),
  require: list('guarantees', guarantee).optional(),
  expect: mapping('expect', {
    ...expected,
    onDatabase: mapping('onDatabase', expected).partial(),
    onceFixed: mapping('onceFixed', expected).partial(),
  })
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
