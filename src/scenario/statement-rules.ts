// Where each statement may stand, and what it may be combined with.
import { jobOf, settingsOf } from './defaults.ts';
import { LIMITS } from './limits.ts';
import { type Problem, show, unknownName } from './problem.ts';
import type { ChainStatement, Job, Scenario, Statement } from './types.ts';
import type { Vocabulary } from './vocabulary.ts';
import { blocksOf, jobsIn, ownJobsOf, type Placed, statementsOf } from './walk.ts';

const WRAPPER_KEYS = ['tries', 'backoff', 'afterCommit', 'do', 'outcomes', 'duration'];

/** What keeps a job from being a queued listener, mail or notification, which has no `$this` of a job's kind. */
export function unfitForWrapper(job: Partial<Job>): string | undefined {
  const words = statementsOf({ requests: [job.do ?? []] }).flatMap(({ statement }) => Object.keys(statement));
  return (
    Object.keys(job).find((key) => !WRAPPER_KEYS.includes(key)) ??
    job.outcomes?.find((end) => end === 'release' || end === 'fail') ??
    words.find((word) => word === 'prepend' || word === 'append')
  );
}

export function* statementProblems(scenario: Scenario, vocabulary: Vocabulary): Generator<Problem> {
  if (settingsOf(scenario).workers > LIMITS.workers) {
    yield {
      path: ['settings', 'workers'],
      cause: `there are more than ${LIMITS.workers} workers`,
      fix: 'Use fewer.',
    };
  }
  for (const placed of statementsOf(scenario)) {
    const { statement, path } = placed;
    yield* placeProblems(placed);
    if (sizeOf([statement]) > LIMITS.repeats) {
      yield {
        path,
        cause: `"times" makes more than ${LIMITS.repeats} statements of this`,
        fix: 'Repeat it less often.',
      };
    }
    if ('retryBatch' in statement && !vocabulary.batch.has(statement.retryBatch)) {
      yield unknownName(path, 'batch', statement.retryBatch, vocabulary.batch);
    }
    if ('chain' in statement) yield* chainProblems(scenario, statement, placed);
    if (!('push' in statement) || !statement.as) continue;
    const unfit = unfitForWrapper(scenario.jobs?.[statement.push] ?? {});
    const fix = `It may have ${WRAPPER_KEYS.join(', ')}, and end in ok or throw.`;
    if (unfit) yield { path, cause: `a queued ${statement.as} cannot have ${show(unfit)}`, fix };
  }
  for (const [index, request] of scenario.requests.entries()) {
    if (sizeOf(request) > LIMITS.repeats) {
      yield {
        path: ['requests', index],
        cause: `this request has more than ${LIMITS.repeats} statements`,
        fix: 'Repeat them less often.',
      };
    }
  }
}

function sizeOf(block: Statement[]): number {
  const size = (statement: Statement) => {
    const attempts = 'transaction' in statement ? (statement.outcomes?.length ?? 1) : 1;
    return (
      (statement.times ?? 1) *
      blocksOf(statement).reduce((sum, [, inner]) => sum + attempts * sizeOf(inner), 1)
    );
  };
  return block.reduce((sum, statement) => sum + size(statement), 0);
}

function* placeProblems({ statement, path, runner, transactions }: Placed): Generator<Problem> {
  const word = (words: string[]) => words.find((each) => each in statement);
  const needsBatch = word(['add', 'cancel']);
  if (needsBatch && runner !== 'handler' && runner !== 'batchCallback') {
    yield {
      path,
      cause: `a ${runner} has no batch to ${needsBatch === 'add' ? 'add to' : 'cancel'}`,
      fix: `Move "${needsBatch}" to the "do" of a job in a batch, or to a batch's callback.`,
    };
  }
  const needsJob = word(['prepend', 'append', 'sleep']);
  if (needsJob && runner !== 'handler') {
    yield {
      path,
      cause: `only a running job can ${needsJob}`,
      fix: `Move "${needsJob}" to the "do" of a job.`,
    };
  }
  const command = word(['retryBatch', 'clear']);
  if (command && (runner !== 'request' || path.length > 3)) {
    yield {
      path,
      cause: `"${command}" is an operator's command`,
      fix: 'Make it a step, or a statement of a request itself.',
    };
  }
  if ('transaction' in statement && transactions.includes(statement.connection ?? 'default')) {
    const index = statement.outcomes?.indexOf('failCommit') ?? -1;
    if (index < 0) return;
    yield {
      path: [...path, 'outcomes', index],
      cause: 'a nested transaction sends no COMMIT, so it cannot have the outcome failCommit',
      fix: 'Move failCommit to the outermost transaction on this connection, or use rollback or deadlock.',
    };
  }
}

function* chainProblems(
  scenario: Scenario,
  statement: ChainStatement & Statement,
  { path }: Placed,
): Generator<Problem> {
  const steps = statement.chain.filter((link) => typeof link !== 'string');
  if (statement.atOnce !== undefined && (statement.times === undefined || steps.length > 0)) {
    yield {
      path: [...path, 'atOnce'],
      cause: '"atOnce" caps a repeated chain of plain jobs',
      fix: 'Give it "times", and no batch step.',
    };
  }
  const travelling =
    steps.length > 0 ? [...ownJobsOf(statement), ...jobsIn(steps.map(({ batch }) => ({ batch })))] : [];
  const carrier = travelling.find((name) => jobOf(scenario, name).model !== undefined);
  if (carrier !== undefined) {
    yield {
      path,
      cause: `${show(carrier)} carries a model, which is not supported in a chain that has a batch step`,
      fix: 'Have it "read" the row.',
    };
  }
}
