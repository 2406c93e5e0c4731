// The public API for a whole system that runs its own actors.

export { openGate } from './gate/gate.ts';
export type { ActorProcess, Host, Message, Session, Target } from './run/target.ts';
