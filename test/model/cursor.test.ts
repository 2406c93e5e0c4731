import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { laravelBehaviour, REFERENCE_VERSION } from '../../src/model/behaviour.ts';
import { EPOCH } from '../../src/gate/command.ts';
import {
  answer,
  initialState,
  refused,
  requestOf,
  type State,
  stateKey,
  stepsFrom,
} from '../../src/model/state.ts';
import { settingsOf } from '../../src/scenario/defaults.ts';
import { programs } from '../../src/scenario/generate.ts';
import { plan } from '../../src/scenario/plan.ts';
import type { Scenario } from '../../src/scenario/types.ts';
import { FAMILIES } from '../run/benches.ts';

const moves = fc.array(
  fc.record({ actor: fc.constantFrom('r1', 'r1', 'w1', 'w2'), refuse: fc.nat(15).map((roll) => roll === 7) }),
  { minLength: 80, maxLength: 80 },
);

function step(scenario: Scenario, state: State, actor: string, refuse: boolean): State {
  const request = requestOf(state, actor);
  if (request.ask === 'mark') return answer(state, actor, { actions: [], outcome: 'ok' });
  if (request.ask !== 'task')
    return (refuse && refused(state, actor)) || (stepsFrom(state, actor)[0] ?? state);
  const actions = plan(scenario, scenario.requests[0] ?? [], actor);
  return answer(state, actor, actor === 'r1' ? { kind: 'request', actions } : { kind: 'poll' });
}

describe.each(FAMILIES)('a state of the %s family', (family) => {
  it('is a value: a step that is taken again, by replaying the actor, leads to the same place', () => {
    const behaviour = laravelBehaviour(family, REFERENCE_VERSION);
    const seen = new Set<string>();
    fc.assert(
      fc.property(programs(), moves, (scenario, schedule) => {
        let state = initialState({ settings: settingsOf(scenario), behaviour }, EPOCH);
        for (const { actor, refuse } of schedule) {
          const before = stateKey(state);
          // The first step uses up the live generator, so the second has to replay.
          const live = step(scenario, state, actor, refuse);
          const replayed = step(scenario, state, actor, refuse);
          expect(requestOf(replayed, actor)).toEqual(requestOf(live, actor));
          expect(stateKey(replayed)).toBe(stateKey(live));
          expect(stateKey(state)).toBe(before);
          seen.add(before);
          state = replayed;
        }
      }),
      { seed: 1, numRuns: 30 },
    );
    expect(seen.size).toBeGreaterThan(1000);
  });
});
