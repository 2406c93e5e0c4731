// One process of an application that uses BullMQ: a web request, a worker or an operator.

import { setImmediate } from 'node:timers/promises';
import type { FlowJob, FlowProducer, Job, Queue, Worker } from 'bullmq';
import {
  type Action,
  type Command,
  type Door,
  type Gate,
  type Host,
  Inconclusive,
  type Mark,
  messageOf,
  type PlannedJob,
  type Script,
  type Task,
} from 'queuecheck';
import { batchFlow, chainFlow, hasUniqueJob, optionsOf, type Payload, QUEUE } from './flows.ts';
import type { Library } from './library.ts';
import type { World } from './world.ts';

export interface Setup {
  library: Library;
  gate: Gate;
  prefix: string;
  worker: 'manual' | 'processor';
  maxStalledCount: number;
}

/** What `Worker.run` calls from its loop and its timer. The scheduler has to call them in its place. */
interface WorkerInternals {
  moveStalledJobsToWait(): Promise<void>;
  processJob(job: Job, token: string, fetchNext: () => boolean, inProgress: Set<unknown>): Promise<unknown>;
}

/** The shortest lifetime that the virtual clock can tell from none. */
const STALLED_INTERVAL = 1000;

const ignore = () => {};

export class Actor {
  readonly #setup: Setup;
  readonly #door: Door;
  readonly #connection: ReturnType<Door['redis']>;
  #queue?: Queue;
  #flows?: FlowProducer;
  #worker?: Worker;
  #host: Host = ignore;
  #world: World;
  #faulted = false;
  #settingUp = false;
  #marks = 0;

  constructor(setup: Setup, world: World) {
    this.#setup = setup;
    this.#world = world;
    this.#door = setup.gate.door(
      (command) => this.#announce(command),
      (error) => this.#host({ type: 'abort', error }),
    );
    this.#connection = this.#door.redis({ protocol: 2, maxRetriesPerRequest: null });
  }

  attach(host: Host, world: World): void {
    this.#host = host;
    this.#world = world;
    if (this.#worker) this.#worker.opts.lockDuration = world.settings.retryAfter * 1000;
  }

  start(task: Task): void {
    const { busy } = this.#world;
    busy.add(this);
    const done = (error?: string) => {
      busy.delete(this);
      this.#host({ type: 'done', threw: error !== undefined, error });
    };
    this.#perform(task).then(
      () => done(),
      (error: unknown) => done(messageOf(error)),
    );
  }

  async kill(): Promise<void> {
    this.#host = ignore;
    this.#world.busy.delete(this);
    const cut = this.#door.cut();
    // An open worker would try its last command for ever.
    this.#worker?.close(true).catch(ignore);
    await cut;
  }

  #announce(command: Command): void {
    if (this.#settingUp) {
      command.pass().then(
        () => command.deliver(),
        (error: Error) => this.#host({ type: 'abort', error }),
      );
      return;
    }
    const hit = (fault: 'refuse' | 'drop') => () => {
      this.#faulted = true;
      return command[fault]();
    };
    this.#host({ type: 'command', command: { ...command, refuse: hit('refuse'), drop: hit('drop') } });
  }

  async #perform(task: Task): Promise<void> {
    if (task.kind === 'request') await this.#execute(task.actions);
    else if (task.kind === 'poll') await this.#poll();
    else if (task.kind === 'flush') await this.#withQueue((queue) => queue.clean(0, 0, 'failed'));
    else this.#abort(`The bullmq target has no task "${task.kind}".`);
  }

  #abort(why: string): never {
    const error = new Inconclusive(why);
    this.#host({ type: 'abort', error });
    throw error;
  }

  /** An error with no fault behind it would leave a run that checks nothing. */
  async #expectSuccess<T>(call: () => Promise<T>): Promise<T> {
    const began = this.#world.milliseconds;
    try {
      return await call();
    } catch (error) {
      // A clock jump is a fault too: a fetch can fail a job, and lose its lock while it does.
      if (this.#faulted || this.#world.milliseconds !== began) throw error;
      return this.#abort(`BullMQ threw with no fault injected: ${messageOf(error)}`);
    }
  }

  #mark(mark: Mark): Promise<Script | undefined> {
    this.#marks++;
    if (mark.mark === 'callback') this.#world.noteFired(mark);
    return new Promise((answer) => this.#host({ type: 'mark', mark, answer }));
  }

  #common() {
    return { connection: this.#connection as never, prefix: this.#setup.prefix };
  }

  /** A new Queue writes its settings. That is no step, or a reused actor would take fewer than a new one. */
  async #withQueue<T>(use: (queue: Queue) => Promise<T>): Promise<T> {
    return this.#expectSuccess(async () => {
      if (!this.#queue) {
        this.#settingUp = true;
        try {
          this.#queue = new this.#setup.library.Queue(QUEUE, this.#common()).on('error', ignore);
          await this.#queue.waitUntilReady();
          await setImmediate();
          await this.#connection.ping();
        } finally {
          this.#settingUp = false;
        }
      }
      return use(this.#queue);
    });
  }

  #ownWorker(): Worker {
    this.#worker ??= new this.#setup.library.Worker(QUEUE, (job: Job) => this.#handle(job), {
      ...this.#common(),
      autorun: false,
      skipStalledCheck: true,
      skipLockRenewal: true,
      runRetryDelay: 0,
      lockDuration: this.#world.settings.retryAfter * 1000,
      stalledInterval: STALLED_INTERVAL,
      maxStalledCount: this.#setup.maxStalledCount,
    }).on('error', ignore);
    return this.#worker;
  }

  #internals(): WorkerInternals {
    return this.#ownWorker() as unknown as WorkerInternals;
  }

  async #execute(actions: Action[]): Promise<void> {
    const { nextId } = this.#world;
    for (const action of actions) {
      if (action.do === 'throw') throw new Error(action.message);
      if (action.do === 'batch') await this.#addFlow(batchFlow(action.batch, nextId));
      else if (action.do === 'dispatch' || action.do === 'chain') {
        const links = action.links.flatMap((link) => (link.kind === 'job' ? link : []));
        if (links.length < action.links.length) this.#abort('A flow cannot have a batch as a step.');
        const delay = action.do === 'dispatch' ? action.delay : undefined;
        if (links[0] && links.length === 1) await this.#addJob(links[0], delay);
        else await this.#addFlow(chainFlow(links, nextId, { delay }));
      } else this.#abort(`The bullmq target has no statement "${action.do}".`);
      await this.#mark({ mark: 'returned', action: action.id });
    }
  }

  async #addJob(job: PlannedJob, delay?: number): Promise<void> {
    const id = this.#world.nextId();
    const data: Payload = { job: job.id };
    if (job.lock) await this.#mark({ mark: 'locking', job: job.id });
    const added = await this.#withQueue((queue) => queue.add(job.name, data, optionsOf(job, id, delay)));
    // For a duplicate, BullMQ answers with the id of its twin.
    if (added.id !== id) await this.#mark({ mark: 'dropped', job: job.id });
  }

  async #addFlow(flow: FlowJob): Promise<void> {
    const { FlowProducer, UnrecoverableError } = this.#setup.library;
    // Recent versions throw here themselves. No further try would do better.
    if (hasUniqueJob(flow)) throw new UnrecoverableError('BullMQ does not deduplicate the jobs of a flow');
    const flows = (this.#flows ??= new FlowProducer(this.#common()).on('error', ignore));
    await this.#expectSuccess(() => flows.add(flow));
  }

  /** The scheduler takes a poll with no mark for an empty queue, so it goes on past a parent that left none. */
  async #poll(): Promise<void> {
    for (const marks = this.#marks; marks === this.#marks; ) {
      const token = this.#world.nextId();
      const stored = await this.#fetch(token);
      if (stored) await this.#process(stored, token);
      if ((stored?.data as Payload | undefined)?.job !== undefined) return;
      for (const mark of this.#world.owedCallbacks()) await this.#mark(mark);
      if (!stored && !(await this.#world.waitForStalledParent())) return;
    }
  }

  #fetch(token: string): Promise<Job | undefined> {
    return this.#expectSuccess(async () => {
      // Killed while its second connection still opens, a worker would emit an error that nothing can catch.
      await this.#ownWorker().waitUntilReady();
      await this.#internals().moveStalledJobsToWait();
      return this.#ownWorker().getNextJob(token, { block: false });
    });
  }

  async #process(stored: Job, token: string): Promise<void> {
    const { job, batch } = stored.data as Payload;
    const attempts = stored.attemptsMade + 1;
    if (job !== undefined) await this.#mark({ mark: 'take', job, copy: stored.id ?? '', batch, attempts });
    if (this.#setup.worker === 'manual') await this.#processByHand(stored, token);
    else await this.#internals().processJob(stored, token, () => false, new Set());
  }

  async #processByHand(job: Job, token: string): Promise<void> {
    try {
      await this.#handle(job);
      await job.moveToCompleted(null, token, false);
    } catch (error) {
      await job.moveToFailed(error as Error, token, false);
    }
  }

  async #handle(stored: Job): Promise<void> {
    const { job } = stored.data as Payload;
    if (job === undefined) return this.#runCallbacks(stored);
    const { actions = [], outcome = 'ok' } = (await this.#mark({ mark: 'start', job })) ?? {};
    await this.#execute(actions);
    await this.#mark({ mark: 'ran', job });
    await this.#mark({ mark: 'end', job, outcome });
    if (outcome === 'throw') throw new Error('the job threw');
    if (outcome === 'fail') throw new this.#setup.library.UnrecoverableError('the job failed itself');
    if (outcome !== 'ok') this.#abort(`The bullmq target has no outcome "${outcome}".`);
  }

  async #runCallbacks(parent: Job): Promise<void> {
    const { callbacksOf: of = '', batch, allowFailures } = parent.data as Payload;
    const failures = allowFailures ? Object.keys(await ignoredFailuresOf(parent)).length : 0;
    await this.#mark({ mark: 'callback', kind: failures > 0 ? 'catch' : 'then', of, batch });
    await this.#mark({ mark: 'callback', kind: 'finally', of, batch });
  }
}

/** The method was renamed during version 5. */
function ignoredFailuresOf(parent: Job): Promise<object> {
  const methods = parent as unknown as Record<string, (() => Promise<object>) | undefined>;
  const read = methods.getIgnoredChildrenFailures ?? methods.getFailedChildrenValues;
  return read?.call(parent) ?? Promise.reject(new Error('This BullMQ cannot list failed children'));
}
