// The traversals that validation, features and shrinking share.
import { jobOf } from './defaults.ts';
import type { Path } from './problem.ts';
import type { BatchStatement, Connection, Job, Member, Scenario, Statement, Step } from './types.ts';

export type Role = 'job' | 'row' | 'queue' | 'chain' | 'batch';
export type Rename = (role: Role, name: string) => string;

/** A statement, or a chain's batch step, with its surroundings. */
export interface Placed {
  statement: Statement;
  path: Path;
  /** The job whose handler runs it; absent in a request. */
  handler: string | undefined;
  /** The connections of the transactions around it, outermost first. */
  transactions: Connection[];
  isChainStep: boolean;
}

/** The one place that knows which names each statement holds. Calls `rename` in reading order. */
export function renameIn(statement: Statement, rename: Rename): Statement {
  const job = (name: string) => rename('job', name);
  const member = (entry: Member) => (typeof entry === 'string' ? job(entry) : entry.map(job));
  const batch = (step: BatchStatement) => ({
    ...step,
    name: rename('batch', step.name ?? 'batch'),
    batch: step.batch.map(member),
  });
  if ('dispatch' in statement) {
    const { dispatch, followedBy } = statement;
    return { ...statement, dispatch: job(dispatch), ...(followedBy && { followedBy: followedBy.map(job) }) };
  }
  if ('chain' in statement) {
    return {
      ...statement,
      name: rename('chain', statement.name ?? 'chain'),
      chain: statement.chain.map((link) => (typeof link === 'string' ? job(link) : batch(link))),
      ...(statement.queue !== undefined && { queue: rename('queue', statement.queue) }),
    };
  }
  if ('batch' in statement) return batch(statement);
  if ('add' in statement) return { add: statement.add.map(member) };
  if ('transaction' in statement) {
    return { ...statement, transaction: statement.transaction.map((inner) => renameIn(inner, rename)) };
  }
  if ('write' in statement) return { write: rename('row', statement.write) };
  return { read: rename('row', statement.read) };
}

/** The jobs that some statements name, repeats included. */
export function jobsIn(statements: Statement[]): string[] {
  const jobs: string[] = [];
  for (const statement of statements) {
    renameIn(statement, (role, name) => {
      if (role === 'job') jobs.push(name);
      return name;
    });
  }
  return jobs;
}

/** Every job that can be dispatched, once: those of the requests, then those of their handlers. */
export function jobNamesOf(scenario: Scenario): string[] {
  const names = new Set(jobsIn(scenario.requests.flat()));
  // A set's iteration reaches what is added during it, and ends even if jobs dispatch each other.
  for (const name of names) for (const next of jobsIn(jobOf(scenario, name).do)) names.add(next);
  return [...names];
}

/** Every statement of the requests and of the `jobs` entries, each before those inside it. */
export function statementsOf(scenario: Scenario): Placed[] {
  const found: Placed[] = [];
  function visit(block: Statement[], base: Path, handler: string | undefined, transactions: Connection[]) {
    for (const [index, statement] of block.entries()) {
      const path = [...base, index];
      found.push({ statement, path, handler, transactions, isChainStep: false });
      if ('transaction' in statement) {
        const inside = [...transactions, statement.connection ?? 'default'];
        visit(statement.transaction, [...path, 'transaction'], handler, inside);
      } else if ('chain' in statement) {
        for (const [position, link] of statement.chain.entries()) {
          if (typeof link === 'string') continue;
          found.push({
            statement: link,
            path: [...path, 'chain', position],
            handler,
            transactions,
            isChainStep: true,
          });
        }
      }
    }
  }
  for (const [index, request] of scenario.requests.entries())
    visit(request, ['requests', index], undefined, []);
  for (const [name, job] of Object.entries(scenario.jobs ?? {}))
    visit(job.do ?? [], ['jobs', name, 'do'], name, []);
  return found;
}

/** What a `batch` or an `add` puts in a batch. Other statements put nothing. */
export function membersOf(statement: Statement): Member[] {
  if ('batch' in statement) return statement.batch;
  return 'add' in statement ? statement.add : [];
}

/** Replaces each statement of the requests and handlers, inner ones first, with any number of others. */
export function rewriteStatements(
  scenario: Scenario,
  rewrite: (statement: Statement) => Statement[],
): Scenario {
  const inBlock = (block: Statement[]): Statement[] =>
    block.flatMap((statement) =>
      rewrite(
        'transaction' in statement
          ? { ...statement, transaction: inBlock(statement.transaction) }
          : statement,
      ),
    );
  return {
    ...rewriteJobs(scenario, (job) => (job.do === undefined ? job : { ...job, do: inBlock(job.do) })),
    requests: scenario.requests.map(inBlock),
  };
}

export function rewriteJobs(scenario: Scenario, rewrite: (job: Partial<Job>) => Partial<Job>): Scenario {
  const jobs = Object.entries(scenario.jobs ?? {}).map(([name, job]) => [name, rewrite(job)] as const);
  return { ...scenario, jobs: Object.fromEntries(jobs) };
}

/** The key under which a step names its actor, and the name. Steps such as `advance` have none. */
export function actorOf(step: Step): { key: string; name: string } | undefined {
  const entry = Object.entries(step).find(([key]) => ['run', 'crash', 'drop', 'refuse'].includes(key));
  return entry && { key: entry[0], name: String(entry[1]) };
}
