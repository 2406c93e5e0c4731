// Which commands and marks nobody else can notice. Partial order reduction rests on these alone.

import { isCommitted } from '../../properties/guarantee.ts';
import { GUARANTEES } from '../../properties/guarantees.ts';
import type { Cursor } from '../model/cursor.ts';
import type { Mark } from '../model/observations.ts';
import type { Operation } from '../model/operations.ts';
import type { LookUp } from '../model/protocol/batch.ts';
import type { State } from '../model/state.ts';
import type { Space, World } from './world.ts';

/**
 * In an open transaction these touch nothing of anyone else's, so nobody can tell when they happen.
 * There, a job is deleted only once its row is locked.
 */
const PRIVATE_IN_A_TRANSACTION = new Set(['begin', 'savepoint', 'witness', 'delete']);

function hasCreated(cursor: Cursor, batch: string): boolean {
  for (let at = cursor.from?.cursor; at; at = at.from?.cursor) {
    const operation = at.request.ask === 'store' ? at.request.operation : undefined;
    if (operation?.op === 'createBatch' && operation.id === batch) return true;
  }
  return false;
}

/** Without a detail, a look-up learns only that the batch exists, and only its creator ever deletes it. */
function hasLastingAnswer({ store, actors }: State, actor: string, { id, detail }: LookUp): boolean {
  const versions = store.batches.filter(({ data }) => data.id === id);
  return (
    detail === undefined &&
    versions.some(({ created }) => !created) &&
    versions.some(({ removed }) => !removed) &&
    !Object.entries(actors).some(([name, other]) => name !== actor && other && hasCreated(other.cursor, id))
  );
}

/** `state` is the one after the command. It is `enclosed` if it left a transaction open. */
export function isPrivateCommand(
  state: State,
  actor: string,
  operation: Operation,
  enclosed: boolean,
): boolean {
  if (operation.op === 'findBatch') return hasLastingAnswer(state, actor, operation as LookUp);
  return enclosed && PRIVATE_IN_A_TRANSACTION.has(operation.op);
}

/** Nothing is known of what these read, or of when. */
function watchesTheRun({ guarantees }: Space): boolean {
  return guarantees.some(
    (each) => ['onPush', 'onStart', 'onCallback'].some((hook) => hook in each) && !GUARANTEES.includes(each),
  );
}

/**
 * Before a run's end, the built-in guarantees ask whether a statement has returned only of a dispatch
 * whose jobs have not reached the queue, and of a transaction whose dispatches are not committed.
 */
export function isPrivateMark(space: Space, { facts }: World, mark: Mark): boolean {
  if (mark.mark !== 'returned' || facts.catalog.commands.has(mark.action) || watchesTheRun(space))
    return false;
  const { dispatches } = facts.catalog;
  const dispatch = dispatches.get(mark.action);
  if (dispatch) return dispatch.heads.every(({ id }) => facts.copiesByJob.has(id));
  return [...dispatches.values()].every(
    (each) => each.within[0]?.statement !== mark.action || isCommitted(facts, each),
  );
}
