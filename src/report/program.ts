// A scenario's program in a few lines that look like the Laravel code that it stands for.

import { jobOf, lockKeyOf, settingsOf } from '../scenario/defaults.ts';
import type {
  BatchStatement,
  Job,
  Member,
  Scenario,
  Statement,
  TransactionOutcome,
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

function statementText(statement: Statement): string {
  if ('dispatch' in statement) {
    const { dispatch, afterCommit, delay, followedBy } = statement;
    const waiting = call('afterCommit', afterCommit) + call('beforeCommit', afterCommit === false);
    return `dispatch(${dispatch})${call('chain', followedBy, list(followedBy ?? []))}${call('delay', delay)}${waiting}`;
  }
  if ('chain' in statement) return `Bus::chain(${list(statement.chain)})${call('onQueue', statement.queue)}`;
  if ('batch' in statement) {
    return `Bus::batch(${list(statement.batch)})${call('name', statement.name)}${call('allowFailures', statement.allowFailures)}`;
  }
  if ('add' in statement) return `$this->batch()->add(${list(statement.add)})`;
  if ('write' in statement) return `write(${statement.write})`;
  if ('read' in statement) return `read(${statement.read})`;
  const { transaction, connection = 'default', outcomes } = statement;
  const on = connection === 'default' ? '' : `connection(${connection})->`;
  const ending = outcomes ? ` that ${outcomes.map((outcome) => ENDINGS[outcome]).join(', then ')}` : '';
  return `DB::${on}transaction({ ${blockText(transaction)} })${ending}`;
}

function blockText(statements: Statement[]): string {
  return statements.map(statementText).join('; ');
}

function traitsOf(job: Job): string[] {
  const unique = `is unique${job.unique === 'untilProcessing' ? ' until processing' : ''} as ${lockKeyOf(job)}`;
  return [
    job.unique && `${unique}${job.uniqueFor ? ` for ${job.uniqueFor} s` : ''}`,
    job.afterCommit && 'waits for the commit',
    job.queue !== undefined && `is on the queue ${job.queue}`,
    job.tries !== 1 && `has ${job.tries || 'endless'} tries`,
    job.backoff > 0 && `backs off ${job.backoff} s`,
    job.do.length > 0 && `does ${blockText(job.do)}`,
    job.outcomes.join() !== 'ok' && `ends in ${job.outcomes.join(', then ')}`,
  ].filter((trait) => typeof trait === 'string');
}

export function programLines(scenario: Scenario): string[] {
  const { afterCommit, queues } = settingsOf(scenario);
  const jobs = jobNamesOf(scenario).map((name) => [name, traitsOf(jobOf(scenario, name)).join(', ')]);
  return [
    ...scenario.requests.map((statements, index) => `r${index + 1}: ${blockText(statements)}`),
    ...jobs.filter(([, traits]) => traits).map((line) => line.join(' ')),
    ...(afterCommit ? ['after_commit is on'] : []),
    ...(queues.join() === 'default' ? [] : [`workers poll ${queues.join(', ')}`]),
  ];
}
