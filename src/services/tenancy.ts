export const ANSWER_LIMIT_MS = 15_000;

/** Namespace ids are 15 hex digits, so that one is also a positive Postgres `bigint`. */
export const ID_PATTERN = '[0-9a-f]{15}';

/**
 * One connection through which namespaces are made and removed. A namespace has a marker, which says
 * that it is ours, and a claim, which the server itself drops when this connection ends.
 */
export interface Tenancy {
  /** Claims and makes a namespace. Returns its key prefix or schema name. */
  create(id: string): Promise<string>;
  remove(id: string): Promise<void>;
  /** The ids that have a marker but no claim. */
  findAbandoned(): Promise<string[]>;
  disconnect(): Promise<void>;
}
