// The reductions that turn one kind of statement into another.
import type { BatchStatement, Member, Statement } from './types.ts';
import { blocksOf, jobsIn } from './walk.ts';

type Link = string | BatchStatement;

/** Copies of a block in which one statement, at any depth, has become something plainer. */
export function* reshaped(block: Statement[]): Generator<Statement[]> {
  for (const [index, statement] of block.entries()) {
    for (const plainer of plainerForms(statement)) yield block.toSpliced(index, 1, ...plainer);
  }
}

function* plainerForms(statement: Statement): Generator<Statement[]> {
  for (const [key, block] of blocksOf(statement)) {
    yield block;
    for (const plainer of reshaped(block)) yield [{ ...statement, [key]: plainer }];
  }
  if ('transaction' in statement) return;
  const dispatches = jobsIn([statement]).map((dispatch) => ({ dispatch }));
  for (const dispatch of dispatches) yield [dispatch];
  if (dispatches.length > 1) yield dispatches;
  if ('dispatch' in statement && statement.followedBy !== undefined) {
    yield [{ chain: [statement.dispatch, ...statement.followedBy] }];
  } else if ('chain' in statement) {
    for (const [index, link] of statement.chain.entries()) {
      if (typeof link === 'string') continue;
      yield [link];
      for (const links of plainerSteps(link)) {
        yield [{ ...statement, chain: statement.chain.toSpliced(index, 1, ...links) }];
      }
    }
  } else if ('batch' in statement) {
    for (const member of statement.batch) if (Array.isArray(member)) yield [{ chain: member }];
    for (const batch of unchained(statement.batch)) yield [{ ...statement, batch }];
  } else if ('add' in statement) {
    for (const add of unchained(statement.add)) yield [{ add }];
  }
}

function* plainerSteps(step: BatchStatement): Generator<Link[]> {
  const jobs = step.batch.flat();
  for (const job of jobs) yield [job];
  yield jobs;
  for (const [key, block] of blocksOf(step))
    for (const plainer of reshaped(block)) yield [{ ...step, [key]: plainer }];
  for (const batch of unchained(step.batch)) yield [{ ...step, batch }];
}

/** One chain's jobs become members in their own right. */
function* unchained(members: Member[]): Generator<Member[]> {
  for (const [index, member] of members.entries()) {
    if (Array.isArray(member)) yield members.toSpliced(index, 1, ...member);
  }
}

/** A statement without any mention of `job`; nothing, if that leaves it empty. */
export function withoutJob(statement: Statement, job: string): Statement[] {
  const others = (names: string[]) => names.filter((name) => name !== job);
  const otherMembers = (members: Member[]) =>
    members
      .map((member) => (Array.isArray(member) ? others(member) : member))
      .filter((member) => member !== job && member.length > 0);
  const otherBatch = (step: BatchStatement): BatchStatement[] => {
    const batch = otherMembers(step.batch);
    return batch.length > 0 || step.batch.length === 0 ? [{ ...step, batch }] : [];
  };
  if ('dispatch' in statement) {
    const { followedBy: before = [], ...options } = statement;
    const [dispatch, ...followedBy] = others([statement.dispatch, ...before]);
    return dispatch === undefined
      ? []
      : [{ ...options, dispatch, ...(followedBy.length > 0 && { followedBy }) }];
  }
  if ('chain' in statement) {
    const chain = statement.chain.flatMap<Link>((link) =>
      typeof link === 'string' ? others([link]) : otherBatch(link),
    );
    return chain.length > 0 ? [{ ...statement, chain }] : [];
  }
  if ('batch' in statement) return otherBatch(statement);
  if ('add' in statement) {
    const add = otherMembers(statement.add);
    return add.length > 0 ? [{ add }] : [];
  }
  if ('push' in statement) return statement.push === job ? [] : [statement];
  for (const key of ['prepend', 'append']) {
    const links = Reflect.get(statement, key) as string[] | undefined;
    if (links) return others(links).length > 0 ? [{ ...statement, [key]: others(links) }] : [];
  }
  return [statement];
}
