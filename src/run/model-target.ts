// The model as a target: no server, no waiting, and the usual choice wherever it has several.

import { type Command, EPOCH } from '../gate/command.ts';
import type { Behaviour } from '../model/behaviour.ts';
import type { Request } from '../model/operations.ts';
import {
  answer,
  dropped,
  initialState,
  killed,
  refused,
  requestOf,
  type State,
  stepsFrom,
} from '../model/state.ts';
import { snapshotOf } from '../model/store/apply.ts';
import { settingsOf } from '../scenario/defaults.ts';
import type { Host, Session } from './target.ts';

export function modelSession(behaviour: Behaviour): Session {
  let state: State = initialState({ settings: settingsOf({ requests: [] }), behaviour }, EPOCH);
  let spawned = 0;

  function commandFor(actor: string, host: Host, { operation, via }: Request & { ask: 'store' }): Command {
    return {
      server: 'memory',
      text: () => operation.op,
      async pass() {
        const { store } = state;
        const [next] = stepsFrom(state, actor);
        if (!next) return 'blocked';
        state = next;
        return next.store === store || next.store.open[`${actor} ${via}`] ? 'quiet' : 'applied';
      },
      async refuse() {
        state = refused(state, actor) ?? state;
      },
      deliver: () => carryOn(actor, host),
      async drop() {
        state = dropped(state, actor) ?? state;
        carryOn(actor, host);
      },
    };
  }

  function carryOn(actor: string, host: Host): void {
    for (;;) {
      const request = requestOf(state, actor);
      if (request.ask === 'store')
        return host({ type: 'command', command: commandFor(actor, host, request) });
      if (request.ask === 'task') return host({ type: 'done', threw: request.threw, exits: request.exits });
      if (request.ask === 'mark') {
        return host({ type: 'mark', mark: request.mark, answer: (script) => give(actor, host, script) });
      }
      state = stepsFrom(state, actor)[0] ?? state;
    }
  }

  function give(actor: string, host: Host, value: unknown): void {
    state = answer(state, actor, value);
    carryOn(actor, host);
  }

  return {
    async begin(settings) {
      state = initialState({ settings, behaviour }, EPOCH);
      spawned = 0;
    },
    async spawn(host) {
      const actor = `p${++spawned}`;
      return {
        start: (task) => give(actor, host, task),
        async kill() {
          state = killed(state, actor);
        },
        release() {},
      };
    },
    inspect: async () => snapshotOf(state.store, state.now),
    async setClock(now) {
      state = { ...state, now };
    },
    async close() {},
  };
}
