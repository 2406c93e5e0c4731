// The traversals that validation, features and shrinking share.
import { jobOf } from './defaults.ts';
import { extended } from './extended.ts';
import type { Path } from './problem.ts';
import {
  BATCH_CALLBACKS,
  type BatchStatement,
  type Connection,
  type Job,
  type Member,
  type Scenario,
  type Statement,
  type Step,
} from './types.ts';

export type Role = 'job' | 'row' | 'queue' | 'chain' | 'batch';
export type Rename = (role: Role, name: string) => string;

/** Where statements stand. */
export interface Surroundings {
  /** What runs them. `callback` is a chain's catch or a job's failed(). */
  runner: 'request' | 'handler' | 'batchCallback' | 'callback';
  /** The job whose entry holds them; absent in a request. */
  handler: string | undefined;
  /** The connections of the transactions around them, outermost first. */
  transactions: Connection[];
  /** A claim around them lets them run once at most. */
  once: boolean;
}

/** A statement, or a chain's batch step, with its surroundings. */
export interface Placed extends Surroundings {
  statement: Statement;
  path: Path;
  isChainStep: boolean;
}

/** The keys of a statement or a job that hold more statements. */
const BLOCK_KEYS = ['transaction', 'do', 'onCommit', 'listener', 'observer', 'failed', ...BATCH_CALLBACKS];

export function blocksOf(holder: Statement | Partial<Job>): [key: string, block: Statement[]][] {
  const blocks: [string, Statement[]][] = [];
  for (const key of BLOCK_KEYS) {
    const block = (holder as Record<string, Statement[] | undefined>)[key];
    if (block) blocks.push([key, block]);
  }
  return blocks;
}

export function mapBlocks<Holder extends Statement | Partial<Job>>(
  holder: Holder,
  change: (block: Statement[]) => Statement[],
): Holder {
  return blocksOf(holder).reduce((changed, [key, block]) => ({ ...changed, [key]: change(block) }), holder);
}

const SINGLE_NAMES: Record<string, Role> = {
  dispatch: 'job',
  push: 'job',
  write: 'row',
  read: 'row',
  delete: 'row',
  unless: 'row',
  claim: 'row',
  retryBatch: 'batch',
  clear: 'queue',
  queue: 'queue',
};
const JOB_LISTS = ['followedBy', 'prepend', 'append', 'add', 'batch'];

/** The one place that knows which names each statement holds. Calls `rename` in reading order. */
export function renameIn<Kind extends Statement>(statement: Kind, rename: Rename): Kind {
  const entry = (item: Member | BatchStatement): unknown => {
    if (typeof item === 'string') return rename('job', item);
    return Array.isArray(item) ? item.map(entry) : renameIn(item, rename);
  };
  const renamed: Record<string, unknown> = { ...statement };
  for (const group of ['chain', 'batch'] as const) {
    if (group in statement) renamed.name = rename(group, (renamed.name as string | undefined) ?? group);
  }
  for (const key in SINGLE_NAMES) {
    if (renamed[key] !== undefined) renamed[key] = rename(SINGLE_NAMES[key] as Role, renamed[key] as string);
  }
  for (const key of ['chain', ...JOB_LISTS]) if (renamed[key]) renamed[key] = entry(renamed[key] as string[]);
  return mapBlocks(renamed as Kind, (block) => block.map((inner) => renameIn(inner, rename)));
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

/** The jobs that a statement names itself, leaving out those of the statements inside it. */
export function ownJobsOf(statement: Statement): string[] {
  const bare =
    'chain' in statement ? { chain: statement.chain.filter((link) => typeof link === 'string') } : statement;
  return jobsIn([mapBlocks(bare, () => [])]);
}

/** Every job that can be dispatched, once: those of the requests, then those of their handlers. */
export function jobNamesOf(scenario: Scenario): string[] {
  const names = new Set(jobsIn(scenario.requests.flat()));
  // A set's iteration reaches what is added during it, and ends even if jobs dispatch each other.
  for (const name of names) {
    const { do: handler, failed = [] } = jobOf(scenario, name);
    for (const next of jobsIn([...handler, ...failed])) names.add(next);
  }
  return [...names];
}

function inside(statement: Statement, key: string, around: Surroundings): Surroundings {
  if ('chain' in statement || 'batch' in statement) {
    return {
      ...around,
      runner: 'batch' in statement ? 'batchCallback' : 'callback',
      transactions: [],
      once: false,
    };
  }
  if ('transaction' in statement && key === 'transaction') {
    return { ...around, transactions: [...around.transactions, statement.connection ?? 'default'] };
  }
  return { ...around, once: around.once || ('claim' in statement && around.transactions.length === 0) };
}

/** Every statement of the requests and of the `jobs` entries, each before those inside it. */
export function statementsOf(scenario: Scenario): Placed[] {
  const found: Placed[] = [];
  function place(statement: Statement, path: Path, around: Surroundings, isChainStep = false) {
    found.push({ statement, path, isChainStep, ...around });
    for (const [position, link] of 'chain' in statement ? statement.chain.entries() : []) {
      if (typeof link !== 'string') place(link, [...path, 'chain', position], around, true);
    }
    for (const [key, block] of blocksOf(statement))
      visit(block, [...path, key], inside(statement, key, around));
  }
  function visit(block: Statement[], base: Path, around: Surroundings) {
    for (const [index, statement] of block.entries()) place(statement, [...base, index], around);
  }
  const outermost = { transactions: [] as Connection[], once: false };
  for (const [index, request] of scenario.requests.entries()) {
    visit(request, ['requests', index], extended(outermost, { runner: 'request', handler: undefined }));
  }
  for (const [handler, job] of Object.entries(scenario.jobs ?? {})) {
    for (const [key, block] of blocksOf(job)) {
      visit(
        block,
        ['jobs', handler, key],
        extended(outermost, { runner: key === 'do' ? 'handler' : 'callback', handler }),
      );
    }
  }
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
  const inSteps = (statement: Statement): Statement =>
    'chain' in statement
      ? {
          ...statement,
          chain: statement.chain.map((link) => (typeof link === 'string' ? link : mapBlocks(link, inBlock))),
        }
      : statement;
  const inBlock = (block: Statement[]): Statement[] =>
    block.flatMap((statement) => rewrite(mapBlocks(inSteps(statement), inBlock)));
  return {
    ...rewriteJobs(scenario, (job) => mapBlocks(job, inBlock)),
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
