// What a good engineer would write with fast-check alone, given the same programs, gate and judge:
// fc.scheduler() picks who sends the next command, faults fall at random moves, and fast-check shrinks.

import fc from 'fast-check';
import { findMismatch } from '../dist/properties/conformance.js';
import { nextDueTime } from '../dist/src/run/due.js';
import { type History, OPERATOR } from '../dist/src/run/history.js';
import { actorsOf } from '../dist/src/run/run.js';
import { Halt, Scheduler } from '../dist/src/run/scheduler.js';
import type { Session, Target } from '../dist/src/run/target.js';
import { queuesOf, settingsOf } from '../dist/src/scenario/defaults.js';
import { plan } from '../dist/src/scenario/plan.js';
import type { Scenario } from '../dist/src/scenario/types.js';
import { jobNamesOf } from '../dist/src/scenario/walk.js';
import { spaceOf } from '../dist/src/search/round.js';

/** About the length of a run, so that most faults fall inside it. */
const MOVES = 60;
/** A bug can make a job run for ever. What has happened by then is judged. */
const MOST_MOVES = 600;

/** Proving a finely interleaved history wrong can take the judge minutes. The baseline is spared that. */
const MOST_DEAD_ENDS = 5000;

const faults = fc.array(
  fc.record({
    at: fc.nat(MOVES),
    kind: fc.noBias(
      fc.constantFrom('crash', 'crash', 'advance', 'advance', 'drop', 'refuse', 'retry', 'flush'),
    ),
  }),
  { maxLength: 2 },
);
type Faults = typeof faults extends fc.Arbitrary<infer Value> ? Value : never;

/** Races need two workers. */
function racingPrograms({ unsupported = [] }: Target) {
  return spaceOf({ without: unsupported, faults: 2 }).programs.map((program) =>
    settingsOf(program).workers > 1 ? program : { ...program, settings: { ...program.settings, workers: 2 } },
  );
}

/** Without `order`, each actor runs to the end of its task. */
async function run(session: Session, program: Scenario, planned: Faults, order?: fc.Scheduler) {
  const settings = settingsOf(program);
  const { requests, workers } = actorsOf(program);
  const scheduler = new Scheduler(program, session, {});
  const { events } = scheduler;
  const hits: number[] = [];
  const toRefuse = new Set<string>();
  scheduler.shouldRefuse = (actor) => toRefuse.delete(actor);

  // A worker whose poll brought nothing, and an actor that is blocked, rest until something changes.
  const resting = new Set<string>();
  const pollBegan = new Map<string, number>();
  const turns: string[] = [];
  const offer = (actor: string) =>
    order ? void order.schedule(Promise.resolve()).then(() => turns.push(actor)) : void turns.unshift(actor);
  const rouse = (which: (actor: string) => boolean = () => true) => {
    for (const actor of [...resting].filter(which)) if (resting.delete(actor)) offer(actor);
  };
  const changedSince = (from = 0) =>
    events.slice(from).some((event) => 'snapshot' in event || (event.type === 'done' && event.exits));

  async function inject(kind: Faults[number]['kind'], actor: string): Promise<void> {
    hits.push(events.length);
    if (kind === 'crash') await scheduler.crash(actor);
    else if (kind === 'drop') await scheduler.drop(actor);
    else if (kind === 'refuse') toRefuse.add(actor);
    else if (kind === 'advance') await scheduler.advance(settings.retryAfter);
    else if (!scheduler.isBusy(OPERATOR)) {
      await scheduler.start(OPERATOR, { kind });
      offer(OPERATOR);
    }
  }

  async function takeTurn(actor: string, move: number): Promise<void> {
    const isWorker = workers.includes(actor);
    const from = events.length;
    if (isWorker && !scheduler.isBusy(actor)) {
      pollBegan.set(actor, from);
      await scheduler.start(actor, { kind: 'poll', queues: queuesOf(settings, actor) });
    }
    const { stop } = await scheduler.move(actor);
    for (const { at, kind } of planned) if (at === move) await inject(kind, actor);
    const blocked = scheduler.blockedActors();
    const changed = changedSince(from);
    rouse((other) => (scheduler.isBusy(other) ? events.length > from && !blocked.includes(other) : changed));
    if (
      (stop === 'blocked' && scheduler.isBusy(actor)) ||
      (isWorker && stop === 'done' && !changedSince(pollBegan.get(actor)))
    )
      resting.add(actor);
    else if (isWorker || scheduler.isBusy(actor)) offer(actor);
  }

  await session.begin(settings);
  try {
    for (const [index, actor] of requests.entries())
      await scheduler.start(actor, {
        kind: 'request',
        actions: plan(program, program.requests[index] ?? [], actor),
      });
    for (const actor of [...requests, ...workers].reverse()) offer(actor);
    for (let move = 0; move < MOST_MOVES; move++) {
      if (order?.count()) await order.waitNext(1);
      const actor = turns.shift();
      if (actor) await takeTurn(actor, move);
      else {
        const queues = workers.flatMap((worker) => queuesOf(settings, worker));
        const due = scheduler.nextWaking() ?? nextDueTime(scheduler, { ...settings, queues });
        if (due === undefined || scheduler.blockedActors().length > 0) break;
        if (due <= scheduler.now) scheduler.halt('w1', 'a job is due, but a poll does not bring it');
        await scheduler.advance(due - scheduler.now);
        rouse();
      }
    }
    // Locks that should expire are given the time to.
    if (scheduler.snapshot.locks.length > 0) await scheduler.advance(3600);
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
  } finally {
    await scheduler.close();
  }
  return { history: { settings, events, stepEnds: [], unmet: [] } satisfies History, hits };
}

export interface Attempt {
  /** To the first finding, or to the end of the budget. */
  seconds: number;
  runs: number;
  found: boolean;
  shrunk?: { seconds: number; size: number; finished: boolean };
}

export interface Budget {
  findSeconds: number;
  runs?: number;
  /** 0 for no shrinking. */
  shrinkSeconds: number;
}

export async function baseline(
  target: Target,
  session: Session,
  seed: number,
  budget: Budget,
): Promise<Attempt> {
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  const attempt: Attempt = { seconds: 0, runs: 0, found: false };
  let smallest: { program: Scenario; steps: number } | undefined;

  const property = fc.asyncProperty(
    racingPrograms(target),
    faults,
    fc.scheduler(),
    async (program, planned, order) => {
      const limit = attempt.found ? attempt.seconds + budget.shrinkSeconds : budget.findSeconds;
      if (elapsed() > limit) throw new fc.PreconditionFailure(true);
      const { history, hits } = await run(session, program, planned, order);
      const mismatch = findMismatch(history, target.behaviour, MOST_DEAD_ENDS);
      if (!attempt.found)
        Object.assign(attempt, { seconds: elapsed(), runs: attempt.runs + 1, found: !!mismatch });
      if (!mismatch) return true;
      // Only what comes before the mismatch counts, and an actor's moves in a row are one step.
      const actors = history.events
        .slice(0, mismatch.at)
        .flatMap((event) => (event.type === 'command' ? event.actor : []));
      const switches = actors.filter((actor, index) => index > 0 && actor !== actors[index - 1]).length;
      smallest = { program, steps: switches + hits.filter((at) => at <= mismatch.at).length };
      return false;
    },
  );
  const details = await fc.check(property, {
    seed,
    numRuns: budget.runs ?? Number.MAX_SAFE_INTEGER,
    endOnFailure: budget.shrinkSeconds === 0,
  });
  if (details.counterexample && !attempt.found) throw details.errorInstance;

  if (smallest && budget.shrinkSeconds > 0) {
    const seconds = elapsed() - attempt.seconds;
    // If the order plays no part, the engineer would not write it down.
    const serial = await run(session, smallest.program, []);
    const steps = findMismatch(serial.history, target.behaviour) ? 0 : smallest.steps;
    const size = jobNamesOf(smallest.program).length + steps;
    attempt.shrunk = { seconds, size, finished: seconds < budget.shrinkSeconds };
  }
  return attempt;
}
