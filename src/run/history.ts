// A history is plain data: all that was seen of one run, in order.

import type { Mark, Script, Snapshot, Task } from '../model/observations.ts';
import type { Settings } from '../scenario/types.ts';

export const OPERATOR = 'operator';

export type EffectKind =
  | 'push'
  | 'reserve'
  | 'run'
  | 'release'
  | 'delete'
  | 'lock'
  | 'unlock'
  | 'count'
  | 'fail'
  | 'callback'
  | 'call'
  | 'write'
  | 'commit';

export interface Effect {
  kind: EffectKind;
  /** The job, row or callback, as the scenario names it. Empty for a commit. */
  subject: string;
  copy?: string;
  lockKey?: string;
}

export function effectText({ kind, subject }: Effect): string {
  return subject === '' ? kind : `${kind} ${subject}`;
}

export type Event =
  | { type: 'task'; actor: string; task: Task }
  | { type: 'mark'; actor: string; mark: Mark; script?: Script; effects: Effect[] }
  /** `resumed` is a blocked command that has now gone through. A job that sleeps is `blocked` for `asleep` seconds. */
  | {
      type: 'command';
      actor: string;
      result: 'applied' | 'refused' | 'blocked' | 'resumed';
      text?: string;
      asleep?: number;
    }
  /** The committed state changed. `also` lists those whose blocked commands went through meanwhile. */
  | { type: 'state'; actor: string; also: string[]; snapshot: Snapshot; effects: Effect[] }
  /** A process whose task met a fault or timed out `exits`, and a new one takes its place. */
  | { type: 'done'; actor: string; threw: boolean; exits: boolean; error?: string }
  | { type: 'crash' | 'drop'; actor: string }
  | { type: 'advance'; seconds: number; now: number; snapshot: Snapshot }
  /** The run cannot go on, and the target is to blame. */
  | { type: 'defect'; actor: string; message: string }
  /** The last drain is over. Time may still pass, to see which locks expire. */
  | { type: 'settled'; snapshot: Snapshot; probe?: unknown };

export interface History {
  settings: Settings;
  events: Event[];
  /** For each step of the schedule, how many events there were once it was done. */
  stepEnds: number[];
  /** The steps of the schedule that never came to what they name. */
  unmet: number[];
}

export function effectsOf(event: Event): Effect[] {
  return 'effects' in event ? event.effects : [];
}
