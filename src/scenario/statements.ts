// The generator's statements, and the jobs that they name.
import {
  type Draft,
  DURATIONS,
  hasRoom,
  jobKeys,
  pickAllowed,
  type Scope,
  someQueue,
  uses,
} from './draft.ts';
import { extraJobKeys, handlerExtras, sideStatement, wrapped } from './extras.ts';
import type { Feature } from './features.ts';
import { jobNameAt, numbered } from './names.ts';
import { unfitForWrapper } from './statement-rules.ts';
import type { BatchStatement, Callbacks, Job, Member, Statement, TransactionOutcome } from './types.ts';
import { jobsIn } from './walk.ts';

const MOST_TRANSACTIONS = 3;
const MOST_HANDLERS = 2;
const ROWS = ['order', 'order', 'order', 'stock'];

/** At least one item, and up to `most` while the program has room. */
function several<T>(draft: Draft, most: number, probability: number, item: () => T): T[] {
  const items = [item()];
  while (items.length < most && hasRoom(draft) && draft.dice.chance(probability)) items.push(item());
  return items;
}

export function block(draft: Draft, scope: Scope): Statement[] {
  const statements = several(draft, 3, 0.5, () => statement(draft, scope));
  if (uses(draft, 'rows', 0.6)) {
    statements.splice(draft.dice.pick([0, 0, statements.length]), 0, rowStatement(draft, scope));
  }
  const side = sideStatement(draft);
  if (side) statements.splice(draft.dice.pick([statements.length, 0]), 0, side);
  return statements;
}

/** What a callback does. It is never inside the transactions around its statement. */
function callback(draft: Draft, scope: Scope, hasBatch: boolean): Statement[] {
  const inside = { transactions: [], handlers: MOST_HANDLERS };
  const forms: [() => Statement[], Feature?][] = [
    [() => (scope.handlers < MOST_HANDLERS ? [dispatch(draft, inside)] : [])],
    [() => [{ throw: 'error' }], 'failure'],
    [() => [rowStatement(draft, inside)], 'rows'],
  ];
  // Unguarded, adding would fire the callback again for ever.
  if (hasBatch && draft.features.has('guards'))
    forms.push([() => [{ claim: 'added', do: [{ add: [job(draft, inside, true)] }] }], 'add']);
  if (hasBatch) forms.push([() => [{ cancel: 'batch' }], 'cancel']);
  return pickAllowed(draft, forms)();
}

function rowStatement(draft: Draft, scope: Scope): Statement {
  const row = draft.dice.pick(ROWS);
  if (uses(draft, 'model', 0.25)) return { delete: row };
  return uses(draft, 'failure', scope.handlers > 0 ? 0.7 : 0.1) ? { read: row } : { write: row };
}

function statement(draft: Draft, scope: Scope): Statement {
  return wrapped(draft, plainStatement(draft, scope), scope);
}

function plainStatement(draft: Draft, scope: Scope): Statement {
  const depth = scope.transactions.length;
  const opens =
    depth === 0
      ? uses(draft, 'transaction', 0.8)
      : depth < MOST_TRANSACTIONS && uses(draft, 'nestedTransaction', depth === 1 ? 0.55 : 0.2);
  if (opens) return transaction(draft, scope);
  const write = pickAllowed<(draft: Draft, scope: Scope) => Statement>(draft, [
    [dispatch],
    [push, 'push'],
    [push, 'push'],
    [chain, 'chain'],
    [chain, 'chain'],
    [batch, 'batch'],
    [batch, 'batch'],
    [batch, 'batch'],
  ]);
  return write(draft, scope);
}

function transaction(draft: Draft, scope: Scope): Statement {
  const connection = uses(draft, 'secondConnection', 0.5) ? 'reporting' : 'default';
  const isOutermost = !scope.transactions.includes(connection);
  const outcomes = transactionOutcomes(draft, isOutermost);
  const inside: Scope = { ...scope, transactions: [...scope.transactions, connection] };
  const body = block(draft, inside);
  // An inner transaction with no job of its own can still undo the jobs beside it.
  if (inside.transactions.length === 1 && uses(draft, 'nestedTransaction', 0.35)) {
    const bystander = {
      transaction: draft.features.has('rows') ? [rowStatement(draft, inside)] : [],
      outcomes: transactionOutcomes(draft, false),
    };
    body.splice(draft.dice.pick([body.length, 0]), 0, bystander);
  }
  return {
    transaction: body,
    ...(connection !== 'default' && { connection }),
    ...(outcomes.join() !== 'commit' && { outcomes }),
    ...(uses(draft, 'transactionCatch', 0.7) && { catch: [dispatch(draft, scope)] }),
  };
}

function transactionOutcomes(draft: Draft, isOutermost: boolean): TransactionOutcome[] {
  const setback = (): TransactionOutcome => {
    if (isOutermost && uses(draft, 'failCommit', 0.6)) return 'failCommit';
    return uses(draft, 'deadlock', 0.7) ? 'deadlock' : 'rollback';
  };
  const outcome = (probability: number) => (uses(draft, 'rollback', probability) ? setback() : 'commit');
  if (!uses(draft, 'transactionRetry', isOutermost ? 0.7 : 0.2)) return [outcome(isOutermost ? 0.6 : 0.45)];
  return [outcome(1), ...(draft.dice.chance(0.2) ? [outcome(1)] : []), outcome(0.25)];
}

function dispatch(draft: Draft, scope: Scope): Statement {
  const next = () => job(draft, scope, false);
  return {
    dispatch: next(),
    ...(uses(draft, 'afterCommit', 0.3) && { afterCommit: true }),
    ...(uses(draft, 'beforeCommit', 0.45) && { afterCommit: false }),
    ...(uses(draft, 'delay', 0.6) && { delay: draft.dice.pick(DURATIONS) }),
    ...(uses(draft, 'chain', 0.4) && { followedBy: several(draft, 2, 0.5, next) }),
  };
}

function push(draft: Draft, scope: Scope): Statement {
  const name = job(draft, scope, false);
  const fits = unfitForWrapper(draft.jobs.get(name) ?? {}) === undefined;
  return {
    push: name,
    ...(fits &&
      uses(draft, 'wrappers', 0.9) && { as: draft.dice.pick(['listener', 'mail', 'notification'] as const) }),
  };
}

function chain(draft: Draft, scope: Scope): Statement {
  const name = groupName(draft, 'chain');
  const length = draft.dice.pick(hasRoom(draft) ? [1, 2, 2, 2, 2, 3, 3, 3, 3, 4] : [2]);
  const link = () => (uses(draft, 'batchInChain', 0.4) ? batch(draft, scope) : job(draft, scope, false));
  return {
    chain: Array.from({ length }, link),
    ...name,
    ...(uses(draft, 'queues', 0.5) && { queue: someQueue(draft) }),
    ...(uses(draft, 'callbacks', 0.6) && { catch: callback(draft, scope, false) }),
  };
}

function batch(draft: Draft, scope: Scope): BatchStatement {
  const name = groupName(draft, 'batch');
  const callbacks: Callbacks = {};
  for (const kind of ['then', 'catch', 'finally'] as const)
    if (uses(draft, 'callbacks', 0.4)) callbacks[kind] = callback(draft, scope, true);
  if (uses(draft, 'progress', 0.8)) callbacks.progress = callback(draft, scope, true);
  return {
    batch: uses(draft, 'emptyBatch', 0.5) ? [] : members(draft, scope),
    ...name,
    ...callbacks,
    ...(uses(draft, 'allowFailures', 0.7) && { allowFailures: true }),
  };
}

function members(draft: Draft, scope: Scope): Member[] {
  const next = () => job(draft, scope, true);
  return several(draft, 3, 0.8, () =>
    uses(draft, 'chainInBatch', 0.5) ? [next(), ...several(draft, 2, 0.3, next)] : next(),
  );
}

/** Each chain and batch gets a name of its own, so that their callbacks can be told apart. */
function groupName(draft: Draft, kind: 'chain' | 'batch'): { name?: string } {
  const index = draft.groups[kind]++;
  return index === 0 ? {} : { name: numbered(kind, index) };
}

function job(draft: Draft, scope: Scope, isMember: boolean): string {
  draft.placed++;
  if (draft.reusable.length > 0 && draft.dice.chance(0.07)) return draft.dice.pick(draft.reusable);
  const name = jobNameAt(draft.jobs.size);
  // Takes the name before the handler's own jobs are named.
  draft.jobs.set(name, {});
  const inside: Scope = { transactions: [], handlers: scope.handlers + 1 };
  const mayNest = inside.handlers <= MOST_HANDLERS && draft.placed <= draft.size;
  const adds = isMember && mayNest && uses(draft, 'add', 0.6);
  const own = adds ? [add(draft, inside)] : handler(draft, inside, mayNest);
  const statements = handlerExtras(
    draft,
    own,
    isMember,
    mayNest ? () => job(draft, inside, false) : undefined,
  );
  const keys: Partial<Job> = extraJobKeys(draft, jobKeys(draft, statements.length > 0));
  if (statements.length > 0) keys.do = statements;
  if (uses(draft, 'failedMethod', 0.7)) keys.failed = callback(draft, inside, false);
  draft.jobs.set(name, keys);
  // A job that adds needs a batch, and one that dispatches would multiply the runs.
  if (jobsIn([...statements, ...(keys.failed ?? [])]).length === 0) draft.reusable.push(name);
  return name;
}

function handler(draft: Draft, scope: Scope, mayNest: boolean): Statement[] {
  if (!uses(draft, 'handlerStatements', 0.55)) return [];
  if (uses(draft, 'rows', 0.6)) return [rowStatement(draft, scope)];
  return mayNest ? block(draft, scope) : [];
}

function add(draft: Draft, scope: Scope): Statement {
  const addition = { add: members(draft, scope) };
  if (!uses(draft, 'transaction', 0.6)) return addition;
  return { transaction: [addition], outcomes: transactionOutcomes(draft, true) };
}
