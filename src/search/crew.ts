// Shares numbered pieces of work among stations, and hands back the results in their order, so that
// nothing depends on how many stations there are or on which is quicker.

import { setImmediate } from 'node:timers/promises';

export class Crew<Member> {
  /** Those that have started so far. */
  readonly ready: [Member, ...Member[]];
  #onJoin?: (member: Member) => void;

  constructor(first: Member) {
    this.ready = [first];
  }

  join(member: Member): void {
    this.ready.push(member);
    this.#onJoin?.(member);
  }

  /** Stops when `take` returns false. A piece that throws does so in its turn. */
  async share<Piece, Result>(
    pieces: Iterable<Piece>,
    work: (member: Member, piece: Piece) => Promise<Result>,
    take: (result: Result, piece: Piece) => boolean,
  ): Promise<void> {
    const source = pieces[Symbol.iterator]();
    const waiting: { take?: () => boolean }[] = [];
    let stopped = false;

    const serve = async (member: Member) => {
      for (let next; !stopped && !(next = source.next()).done; ) {
        const piece = next.value;
        const slot: (typeof waiting)[number] = {};
        waiting.push(slot);
        const [outcome] = await Promise.allSettled([work(member, piece)]);
        slot.take = () => {
          stopped = true;
          if (outcome.status === 'rejected') throw outcome.reason;
          return take(outcome.value, piece);
        };
        while (!stopped && waiting[0]?.take) stopped = !waiting.shift()?.take?.();
        // Without a server nothing else yields to the event loop, and signals would go unheard.
        await setImmediate();
      }
    };

    const errors: unknown[] = [];
    const enlist = (member: Member) => serve(member).catch((error: unknown) => void errors.push(error));
    const serving = this.ready.map(enlist);
    this.#onJoin = (member) => serving.push(enlist(member));
    for (const each of serving) await each;
    this.#onJoin = undefined;
    if (errors.length > 0) throw errors[0];
  }
}
