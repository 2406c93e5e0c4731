// What the scheduler needs of anything that it runs.

import type { Guarantee } from '../../properties/guarantee.ts';
import type { Command, Server } from '../gate/command.ts';
import type { Behaviour } from '../model/behaviour.ts';
import type { Mark, Script, Snapshot, Task } from '../model/observations.ts';
import type { Family, Settings } from '../scenario/types.ts';
import type { Namespace } from '../services/types.ts';

export interface Target {
  name: string;
  family: Family;
  behaviour: Behaviour;
  needs: Server[];
  /** Guarantees whose violation fails a check even when the history conforms. */
  claims: string[];
  /** False for a target that is not meant to behave like Laravel. It is judged by its claims alone. */
  conformance: boolean;
  /** Judged besides the built-in ones. */
  guarantees?: Guarantee[];
  /** Lifetimes of its own, in seconds, that clock jumps should reach. */
  waits?: number[];
  /** What it cannot do. Generators leave these out, and a scenario that needs one is refused. */
  unsupported?: string[];
  /** What is its own, and so most likely wrong: only its stores (the default), or Laravel's logic too. */
  subject?: 'storage' | 'framework';
  /** The budget of `check` when none is given. */
  defaultRuns: number;
  /** What it runs on, such as the version of PHP. */
  runtime?: string[];
  /** The Laravel release that it is, or is modelled on. */
  version?: string;
  /** One line for reports: what exactly was run. */
  description: string;
  open(namespace: Namespace): Promise<Session>;
}

/** A target at work in one namespace, one run after another. */
export interface Session {
  /** Starts a run: nothing is stored, and the clock is at the epoch. */
  begin(settings: Settings): Promise<void>;
  spawn(host: Host): Promise<ActorProcess>;
  /** The committed state. When `changed` is given, all other servers are as they were last time. */
  inspect(changed?: Command['server']): Promise<Snapshot>;
  setClock(now: number): Promise<void>;
  /** Anything that the target's own guarantees need to know at the end of a run. */
  probe?(): Promise<unknown>;
  close(): Promise<void>;
}

export interface ActorProcess {
  start(task: Task): void;
  /** No more of its code has any effect. Resolves once the servers have let go of its locks. */
  kill(): Promise<void>;
  /** The run is over and it is idle, so it may serve another, if nothing of this run stays in it. */
  release(): void | Promise<void>;
}

/** What an actor tells the scheduler. It waits after a command until the reply, and after a mark until the answer. */
export type Message =
  | { type: 'command'; command: Command }
  | { type: 'mark'; mark: Mark; answer(script?: Script): void }
  /** `error` is the last exception that the task reported, for people to read. */
  | { type: 'done'; threw: boolean; error?: string; exits?: boolean }
  /** The code under test did something that no correct one does. */
  | { type: 'defect'; message: string }
  /** The run cannot be judged. */
  | { type: 'abort'; error: Error };

export type Host = (message: Message) => void;
