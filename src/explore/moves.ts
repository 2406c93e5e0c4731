// Every move from a world: an actor's turn, a fault, or the clock's jump to the next deadline.

import { committed } from '../model/store/tables.ts';
import { OPERATOR } from '../run/history.ts';
import { plan } from '../scenario/plan.ts';
import { Draft, type Notes, type TurnOptions } from './draft.ts';
import {
  type FaultKind,
  isAsleep,
  isWorker,
  queuesPolledBy,
  type Space,
  type World,
  workersOf,
} from './world.ts';

export class Moves {
  readonly notes: Notes;
  readonly workers: string[];
  readonly space: Space;

  constructor(space: Space, notes: Notes = { tested: new Set(), ties: false }) {
    this.notes = notes;
    this.space = space;
    this.workers = workersOf(space);
  }

  /** In the order of the drain. Idle workers of a pool are alike, so `one` takes only the first. */
  actors(world: World, one: boolean): string[] {
    const { working, unbegun, state } = world;
    const idle = this.workers.filter((name) => !working.has(name));
    const isSpare = (name: string) =>
      name ===
      idle.find(
        (other) => !state.actors[other] && queuesPolledBy(world, other) === queuesPolledBy(world, name),
      );
    return [
      ...[...unbegun, ...working.keys()].filter((name) => !isWorker(name)).sort(byNumber),
      ...this.workers.filter((name) => working.has(name)),
      ...idle.filter((name) => !one || state.actors[name] || isSpare(name)),
    ];
  }

  /** Its next turn, that turn with a fault in it, its crash, and the loss of its last reply. */
  of(world: World, actor: string): Draft[] {
    const work = world.working.get(actor);
    const drafts = work?.blocked || isAsleep(world, actor) ? [] : this.#turns(world, actor);
    for (const kind of ['crash', 'drop'] as const) {
      if (!work || !this.#allows(world, kind) || (kind === 'drop' && !work.kept)) continue;
      const draft = this.#draft(world, 1).record({ kind, actor });
      draft[kind](actor);
      draft.isPrivate = false;
      drafts.push(draft);
    }
    return drafts;
  }

  /** When each job that one of these workers could take can next be reserved. */
  dueTimes(world: World, workers = this.workers): number[] {
    const isPolled = (queue: string) => workers.some((name) => queuesPolledBy(world, name).includes(queue));
    return world.facts.snapshot.jobs.flatMap(({ place }) =>
      place && isPolled(place.queue) ? place.dueAt : [],
    );
  }

  /** The jump is a fault if it ends the reservation of a running job, unless the program's own sleep is why. */
  jump(world: World): Draft[] {
    const { now } = world.state;
    const busy = [...world.working.values()];
    const wakings = busy.flatMap(({ wakesAt = 0 }) => (wakesAt > now ? wakesAt : []));
    const deadlines = [...this.dueTimes(world), ...expiries(world), ...wakings].filter((time) => time > now);
    if (deadlines.length === 0) return [];
    const next = Math.min(...deadlines);
    const expires = busy.some(
      ({ holdsUntil = 0, wakesAt = 0, blocked }) =>
        now < holdsUntil && holdsUntil <= next && wakesAt <= now && !(blocked && wakings.length > 0),
    );
    if (expires && !this.#allows(world, 'expire')) return [];
    const draft = this.#draft(world, Number(expires)).record({ kind: 'advance', seconds: next - now });
    draft.advance(next);
    return [draft];
  }

  retry(world: World): Draft[] {
    if (world.facts.snapshot.failed.length === 0 || !this.#allows(world, 'retry')) return [];
    const draft = this.#draft(world, 1).record({ kind: 'retry' });
    draft.start(OPERATOR, { kind: 'retry' });
    for (;;) {
      const { stop } = draft.turn(OPERATOR);
      if (stop === 'done') return [draft];
      if (stop === 'blocked') return [];
    }
  }

  /** The judged end of the run, if nothing is left to do. */
  end(world: World): Draft | undefined {
    const { working, unbegun, stale } = world;
    if (working.size + unbegun.length + stale.length + this.dueTimes(world).length > 0) return undefined;
    const draft = this.#draft(world, 0);
    draft.end();
    return draft;
  }

  /** Every busy actor waits for a lock that none of them will give up. */
  isStuck(world: World): boolean {
    if (world.working.size === 0 || Object.keys(world.state.store.open).length === 0) return false;
    const waits = (from: World, actor: string): boolean => {
      if (isAsleep(from, actor)) return false;
      if (from.working.get(actor)?.blocked) return true;
      const draft = this.#turn(from, actor, {});
      return draft.isPrivate ? waits(draft.world, actor) : draft.world.working.get(actor)?.blocked === true;
    };
    return [...world.working.keys()].every((actor) => waits(world, actor));
  }

  #draft(world: World, faults: number): Draft {
    return new Draft(this.space, this.notes, world, faults);
  }

  #allows({ faults }: World, kind: FaultKind): boolean {
    return faults < this.space.faults && this.space.faultKinds.includes(kind);
  }

  #turn(world: World, actor: string, options: TurnOptions): Draft {
    const draft = this.#draft(world, Number(options.refuse !== undefined) + Number(options.throws === true));
    if (!world.working.has(actor)) {
      const { scenario } = this.space;
      const statements = isWorker(actor) ? undefined : scenario.requests[Number(actor.slice(1)) - 1];
      draft.start(
        actor,
        statements
          ? { kind: 'request', actions: plan(scenario, statements, actor) }
          : { kind: 'poll', queues: queuesPolledBy(world, actor) },
      );
    }
    return draft.record(draft.turn(actor, options));
  }

  #turns(world: World, actor: string): Draft[] {
    const plain = this.#turn(world, actor, {});
    const ways: [Draft, TurnOptions][] = [[plain, {}]];
    if (plain.couldThrow && this.#allows(world, 'throw')) {
      ways.push([this.#turn(world, actor, { throws: true }), { throws: true }]);
    }
    return ways.flatMap(([draft, options]) => {
      const turn = draft.world.trail?.move;
      if (draft.isIdle || turn?.kind !== 'turn') return [];
      const blocks = draft.world.working.get(actor)?.blocked;
      const refusals =
        (blocks || turn.stop === 'command') && this.#allows(draft.world, 'refuse')
          ? [this.#turn(world, actor, { ...options, refuse: turn.effects })]
          : [];
      // Postgres wakes two waiters in an order that cannot be controlled, so the second is held back.
      if (blocks && [...world.working.values()].some(({ blocked }) => blocked)) return refusals;
      if (draft.overslept && !this.#allows(draft.world, 'expire')) return refusals;
      if (draft.overslept) draft.world.faults++;
      return [draft, ...refusals];
    });
  }
}

function byNumber(a: string, b: string): number {
  return Number(a.slice(1)) - Number(b.slice(1));
}

function expiries({ state }: World): number[] {
  return committed(state.store, 'locks').flatMap(({ expiresAt }) => expiresAt ?? []);
}
