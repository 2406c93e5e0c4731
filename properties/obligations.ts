// What a path through the model must account for, in order.

import type { Event } from '../src/run/history.ts';

/** Either an event to explain, or a chance for an actor to run ahead before others move. */
export type Obligation = { at: number; event: Event } | { at: number; ahead: string; clockMoves: boolean };

/** Whether time passes before the actor's next event. */
function clockMovesFor(actor: string, events: Event[], from: number): boolean {
  for (let at = from, event; (event = events[at]); at++) {
    if (event.type === 'advance') return true;
    if (event.type === 'command' && event.actor === actor && event.result === 'applied') return false;
  }
  return false;
}

export function obligationsOf(events: Event[]): Obligation[] {
  const obligations: Obligation[] = [];
  const running = new Set<string>();
  for (const [at, event] of events.entries()) {
    const actor = 'actor' in event && event.type !== 'crash' ? event.actor : undefined;
    const resumed = event.type === 'command' && event.result === 'resumed';
    // A state event belongs to the commands just before it, so nobody runs ahead in between.
    for (const other of resumed || event.type === 'state' ? [] : running) {
      if (other === actor) continue;
      obligations.push({ at, ahead: other, clockMoves: clockMovesFor(other, events, at) });
      running.delete(other);
    }
    if (event.type === 'command' || event.type === 'drop') running.add(event.actor);
    if (event.type !== 'command' || event.result === 'refused') obligations.push({ at, event });
  }
  return obligations;
}
