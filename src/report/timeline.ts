// A history as steps to walk through, each with the stored state after it.

import { EPOCH } from '../gate/command.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../model/observations.ts';
import { type Catalog, nameOf } from '../run/catalog.ts';
import type { Event } from '../run/history.ts';
import { markPhrase, storyOf } from './story.ts';

export interface TimelineStep {
  /** Absent when the clock moves. */
  actor?: string;
  /** A `quiet` step changes nothing that the story tells. */
  kind: 'quiet' | 'effect' | 'fault' | 'crash' | 'clock';
  words: string;
  command?: string;
  /** Seconds since the run began. */
  time: number;
  /** The actors that have a transaction open after this step. */
  inTransaction: string[];
  /** An index into `states`. */
  state: number;
  /** The model could not have done this. */
  illegal?: boolean;
}

/** The committed state, in the scenario's names. */
export interface StoredState {
  jobs: { name: string; queue: string; status: string; attempts?: number }[];
  locks: string[];
  batches: { name: string; total: number; pending: number; failed: number; cancelled: boolean }[];
  failed: string[];
  rows: string[];
}

export interface Timeline {
  actors: string[];
  steps: TimelineStep[];
  states: StoredState[];
  /** Steps left out at the start of a very long run. */
  omitted: number;
}

const MOST_STEPS = 1000;

type Draft = Omit<TimelineStep, 'state'> & { snapshot: Snapshot };

function stateOf(catalog: Catalog, snapshot: Snapshot, time: number): StoredState {
  const jobs = snapshot.jobs.map(({ job, place }) => {
    const name = nameOf(catalog, job);
    if (!place) return { name, queue: '', status: 'stored' };
    const due = place.dueAt - EPOCH;
    const status = due > time ? `${place.reserved ? 'reserved' : 'delayed'} until ${due} s` : 'ready';
    return { name, queue: place.queue, status, attempts: place.attempts };
  });
  return {
    jobs,
    locks: snapshot.locks.toSorted(),
    batches: snapshot.batches.map(({ of, total, pending, failed, cancelled }) => ({
      name: nameOf(catalog, of),
      total,
      pending,
      failed,
      cancelled,
    })),
    failed: snapshot.failed.map(({ job }) => nameOf(catalog, job)),
    rows: snapshot.rows,
  };
}

function kindOf(event: Event, told: boolean): TimelineStep['kind'] {
  if (event.type === 'crash') return 'crash';
  if (event.type === 'advance') return 'clock';
  const refused = event.type === 'command' && event.result === 'refused';
  if (refused || event.type === 'drop' || event.type === 'defect') return 'fault';
  return told ? 'effect' : 'quiet';
}

/** For the events that a story leaves out. */
function plainWords(catalog: Catalog, event: Event): string {
  if (event.type === 'mark') return markPhrase(catalog, event.mark);
  if (event.type === 'task') return event.task.kind === 'poll' ? 'polls' : 'begins';
  if (event.type === 'done') return 'is done';
  if (event.type === 'defect') return event.message;
  if (event.type === 'settled') return 'nothing is left to run';
  return event.type === 'command' && event.result === 'resumed' ? 'goes on' : '';
}

/** Only the commands show a transaction, since the ones that a target opens for itself have no marks. */
class Transactions {
  /** For each actor, where each of its open transactions began. */
  readonly #open = new Map<string, number[]>();
  readonly spans: { actor: string; from: number; to: number; undone: boolean }[] = [];

  get actors(): string[] {
    return [...this.#open].flatMap(([actor, open]) => (open.length > 0 ? actor : []));
  }

  see(event: Event, at: number): void {
    if (!('actor' in event)) return;
    const { actor } = event;
    const open = this.#open.get(actor) ?? [];
    this.#open.set(actor, open);
    const end = (count: number, undone = true) =>
      this.spans.push(...open.splice(-count).map((from) => ({ actor, from, to: at, undone })));
    if (event.type === 'crash' || (event.type === 'done' && event.exits)) end(open.length);
    if (event.type === 'drop') end(1);
    if (event.type !== 'command') return;
    const text = event.text ?? '';
    if (/^(begin|start transaction)\b/i.test(text) && event.result !== 'refused') open.push(at);
    else if (/^commit\b/i.test(text)) end(1, event.result === 'refused');
    else if (/^rollback\b(?! ?to\b)/i.test(text)) end(1);
  }
}

function bringOut(draft: Draft | undefined, words: string): void {
  if (draft?.kind === 'quiet') Object.assign(draft, { kind: 'effect', words });
}

function draftsOf(events: Event[], catalog: Catalog, illegalAt?: number): Draft[] {
  const drafts: Draft[] = [];
  const transactions = new Transactions();
  let snapshot = EMPTY_SNAPSHOT;
  let time = 0;
  for (const [at, event] of events.entries()) {
    if (at > (illegalAt ?? Infinity)) break;
    // Its mark has told of the sleep.
    if (event.type === 'command' && event.asleep && at !== illegalAt) continue;
    if ('snapshot' in event) snapshot = event.snapshot;
    if (event.type === 'advance') time = event.now - EPOCH;
    const told = storyOf([event], catalog)[0]?.phrases.join(', ');
    const actor = 'actor' in event ? event.actor : undefined;
    // A change of state belongs to the command that made it.
    const cause = event.type === 'state' && drafts.at(-1)?.actor === actor ? drafts.at(-1) : undefined;
    const sent = cause?.kind === 'quiet' && cause.command !== undefined ? drafts.pop() : undefined;
    transactions.see(event, drafts.length);
    drafts.push({
      actor,
      kind: kindOf(event, told !== undefined || at === illegalAt),
      words: told ?? plainWords(catalog, event),
      command: event.type === 'command' ? event.text : sent?.command,
      time,
      inTransaction: transactions.actors,
      snapshot,
      illegal: at === illegalAt || undefined,
    });
  }
  // The ends of a transaction are worth a step when something happens between them, or when it is undone.
  for (const { from, to, undone } of transactions.spans) {
    if (!undone && drafts.slice(from, to).every(({ kind }) => kind === 'quiet')) continue;
    bringOut(drafts[from], 'opens a transaction');
    bringOut(drafts[to], undone ? 'rolls back' : 'ends its transaction');
  }
  return drafts;
}

/** A run that does not conform is shown up to `illegalAt`, the first event that the model cannot explain. */
export function timelineOf(events: Event[], catalog: Catalog, illegalAt?: number): Timeline {
  const drafts = draftsOf(events, catalog, illegalAt);
  const states: StoredState[] = [];
  const steps = drafts.slice(-MOST_STEPS).map(({ snapshot, ...step }, index, kept) => {
    const before = kept[index - 1];
    if (before?.snapshot !== snapshot || before.time !== step.time)
      states.push(stateOf(catalog, snapshot, step.time));
    return { ...step, state: states.length - 1 };
  });
  const actors = [...new Set(steps.flatMap(({ actor }) => actor ?? []))];
  const byName = new Intl.Collator('en', { numeric: true });
  return {
    actors: actors.sort((a, b) => byName.compare(a, b)),
    steps,
    states,
    omitted: drafts.length - steps.length,
  };
}
