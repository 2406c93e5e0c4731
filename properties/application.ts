// Guarantees about a scenario's own workflow, which its file asks for by name.

import type { Scenario } from '../src/scenario/types.ts';
import { CALL_BOUNDS, CAP_GUARANTEE, hasCap } from '../src/scenario/vocabulary.ts';
import { statementsOf } from '../src/scenario/walk.ts';
import type { Facts } from './facts.ts';
import { type Guarantee, isCommitted, isQueued } from './guarantee.ts';

/** Nothing is owed for a request that failed before a job that makes the call, or its chain, was queued. */
function isOwed(facts: Facts, callers: (string | undefined)[]): boolean {
  return (
    !facts.requestFailed ||
    [...facts.catalog.jobs.values()].some(
      ({ link, chain }) =>
        callers.includes(link.name) && (chain?.links ?? [link]).some(({ id }) => facts.copiesByJob.has(id)),
    )
  );
}

function callGuarantee(scenario: Scenario, call: string, bound: (typeof CALL_BOUNDS)[number]): Guarantee {
  const callers = statementsOf(scenario)
    .filter(({ statement }) => 'call' in statement && statement.call === call)
    .map(({ handler }) => handler);
  return {
    name: `${call} ${bound}`,
    says: `The outside call ${call} takes effect ${bound}. Calls with the same idempotency key count as one.`,
    remedy: 'give the call an idempotency key, and its job enough tries to get through.',
    atEnd(facts, verify) {
      const times = facts.calls.get(call)?.length ?? 0;
      if (bound !== 'at least once')
        verify(
          times <= 1,
          () => `${call} was called ${times === 2 ? 'twice' : `${times} times`}`,
          'repeated',
        );
      if (bound !== 'at most once' && isOwed(facts, callers))
        verify(times >= 1, () => `${call} was never called`, 'lost');
    },
  };
}

const capKeepsSlots: Guarantee = {
  name: CAP_GUARANTEE,
  says: 'Each chain that is started under `atOnce` reaches the queue and ends, so that its slot goes to the next.',
  remedy: 'have a scheduled task count the chains that are really running, and top them up.',
  atEnd(facts, verify) {
    for (const { id, links, cap } of facts.catalog.chains.values()) {
      if (!cap?.waiting) continue;
      const copies = links.flatMap((link) => facts.copiesByJob.get(link.id) ?? []);
      const dispatch = facts.catalog.dispatches.get(id);
      // One of the first chains takes a slot only once it is dispatched. A later one is owed the slot that was freed.
      const isLater = id.startsWith(`${cap.id}#`);
      const wasStarted = dispatch && facts.returned.has(id) && isCommitted(facts, dispatch);
      if (copies.length === 0 && !isLater && !wasStarted) continue;
      verify(
        facts.ended.has(id) || copies.some((copy) => isQueued(facts, copy)),
        () => 'a chain never ended, so its slot is lost',
      );
    }
  },
};

/** Those of the file's `require` and `expect`; and the cap's, wherever there is one. */
export function requestedGuarantees(scenario: Scenario): Guarantee[] {
  const { require = [], expect = {}, finding = '' } = scenario;
  const expected = [expect, expect.onDatabase, expect.onceFixed].flatMap((each) => [
    each?.violates ?? '',
    ...(each?.holds ?? []),
  ]);
  const calls = [...new Set([...require, ...expected, finding])].flatMap((name) =>
    CALL_BOUNDS.filter((bound) => name.endsWith(` ${bound}`)).map((bound) =>
      callGuarantee(scenario, name.slice(0, -bound.length - 1), bound),
    ),
  );
  return [...calls, ...(hasCap(scenario) ? [capKeepsSlots] : [])];
}
