/** The virtual clock starts here, in Unix seconds. It still fits a 32-bit column. */
export const EPOCH = 2_000_000_000;

export type Server = 'redis' | 'postgres';

/**
 * What became of a command that was let through. `quiet` promises that nothing that other
 * connections can see has changed, so the stored state need not be read again.
 */
export type Passage = 'applied' | 'quiet' | 'blocked';

/** One Redis command, SQL statement or in-memory operation, waiting for the scheduler. It is a plain object, so it can be spread. */
export interface Command {
  readonly server: Server | 'memory';
  /** For people to read, on one line. */
  text(): string;
  /**
   * Sends it and keeps the reply. After `blocked`, call it again to learn whether it still is.
   * A server's failure rejects it, or goes to the door's `onError` if it comes later.
   */
  pass(): Promise<Passage>;
  /** Instead of `pass`: keeps an error as the reply. A refused COMMIT ends its transaction, undone. */
  refuse(): Promise<void>;
  /** Hands the kept reply to the actor. */
  deliver(): void;
  /** Instead of `deliver`: breaks the connection, and resolves once the server has let go of its locks. */
  drop(): Promise<void>;
}
