// Turns statements into actions: every default filled in, every attempt of a transaction spelled out,
// and an id on everything. All targets and the model run the same actions, so they agree on the ids.

import { jobOf, lockKeyOf } from './defaults.ts';
import type { BatchStatement, Connection, Member, Scenario, Statement, TransactionOutcome } from './types.ts';

export interface PlannedJob {
  kind: 'job';
  id: string;
  name: string;
  lock?: { key: string; seconds: number; untilProcessing: boolean };
  afterCommit: boolean;
  queue?: string;
  tries: number;
  backoff: number;
}

/** Each member is a chain; most are one job long. */
export type Members = PlannedJob[][];

export interface PlannedBatch {
  kind: 'batch';
  id: string;
  name: string;
  allowFailures: boolean;
  members: Members;
}

/** A step of a chain. A batch step travels through the queue as a job of its own. */
export type Link = PlannedJob | PlannedBatch;

export interface Attempt {
  id: string;
  outcome: TransactionOutcome;
  body: Action[];
}

export type Action =
  | { do: 'dispatch'; id: string; links: PlannedJob[]; afterCommit?: boolean; delay?: number }
  | { do: 'chain'; id: string; name: string; links: Link[]; queue?: string }
  | { do: 'batch'; id: string; batch: PlannedBatch }
  | { do: 'add'; id: string; members: Members }
  | { do: 'transaction'; id: string; connection: Connection; attempts: Attempt[] }
  | { do: 'write'; row: string }
  | { do: 'read'; row: string };

/** `scope` must be unique in a run: a request's name, or a job's name and the number of its run. */
export function plan(scenario: Scenario, statements: Statement[], scope: string): Action[] {
  let issued = 0;
  const nextId = () => `${scope}.${++issued}`;

  const planJob = (name: string): PlannedJob => {
    const job = jobOf(scenario, name);
    const { afterCommit, queue, tries, backoff } = job;
    const lock = job.unique
      ? { key: lockKeyOf(job), seconds: job.uniqueFor, untilProcessing: job.unique === 'untilProcessing' }
      : undefined;
    return { kind: 'job', id: nextId(), name, lock, afterCommit, queue, tries, backoff };
  };
  const planMembers = (members: Member[]): Members => members.map((member) => [member].flat().map(planJob));
  const planBatch = ({ batch, name = 'batch', allowFailures = false }: BatchStatement): PlannedBatch => ({
    kind: 'batch',
    id: nextId(),
    name,
    allowFailures,
    members: planMembers(batch),
  });

  const planStatement = (statement: Statement): Action => {
    if ('write' in statement) return { do: 'write', row: statement.write };
    if ('read' in statement) return { do: 'read', row: statement.read };
    const id = nextId();
    if ('dispatch' in statement) {
      const { dispatch, followedBy = [], afterCommit, delay } = statement;
      return { do: 'dispatch', id, links: [dispatch, ...followedBy].map(planJob), afterCommit, delay };
    }
    if ('chain' in statement) {
      const links = statement.chain.map((link) =>
        typeof link === 'string' ? planJob(link) : planBatch(link),
      );
      return { do: 'chain', id, name: statement.name ?? 'chain', links, queue: statement.queue };
    }
    if ('batch' in statement) return { do: 'batch', id, batch: planBatch(statement) };
    if ('add' in statement) return { do: 'add', id, members: planMembers(statement.add) };
    const attempts = (statement.outcomes ?? ['commit']).map(
      (outcome): Attempt => ({ id: nextId(), outcome, body: statement.transaction.map(planStatement) }),
    );
    return { do: 'transaction', id, connection: statement.connection ?? 'default', attempts };
  };

  return statements.map(planStatement);
}
