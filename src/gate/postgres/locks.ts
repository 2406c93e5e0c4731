/** Tells a statement that waits for a lock from one that is merely slow, by asking the server. */
import type { Backend } from './backend.ts';
import type { Ask } from './connect.ts';

/** For each waiting backend, the gate's backends that it waits for. */
type Waits = Map<number, number[]>;

const LONGEST_PAUSE_MS = 32;

export class LockWatch {
  readonly #ask: Ask;
  readonly #backends: ReadonlySet<Backend>;

  constructor(ask: Ask, backends: ReadonlySet<Backend>) {
    this.#ask = ask;
    this.#backends = backends;
  }

  /** Waits until `work` is over (false) or is confirmed to wait for a lock (true). */
  async blocks(work: Promise<unknown>, backendOf: () => Backend | undefined): Promise<boolean> {
    const own = backendOf();
    const wasBlocked = own?.link.excused === true;
    if (own) own.link.excused = false;
    if (!this.#anotherMayHoldLocks(own)) return false;

    // Time only decides when to ask. Most statements are over before the first pause is.
    for (let pause = wasBlocked ? 0 : 1; ; pause = Math.min(2 * pause || 1, LONGEST_PAUSE_MS)) {
      if (pause > 0 && (await endsWithin(work, pause))) return false;
      const backend = backendOf();
      if (!backend?.link.busy) continue;
      const waits = await this.#lastingWaits();
      if (!waits?.has(backend.pid)) continue;
      if (!waitsForItself(backend.pid, waits)) {
        backend.link.excused = true;
        return true;
      }
      // Postgres would choose a victim by its timers. Here it is the statement that closed the cycle.
      backend.deadlocked = true;
      await this.#ask('SELECT pg_cancel_backend($1)', [backend.pid]);
      return false;
    }
  }

  #anotherMayHoldLocks(own: Backend | undefined): boolean {
    for (const backend of this.#backends) if (backend !== own && backend.mayHoldLocks) return true;
    return false;
  }

  /** Undefined while some statement is still running, since it may be about to free the others. */
  async #lastingWaits(): Promise<Waits | undefined> {
    const waits = await this.#waits();
    if (!waits || waits.size < 2) return waits;
    // Several backends are not read at one instant, so the answer has to come twice.
    const again = await this.#waits();
    return again && JSON.stringify([...again]) === JSON.stringify([...waits]) ? waits : undefined;
  }

  async #waits(): Promise<Waits | undefined> {
    const backends = [...this.#backends];
    const rows = await this.#ask<{ pid: number; blockers: number[] }>(
      'SELECT pid, pg_blocking_pids(pid) AS blockers FROM unnest($1::int[]) AS pid',
      [backends.filter(({ link }) => link.busy).map(({ pid }) => pid)],
    );
    const ours = new Set(backends.map(({ pid }) => pid));
    const waits: Waits = new Map(rows.map((row) => [row.pid, row.blockers.filter((pid) => ours.has(pid))]));
    return [...waits.values()].every((blockers) => blockers.length > 0) ? waits : undefined;
  }
}

function waitsForItself(pid: number, waits: Waits): boolean {
  const reached = new Set(waits.get(pid));
  for (const blocker of reached) for (const next of waits.get(blocker) ?? []) reached.add(next);
  return reached.has(pid);
}

function endsWithin(work: Promise<unknown>, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, false);
    const ended = () => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(ended, ended);
  });
}
