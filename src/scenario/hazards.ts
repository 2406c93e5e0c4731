// What would make a program run for ever, or mean something else altogether. No reduction may make more.
import { jobOf, overlapsOf } from './defaults.ts';
import type { Job, Scenario } from './types.ts';
import { jobNamesOf, membersOf, ownJobsOf, statementsOf } from './walk.ts';

/** A deadline ends retries only if the clock moves between them. */
export function mayRetryForEver(job: Job): boolean {
  const last = job.outcomes.at(-1);
  const waits = overlapsOf(job)
    .filter(({ dontRelease }) => !dontRelease)
    .map(({ releaseAfter = 0 }) => releaseAfter);
  if (job.retryUntil !== undefined) return job.backoff === 0 || last === 'release' || waits.includes(0);
  return job.tries === 0 && (last === 'throw' || last === 'release' || waits.length > 0);
}

export function hazardsOf(scenario: Scenario): string[] {
  const statements = statementsOf(scenario);
  const adds = statements.filter(({ statement }) => 'add' in statement);
  const adders = adds.filter(({ runner }) => runner === 'handler').map(({ handler }) => handler);
  const outsideBatches = statements.flatMap(({ statement }) =>
    membersOf(statement).length > 0 ? [] : ownJobsOf(statement),
  );
  return [
    ...jobNamesOf(scenario)
      .filter((name) => mayRetryForEver(jobOf(scenario, name)))
      .map((name) => `${name} never ends`),
    ...outsideBatches.filter((name) => adders.includes(name)).map((name) => `${name} adds to no batch`),
    ...adds
      .filter(({ runner, once }) => runner === 'batchCallback' && !once)
      .map(() => 'a callback fires itself'),
    ...statements
      .filter(({ statement }) => 'batch' in statement && statement.batch.length === 0)
      .map(() => 'a batch is empty'),
  ];
}
