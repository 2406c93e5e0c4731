// The survey goes depth first, so its runs ramble. This looks for the same violations and endings
// again, in the order of how long their schedules would be in a file.

import { kindOf } from '../search/merge.ts';
import type { Draft } from './draft.ts';
import { endingOf, keysOf } from './keys.ts';
import { Moves } from './moves.ts';
import { namerFor } from './schedule.ts';
import { type Budget, pause, type Survey } from './search.ts';
import { firstWorld, isAsleep, type Space, type World } from './world.ts';

/** A step that counts commands holds on one target only, so it is taken to be as long as this many. */
const COUNTED_STEP = 3;

interface Place {
  world: World;
  /** What the move to it broke. */
  draft?: Draft;
  /** The actor of the step that is under way. */
  running?: string;
  /** The written schedule is over, and the drain costs nothing. */
  draining: boolean;
}

export type Goals = Pick<Survey, 'witnesses' | 'endings'>;

/** Returns, for those goals that it reaches within the budget, a shortest run with no more faults. */
export async function shortestRuns(space: Space, goals: Goals, budget: Budget): Promise<Goals> {
  const faultsNeeded = [...goals.witnesses.values()].map(({ faults }) => faults);
  const moves = new Moves(
    goals.endings.size > 0 ? space : { ...space, faults: Math.max(0, ...faultsNeeded) },
  );
  const nameOf = namerFor(space.scenario);
  const found: Goals = { witnesses: new Map(), endings: new Map() };
  const isDone = () =>
    found.witnesses.size === goals.witnesses.size && found.endings.size === goals.endings.size;
  const seen = new Set<string>();
  // The budget counts the places that are put by, as those are what takes memory.
  let kept = 0;
  const byLength: Place[][] = [[{ world: firstWorld(space), draining: false }]];

  function note({ violations, world: { trail, faults } }: Draft): void {
    for (const violation of violations) {
      const kind = kindOf(violation);
      if (found.witnesses.has(kind) || faults > (goals.witnesses.get(kind)?.faults ?? -1)) continue;
      found.witnesses.set(kind, { violation, trail, faults });
    }
  }

  function noteEnd(end: Draft): void {
    note(end);
    const ending = goals.endings.size > 0 ? endingOf(end.world.facts) : '';
    if (goals.endings.has(ending) && !found.endings.has(ending)) found.endings.set(ending, end.world.trail);
  }

  /** What it costs to stop the running actor where it is. */
  function costOfStopping({ world: { trail }, running }: Place): number {
    const last = trail?.move;
    return running && last?.kind === 'turn' && last.stop === 'command' && !nameOf(last.effects)
      ? COUNTED_STEP
      : 0;
  }

  function* drained(world: World): Generator<[number, Place]> {
    const { unbegun, working, stale, state } = world;
    const canGoOn = (name: string) =>
      unbegun.includes(name) || (working.get(name)?.blocked === false && !isAsleep(world, name));
    const hasWork = (name: string) =>
      stale.includes(name) || moves.dueTimes(world, [name]).some((time) => time <= state.now);
    const actor =
      moves.actors(world, false).find(canGoOn) ??
      (working.size === 0 ? moves.workers.find(hasWork) : undefined);
    for (const draft of actor === undefined ? moves.jump(world) : moves.of(world, actor)) {
      const move = draft.world.trail?.move;
      const refused = move?.kind === 'turn' ? move.refused : undefined;
      if (move?.kind === 'crash' || move?.kind === 'drop' || (refused && !nameOf(refused))) continue;
      yield [refused ? 1 : 0, { world: draft.world, draft, draining: true }];
    }
  }

  function* written(place: Place): Generator<[number, Place]> {
    const { world, running } = place;
    const stopping = costOfStopping(place);
    yield [stopping, { world, draining: true }];
    const drafts = moves.actors(world, true).flatMap((actor) => moves.of(world, actor));
    for (const draft of [...drafts, ...moves.jump(world), ...moves.retry(world)]) {
      const move = draft.world.trail?.move;
      const next = { world: draft.world, draft, draining: false };
      if (move?.kind !== 'turn') yield [stopping + 1, next];
      else {
        const goesOn = move.actor === running;
        const refusing = !move.refused ? 0 : nameOf(move.refused) ? 1 : 1 + COUNTED_STEP;
        const ends = move.stop === 'done' || move.stop === 'blocked';
        yield [refusing + (goesOn ? 0 : stopping + 1), { ...next, running: ends ? undefined : move.actor }];
      }
    }
  }

  for (const [length, places = []] of byLength.entries()) {
    for (let place = places.pop(); place; place = places.pop()) {
      const { world, draft, running, draining } = place;
      if (draft) note(draft);
      if (isDone() || kept >= budget.states) return found;
      const key = `${keysOf(world, false).full} ${world.faults} ${running} ${draining} ${costOfStopping(place)}`;
      if (seen.has(key)) continue;
      if (seen.add(key).size % 256 === 0 && (await pause(budget))) return found;
      const end = draining && moves.end(world);
      if (end) noteEnd(end);
      else {
        const next = [...(draining ? drained(world) : written(place))];
        kept += next.length;
        for (const [cost, each] of next.reverse()) (byLength[length + cost] ??= []).push(each);
      }
    }
  }
  return found;
}
