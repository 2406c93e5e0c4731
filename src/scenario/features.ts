// The features of a program. Causes are told apart by comparing these sets, so every test below
// asks for something that is present: taking anything out of a program never adds a feature.
import { overlapsOf } from './defaults.ts';
import type { Job, Scenario, Statement, TransactionOutcome, WrittenSettings } from './types.ts';
import { blocksOf, membersOf, ownJobsOf, type Placed, statementsOf } from './walk.ts';

interface Definition<Name = string> {
  implies?: Name[];
  statement?: (statement: Statement, placed: Placed) => boolean;
  job?: (job: Partial<Job>) => boolean;
  settings?: (settings: WrittenSettings) => boolean;
  program?: (scenario: Scenario) => boolean;
}

/** Lets `implies` name only the table's own keys. */
function defineFeatures<Name extends string>(table: Record<Name, Definition<NoInfer<Name>>>) {
  return table;
}

const endsIn = (outcome: TransactionOutcome) => (statement: Statement) =>
  'transaction' in statement && (statement.outcomes ?? []).includes(outcome);

const isAny =
  (...words: string[]) =>
  (statement: Statement) =>
    words.some((word) => word in statement);

/** The unique jobs that are links of a chain or members of a batch. */
export function groupedUniqueJobs(scenario: Scenario): string[] {
  const unique = Object.entries(scenario.jobs ?? {}).flatMap(([name, job]) => (job.unique ? name : []));
  if (unique.length === 0) return [];
  const grouped = statementsOf(scenario).flatMap(({ statement }) =>
    isAny('chain', 'batch', 'add', 'followedBy', 'prepend', 'append')(statement) ? ownJobsOf(statement) : [],
  );
  return unique.filter((name) => grouped.includes(name));
}

const isOtherQueue = (queue: string | undefined) => queue !== undefined && queue !== 'default';

const DEFINITIONS = defineFeatures({
  chain: { statement: (s) => 'chain' in s || ('dispatch' in s && (s.followedBy ?? []).length > 0) },
  batch: { statement: (s) => 'batch' in s },
  batchInChain: { implies: ['chain', 'batch'], statement: (_, { isChainStep }) => isChainStep },
  chainInBatch: { implies: ['chain', 'batch'], statement: (s) => membersOf(s).some(Array.isArray) },
  add: { implies: ['batch', 'handlerStatements'], statement: (s) => 'add' in s },
  allowFailures: { implies: ['batch'], statement: (s) => 'batch' in s && s.allowFailures === true },
  transaction: { statement: (s) => 'transaction' in s },
  nestedTransaction: {
    implies: ['transaction'],
    statement: (s, { transactions }) => 'transaction' in s && transactions.length > 0,
  },
  secondConnection: {
    implies: ['transaction'],
    statement: (s) => 'transaction' in s && s.connection === 'reporting',
  },
  rollback: { implies: ['transaction'], statement: endsIn('rollback') },
  deadlock: { implies: ['rollback'], statement: endsIn('deadlock') },
  failCommit: { implies: ['rollback'], statement: endsIn('failCommit') },
  transactionRetry: {
    implies: ['transaction'],
    statement: (s) => 'transaction' in s && (s.outcomes ?? []).length > 1,
  },
  afterCommit: {
    statement: (s) => 'dispatch' in s && s.afterCommit === true,
    job: (job) => job.afterCommit === true,
    settings: (settings) => settings.afterCommit === true,
  },
  beforeCommit: { statement: (s) => 'dispatch' in s && s.afterCommit === false },
  unique: { job: (job) => job.unique === true },
  untilProcessing: { implies: ['unique'], job: (job) => job.unique === 'untilProcessing' },
  uniqueInGroup: { implies: ['unique'], program: (scenario) => groupedUniqueJobs(scenario).length > 0 },
  uniqueFor: { implies: ['unique'], job: (job) => Boolean(job.unique) && (job.uniqueFor ?? 0) > 0 },
  delay: { statement: (s) => 'dispatch' in s && s.delay !== undefined },
  queues: {
    statement: (s) => 'chain' in s && isOtherQueue(s.queue),
    job: (job) => isOtherQueue(job.queue),
    settings: ({ queues = [], workers }) => queues.some(isOtherQueue) || Array.isArray(workers),
  },
  tries: { job: ({ tries = 1 }) => tries !== 1 },
  backoff: { job: ({ backoff = 0 }) => backoff > 0 },
  failure: {
    statement: isAny('read', 'throw'),
    job: ({ outcomes = [] }) => outcomes.includes('throw') || outcomes.includes('fail'),
  },
  release: { job: ({ outcomes = [] }) => outcomes.includes('release') },
  rows: { statement: isAny('write', 'read', 'delete') },
  handlerStatements: { statement: (_, { runner }) => runner === 'handler' },
  callbacks: { statement: (s) => ('chain' in s || 'batch' in s) && blocksOf(s).length > 0 },
  progress: { implies: ['batch', 'callbacks'], statement: isAny('progress') },
  failedMethod: { job: ({ failed }) => failed !== undefined },
  transactionCatch: {
    implies: ['transaction'],
    statement: (s) => 'transaction' in s && s.catch !== undefined,
  },
  onCommit: { statement: isAny('onCommit', 'observer', 'listener') },
  cancel: { implies: ['batch', 'handlerStatements'], statement: isAny('cancel') },
  emptyBatch: { implies: ['batch'], statement: (s) => 'batch' in s && s.batch.length === 0 },
  editChain: { implies: ['chain', 'handlerStatements'], statement: isAny('prepend', 'append') },
  push: { statement: isAny('push') },
  wrappers: { implies: ['push'], statement: isAny('as') },
  retryUntil: { job: ({ retryUntil }) => retryUntil !== undefined },
  maxExceptions: { job: ({ maxExceptions }) => maxExceptions !== undefined },
  timeout: {
    implies: ['handlerStatements'],
    statement: isAny('sleep'),
    job: ({ timeout, failOnTimeout }) => timeout !== undefined || failOnTimeout === true,
  },
  withoutOverlapping: { job: (job) => overlapsOf(job).length > 0 },
  skip: { job: ({ middleware = [] }) => middleware.some((entry) => typeof entry === 'string') },
  model: { job: ({ model }) => model !== undefined },
  deleteWhenMissingModels: { implies: ['model'], job: (job) => job.deleteWhenMissingModels === true },
  guards: { statement: isAny('unless', 'claim') },
  calls: { statement: isAny('call') },
  repeats: { statement: isAny('times') },
  atOnce: { implies: ['chain', 'repeats'], statement: isAny('atOnce') },
  retryBatch: { implies: ['batch'], statement: isAny('retryBatch') },
  clear: { statement: isAny('clear') },
  sync: { settings: ({ sync }) => sync === true },
  databaseLocks: { settings: ({ databaseLocks }) => databaseLocks === true },
  jobsConnection: { settings: ({ jobsConnection }) => jobsConnection === 'separate' },
});

export type Feature = keyof typeof DEFINITIONS;

export const FEATURES = Object.keys(DEFINITIONS) as readonly Feature[];

/** A feature and all that it implies. */
export function withImplied(feature: Feature): Feature[] {
  return [feature, ...(DEFINITIONS[feature].implies ?? []).flatMap(withImplied)];
}

/** The features of a scenario's program. Of the schedule, only an operator's commands play a part. */
export function featuresOf(scenario: Scenario): Set<Feature> {
  const commands = (scenario.schedule ?? []).filter(
    (step) => step !== 'drain' && ('retryBatch' in step || 'clear' in step),
  );
  const statements = statementsOf({ ...scenario, requests: [...scenario.requests, commands] });
  const jobs = Object.values(scenario.jobs ?? {});
  const present = FEATURES.filter((feature) => {
    const { statement, job, settings, program } = DEFINITIONS[feature];
    return (
      statements.some((placed) => statement?.(placed.statement, placed)) ||
      jobs.some((entry) => job?.(entry)) ||
      settings?.(scenario.settings ?? {}) ||
      program?.(scenario)
    );
  });
  return new Set(present.flatMap(withImplied));
}
