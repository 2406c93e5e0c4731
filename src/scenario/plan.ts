// Turns statements into actions: every default filled in, every attempt of a transaction spelled out,
// and an id on everything. All targets and the model run the same actions, so they agree on the ids.

import { DEFAULT_TIMEOUT, jobOf, lockKeyOf, overlapKeyOf } from './defaults.ts';
import {
  BATCH_CALLBACKS,
  type BatchStatement,
  type Callbacks,
  type ChainStatement,
  type Connection,
  type Job,
  type Member,
  type Middleware,
  type Scenario,
  type Settings,
  type Statement,
  type TransactionOutcome,
  type Waiter,
  type Wrapper,
} from './types.ts';

export type PlannedMiddleware =
  | { kind: 'skip' | 'skipIfBatchCancelled' }
  /** Without `releaseAfter`, a job that finds the lock taken is not released. */
  | { kind: 'withoutOverlapping'; key: string; seconds: number; releaseAfter?: number };

type CopiedKeys =
  | 'queue'
  | 'retryUntil'
  | 'maxExceptions'
  | 'timeout'
  | 'failOnTimeout'
  | 'model'
  | 'deleteWhenMissingModels'
  | 'payloadBytes';

export interface PlannedJob extends Partial<Pick<Job, CopiedKeys>> {
  kind: 'job';
  id: string;
  name: string;
  lock?: { key: string; seconds: number; untilProcessing: boolean };
  afterCommit: boolean;
  tries: number;
  backoff: number;
  middleware?: PlannedMiddleware[];
  hasFailedMethod?: boolean;
  as?: Wrapper;
  /** It was put into a running chain, so it is no member of that chain's batch. */
  inserted?: boolean;
  /** It is the last link of this capped chain, and starts the next. */
  ends?: string;
}

/** In seconds, and 0 for no limit. A batch step has the worker's default. The sync queue sets no alarm. */
export function timeoutOf(link: Link, { sync }: Pick<Settings, 'sync'> = {}): number {
  return sync ? 0 : ((link.kind === 'job' ? link.timeout : undefined) ?? DEFAULT_TIMEOUT);
}

/** Each member is a chain; most are one job long. */
export type Members = PlannedJob[][];

export interface PlannedBatch {
  kind: 'batch';
  id: string;
  name: string;
  allowFailures: boolean;
  members: Members;
  /** Planned when they fire. */
  callbacks?: Callbacks;
}

/** A step of a chain. A batch step travels through the queue as a job of its own. */
export type Link = PlannedJob | PlannedBatch;

/** The chains of one statement, of which only so many may run at once. */
export interface Cap {
  id: string;
  /** How many are held back at the start. */
  waiting: number;
  statement: ChainStatement;
}

export interface Attempt {
  id: string;
  outcome: TransactionOutcome;
  body: Action[];
}

export type Action =
  | { do: 'dispatch'; id: string; links: PlannedJob[]; afterCommit?: boolean; delay?: number }
  | { do: 'push'; id: string; job: PlannedJob }
  | { do: 'chain'; id: string; name: string; links: Link[]; queue?: string; callbacks?: Callbacks; cap?: Cap }
  | { do: 'batch'; id: string; batch: PlannedBatch }
  | { do: 'add'; id: string; members: Members }
  | { do: 'cancel' }
  | { do: 'prepend' | 'append'; links: PlannedJob[] }
  | { do: 'transaction'; id: string; connection: Connection; attempts: Attempt[]; catch?: Action[] }
  | { do: 'onCommit'; via: Waiter; body: Action[] }
  | { do: 'listener'; body: Action[] }
  | { do: 'write'; row: string; observer?: Action[] }
  | { do: 'read' | 'delete'; row: string }
  | { do: 'unless' | 'claim'; row: string; body: Action[] }
  | { do: 'call'; name: string; key?: string }
  | { do: 'throw'; message: string }
  | { do: 'sleep'; seconds: number }
  | { do: 'retryBatch'; id: string; name: string }
  | { do: 'clear'; id: string; queue: string };

/** The actions inside one, other than those of a transaction's attempts. */
export function innerActions(action: Action): Action[] {
  if ('body' in action) return action.body;
  return (action.do === 'write' ? action.observer : action.do === 'transaction' ? action.catch : []) ?? [];
}

function planMiddleware(entry: Middleware): PlannedMiddleware {
  if (typeof entry === 'string') return { kind: entry };
  const releaseAfter = entry.dontRelease ? undefined : (entry.releaseAfter ?? 0);
  return {
    kind: 'withoutOverlapping',
    key: overlapKeyOf(entry),
    seconds: entry.expireAfter ?? 0,
    releaseAfter,
  };
}

function callbacksOf(statement: Callbacks): Callbacks | undefined {
  const given = BATCH_CALLBACKS.filter((kind) => statement[kind]);
  return given.length > 0 ? Object.fromEntries(given.map((kind) => [kind, statement[kind]])) : undefined;
}

/**
 * `scope` must be unique in a run: a request's name, or a job's name and the number of its run.
 * With `cap`, the statements are chains that were held back by it.
 */
export function plan(scenario: Scenario, statements: Statement[], scope: string, cap?: Cap): Action[] {
  let issued = 0;
  const nextId = () => `${scope}.${++issued}`;

  function planJob(name: string): PlannedJob {
    const job = jobOf(scenario, name);
    const {
      class: _class,
      uniqueId: _id,
      unique,
      uniqueFor,
      do: _do,
      outcomes: _ends,
      duration: _time,
      failed,
      middleware,
      ...copied
    } = job;
    return {
      kind: 'job',
      id: nextId(),
      name,
      ...copied,
      lock: unique
        ? { key: lockKeyOf(job), seconds: uniqueFor, untilProcessing: unique === 'untilProcessing' }
        : undefined,
      middleware: middleware?.map(planMiddleware),
      hasFailedMethod: failed && true,
    };
  }
  const planMembers = (members: Member[]): Members => members.map((member) => [member].flat().map(planJob));
  const planInserted = (names: string[]) => names.map((name) => ({ ...planJob(name), inserted: true }));

  function planBatch(statement: BatchStatement): PlannedBatch {
    const { batch, name = 'batch', allowFailures = false } = statement;
    return {
      kind: 'batch',
      id: nextId(),
      name,
      allowFailures,
      members: planMembers(batch),
      callbacks: callbacksOf(statement),
    };
  }

  function planChain(statement: ChainStatement, heldBy = cap): Action {
    const id = nextId();
    const links = statement.chain.map((link) => (typeof link === 'string' ? planJob(link) : planBatch(link)));
    const last = links.at(-1);
    if (heldBy && last?.kind === 'job') last.ends = id;
    const { name = 'chain', queue } = statement;
    return { do: 'chain', id, name, links, queue, callbacks: callbacksOf(statement), cap: heldBy };
  }

  function planOnce(statement: Statement): Action {
    if ('write' in statement)
      return {
        do: 'write',
        row: statement.write,
        observer: statement.observer && planBlock(statement.observer),
      };
    if ('read' in statement) return { do: 'read', row: statement.read };
    if ('delete' in statement) return { do: 'delete', row: statement.delete };
    if ('unless' in statement) return { do: 'unless', row: statement.unless, body: planBlock(statement.do) };
    if ('claim' in statement) return { do: 'claim', row: statement.claim, body: planBlock(statement.do) };
    if ('call' in statement) return { do: 'call', name: statement.call, key: statement.key };
    if ('throw' in statement) return { do: 'throw', message: statement.throw };
    if ('sleep' in statement) return { do: 'sleep', seconds: statement.sleep };
    if ('cancel' in statement) return { do: 'cancel' };
    if ('prepend' in statement) return { do: 'prepend', links: planInserted(statement.prepend) };
    if ('append' in statement) return { do: 'append', links: planInserted(statement.append) };
    if ('onCommit' in statement)
      return { do: 'onCommit', via: statement.via ?? 'callback', body: planBlock(statement.onCommit) };
    if ('listener' in statement) return { do: 'listener', body: planBlock(statement.listener) };
    if ('chain' in statement) return planChain(statement);

    const id = nextId();
    if ('dispatch' in statement) {
      const { dispatch, followedBy = [], afterCommit, delay } = statement;
      return { do: 'dispatch', id, links: [dispatch, ...followedBy].map(planJob), afterCommit, delay };
    }
    if ('push' in statement) return { do: 'push', id, job: { ...planJob(statement.push), as: statement.as } };
    if ('batch' in statement) return { do: 'batch', id, batch: planBatch(statement) };
    if ('add' in statement) return { do: 'add', id, members: planMembers(statement.add) };
    if ('retryBatch' in statement) return { do: 'retryBatch', id, name: statement.retryBatch };
    if ('clear' in statement) return { do: 'clear', id, queue: statement.clear };
    const attempts = (statement.outcomes ?? ['commit']).map(
      (outcome): Attempt => ({ id: nextId(), outcome, body: planBlock(statement.transaction) }),
    );
    const connection = statement.connection ?? 'default';
    return {
      do: 'transaction',
      id,
      connection,
      attempts,
      catch: statement.catch && planBlock(statement.catch),
    };
  }

  function planRepeats({ times = 1, ...statement }: Statement): Action[] {
    if (!('atOnce' in statement)) return Array.from({ length: times }, () => planOnce(statement));
    const { atOnce = times, ...chain } = statement;
    const heldBy = { id: nextId(), waiting: Math.max(0, times - atOnce), statement: chain };
    return Array.from({ length: times - heldBy.waiting }, () => planChain(chain, heldBy));
  }

  const planBlock = (block: Statement[]): Action[] => block.flatMap(planRepeats);
  return planBlock(statements);
}
