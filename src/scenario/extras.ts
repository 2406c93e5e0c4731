// The generator's rarer choices: each adds to a statement, a job or a program that is complete without it.
import { defaultJob } from './defaults.ts';
import { type Draft, DURATIONS, type Scope, uses } from './draft.ts';
import { mayRetryForEver } from './hazards.ts';
import type { Job, Middleware, Settings, Statement } from './types.ts';
import { statementsOf } from './walk.ts';

export function extraSettings(draft: Draft): Partial<Settings> {
  return {
    ...(uses(draft, 'sync', 1) && { sync: true }),
    ...(uses(draft, 'databaseLocks', 1) && { databaseLocks: true }),
    ...(uses(draft, 'jobsConnection', 1) && { jobsConnection: 'separate' as const }),
  };
}

/** The statement, perhaps repeated, or behind a guard or an event. */
export function wrapped(draft: Draft, statement: Statement, scope: Scope): Statement {
  const { dice } = draft;
  const block = [statement];
  if (scope.handlers === 0 && !('transaction' in statement) && uses(draft, 'repeats', 0.7)) {
    const mayCap = 'chain' in statement && statement.chain.every((link) => typeof link === 'string');
    return {
      ...statement,
      times: dice.pick([2, 2, 3]),
      ...(mayCap && uses(draft, 'atOnce', 0.9) && { atOnce: 1 }),
    };
  }
  if (uses(draft, 'onCommit', scope.transactions.length > 0 ? 0.7 : 0.1)) {
    const observed: Statement[] = draft.features.has('rows') ? [{ write: 'order', observer: block }] : [];
    return dice.pick<Statement>([
      { onCommit: block },
      { onCommit: block, via: 'event' },
      { onCommit: block, via: 'listener' },
      { listener: block },
      ...observed,
    ]);
  }
  if (uses(draft, 'guards', 0.35))
    return dice.pick<Statement>([
      { claim: 'done', do: block },
      { unless: 'done', do: block },
    ]);
  return statement;
}

export function sideStatement(draft: Draft): Statement | undefined {
  if (uses(draft, 'calls', 0.7)) return { call: 'card', ...(draft.dice.chance(0.3) && { key: 'order' }) };
  return uses(draft, 'callbacks', 0.05) && draft.features.has('failure') ? { throw: 'error' } : undefined;
}

/** What only a running job can do. `newJob` is absent when the program has no room for more. */
export function handlerExtras(
  draft: Draft,
  statements: Statement[],
  isMember: boolean,
  newJob?: () => string,
): Statement[] {
  const { dice } = draft;
  const all = [...statements];
  if (isMember && uses(draft, 'cancel', 0.4)) all.push({ cancel: 'batch' });
  if (newJob && uses(draft, 'editChain', 0.5))
    all.push(dice.chance(0.5) ? { prepend: [newJob()] } : { append: [newJob()] });
  if (uses(draft, 'timeout', 0.6)) {
    const sleep = { sleep: dice.pick([5, 30, 61, 61, 100]) };
    const opensNone = statementsOf({ requests: [all] }).every(
      ({ statement }) => !('transaction' in statement),
    );
    return opensNone && uses(draft, 'transaction', 0.7)
      ? [{ transaction: [...all, sleep] }]
      : [...all, sleep];
  }
  return all;
}

function middlewareOf(draft: Draft): Middleware[] {
  const { dice } = draft;
  const overlap = () => ({
    withoutOverlapping: 'key',
    ...dice.pick([{}, { releaseAfter: 60 }, { releaseAfter: 10 }, { dontRelease: true }]),
    ...(dice.chance(0.3) && { expireAfter: dice.pick(DURATIONS) }),
  });
  return [
    ...(uses(draft, 'withoutOverlapping', 0.8) ? [overlap()] : []),
    ...(uses(draft, 'skip', 0.6)
      ? [dice.pick<Middleware>(['skip', 'skipIfBatchCancelled', 'skipIfBatchCancelled'])]
      : []),
  ];
}

export function extraJobKeys(draft: Draft, plain: Partial<Job>): Partial<Job> {
  const { dice } = draft;
  const middleware = middlewareOf(draft);
  const job: Partial<Job> = {
    ...plain,
    ...(middleware.length > 0 && { middleware }),
    ...(uses(draft, 'maxExceptions', 0.7) && { maxExceptions: dice.pick([1, 2, 2]) }),
    ...(uses(draft, 'timeout', 0.4) && { timeout: dice.pick([10, 120, 0]) }),
    ...(uses(draft, 'timeout', 0.3) && { failOnTimeout: true }),
  };
  if (!draft.features.has('batchInChain') && uses(draft, 'model', 0.6)) {
    job.model = 'order';
    if (uses(draft, 'deleteWhenMissingModels', 0.7)) job.deleteWhenMissingModels = true;
  }
  if (draft.features.has('backoff') && uses(draft, 'retryUntil', 0.8)) {
    Object.assign(job, { retryUntil: dice.pick([10, 60, 90, 200]), backoff: dice.pick([60, 90]) });
  }
  if (!mayRetryForEver({ ...defaultJob(''), ...job })) return job;
  const { retryUntil: _deadline, tries, ...bounded } = job;
  return tries ? { ...bounded, tries } : bounded;
}

/** Requests in which an operator runs a command. */
export function operations(draft: Draft, statements: Statement[]): Statement[][] {
  const batches = statementsOf({ requests: [statements] }).flatMap(({ statement }) =>
    'batch' in statement ? (statement.name ?? 'batch') : [],
  );
  return [
    ...(batches.length > 0 && uses(draft, 'retryBatch', 1)
      ? [[{ retryBatch: draft.dice.pick(batches) }]]
      : []),
    ...(uses(draft, 'clear', 1) ? [[{ clear: 'default' }]] : []),
  ];
}
