import type { Server } from './command.ts';

export interface Outcome {
  /** It may be still to come, if all later requests to the server are sure to see this one's effect. */
  reply: Buffer | Promise<Buffer>;
  /** Other connections may see a change. */
  applied?: boolean;
}

/** Something that a client sent, and that has one reply. */
export interface Request {
  /** Called once all earlier requests of the connection are finished. */
  run(): Promise<Outcome>;
  /** Present when the request is a scheduling point. */
  step?: { text(): string; refuse(): Promise<Outcome> };
  /** Why the gate keeps it from the server. `run` then gives an error reply. */
  stopped?: string;
  /** The connection ends after the reply. */
  last?: boolean;
}

/** What the gate knows about one client connection, in terms of its server's protocol. */
export interface Session {
  readonly server: Server;
  /** The requests that this chunk completes. Throws on bytes that are not of the protocol. */
  read(chunk: Buffer): Request[];
  inTransaction?(): boolean;
  /** False once `work` is over; true once the server confirms that it waits for a lock. */
  blocks?(work: Promise<unknown>): Promise<boolean>;
  /** Makes sure that no statement, not even a blocked one, takes effect from now on. */
  interrupt?(): Promise<void>;
  /** Resolves once the server holds nothing for this connection. */
  release(): Promise<void>;
}

/** A request that the gate answers itself. */
export function answered(reply: Buffer): Request {
  return { run: () => Promise.resolve({ reply }) };
}
