// A scenario's program in a few lines that look like the Laravel code that it stands for.

import { jobOf, lockKeyOf, settingsOf } from '../scenario/defaults.ts';
import {
  BATCH_CALLBACKS,
  type BatchStatement,
  type Callbacks,
  type Job,
  type Member,
  type Middleware,
  type Scenario,
  type Statement,
  type TransactionOutcome,
} from '../scenario/types.ts';
import { jobNamesOf } from '../scenario/walk.ts';

const ENDINGS: Record<TransactionOutcome, string> = {
  commit: 'commits',
  rollback: 'rolls back',
  deadlock: 'deadlocks',
  failCommit: 'fails at COMMIT',
};

function list(items: (Member | BatchStatement)[]): string {
  const text = (item: Member | BatchStatement) => {
    if (typeof item === 'string') return item;
    return Array.isArray(item) ? list(item) : statementText(item);
  };
  return `[${items.map(text).join(', ')}]`;
}

function call(method: string, argument: unknown, text = String(argument)): string {
  return argument === undefined || argument === false ? '' : `->${method}(${argument === true ? '' : text})`;
}

function callbacksText(statement: Callbacks): string {
  return BATCH_CALLBACKS.map((kind) => call(kind, statement[kind], closure(statement[kind]))).join('');
}

function closure(statements: Statement[] = []): string {
  return `{ ${blockText(statements)} }`;
}

function statementText(statement: Statement): string {
  const { times } = statement;
  const cap = 'atOnce' in statement ? `, ${statement.atOnce} at once` : '';
  return onceText(statement) + (times === undefined ? '' : ` ${times} times${cap}`);
}

function onceText(statement: Statement): string {
  if ('dispatch' in statement) {
    const { dispatch, afterCommit, delay, followedBy } = statement;
    const waiting = call('afterCommit', afterCommit) + call('beforeCommit', afterCommit === false);
    return `dispatch(${dispatch})${call('chain', followedBy, list(followedBy ?? []))}${call('delay', delay)}${waiting}`;
  }
  if ('push' in statement)
    return statement.as ? `queue the ${statement.as} ${statement.push}` : `Queue::push(${statement.push})`;
  if ('chain' in statement)
    return `Bus::chain(${list(statement.chain)})${call('onQueue', statement.queue)}${callbacksText(statement)}`;
  if ('batch' in statement) {
    const options = call('name', statement.name) + call('allowFailures', statement.allowFailures);
    return `Bus::batch(${list(statement.batch)})${options}${callbacksText(statement)}`;
  }
  if ('add' in statement) return `$batch->add(${list(statement.add)})`;
  if ('cancel' in statement) return '$batch->cancel()';
  if ('prepend' in statement) return `prependToChain(${list(statement.prepend)})`;
  if ('append' in statement) return `appendToChain(${list(statement.append)})`;
  if ('onCommit' in statement) {
    const { onCommit, via = 'callback' } = statement;
    return via === 'callback'
      ? `DB::afterCommit(${closure(onCommit)})`
      : `an after-commit ${via} ${closure(onCommit)}`;
  }
  if ('listener' in statement) return `a listener ${closure(statement.listener)}`;
  if ('write' in statement)
    return `write(${statement.write})${statement.observer ? ` observed after the commit by ${closure(statement.observer)}` : ''}`;
  if ('unless' in statement) return `unless(${statement.unless}) ${closure(statement.do)}`;
  if ('claim' in statement) return `claim(${statement.claim}) ${closure(statement.do)}`;
  if ('call' in statement)
    return `call(${statement.call}${statement.key === undefined ? '' : `, key: ${statement.key}`})`;
  if ('transaction' in statement) {
    const { transaction, connection = 'default', outcomes } = statement;
    const on = connection === 'default' ? '' : `connection(${connection})->`;
    const ending = outcomes ? ` that ${outcomes.map((outcome) => ENDINGS[outcome]).join(', then ')}` : '';
    return `DB::${on}transaction(${closure(transaction)})${ending}${statement.catch ? ` catch ${closure(statement.catch)}` : ''}`;
  }
  const [word, argument] = Object.entries(statement).find(([key]) => key !== 'times') ?? [];
  return `${word}(${String(argument)})`;
}

function blockText(statements: Statement[]): string {
  return statements.map(statementText).join('; ');
}

function middlewareText(entry: Middleware): string {
  if (typeof entry === 'string') return entry === 'skip' ? 'Skip' : 'SkipIfBatchCancelled';
  const { withoutOverlapping, releaseAfter, expireAfter, dontRelease } = entry;
  return `WithoutOverlapping(${withoutOverlapping})${call('releaseAfter', releaseAfter)}${call('expireAfter', expireAfter)}${call('dontRelease', dontRelease)}`;
}

function traitsOf(job: Job): string[] {
  const unique = `is unique${job.unique === 'untilProcessing' ? ' until processing' : ''} as ${lockKeyOf(job)}`;
  return [
    job.unique && `${unique}${job.uniqueFor ? ` for ${job.uniqueFor} s` : ''}`,
    job.afterCommit && 'waits for the commit',
    job.queue !== undefined && `is on the queue ${job.queue}`,
    job.tries !== 1 && `has ${job.tries || 'endless'} tries`,
    job.backoff > 0 && `backs off ${job.backoff} s`,
    job.retryUntil !== undefined && `is retried for ${job.retryUntil} s`,
    job.maxExceptions !== undefined && `may throw ${job.maxExceptions} times`,
    job.timeout !== undefined && `times out after ${job.timeout} s`,
    job.failOnTimeout && 'fails on a timeout',
    job.middleware && `goes through ${job.middleware.map(middlewareText).join(' and ')}`,
    job.model !== undefined && `carries the model ${job.model}`,
    job.deleteWhenMissingModels && 'is deleted if its model is missing',
    job.failed && `has failed() ${closure(job.failed)}`,
    job.do.length > 0 && `does ${blockText(job.do)}`,
    job.outcomes.join() !== 'ok' && `ends in ${job.outcomes.join(', then ')}`,
  ].filter((trait) => typeof trait === 'string');
}

export function programLines(scenario: Scenario): string[] {
  const jobs = jobNamesOf(scenario).map((name) => [name, traitsOf(jobOf(scenario, name)).join(', ')]);
  return [
    ...scenario.requests.map((statements, index) => `r${index + 1}: ${blockText(statements)}`),
    ...jobs.filter(([, traits]) => traits).map((line) => line.join(' ')),
    ...settingsLines(scenario),
  ];
}

export function settingsLines(scenario: Scenario): string[] {
  const { afterCommit, queues, sync, databaseLocks, jobsConnection } = settingsOf(scenario);
  return [
    ...(afterCommit ? ['after_commit is on'] : []),
    ...(sync ? ['the queue is sync'] : []),
    ...(databaseLocks ? ["locks are in the application's database"] : []),
    ...(jobsConnection === 'separate' ? ['the jobs table has a connection of its own'] : []),
    ...(queues.join() === 'default' ? [] : [`workers poll ${queues.join(', ')}`]),
  ];
}
