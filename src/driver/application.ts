// The application's own database: its transactions, its rows and its failed jobs. It is no driver's
// business, but drivers' work joins its transactions.

export interface FailedRecord {
  uuid: string;
  queue: string;
  payload: string;
}

export interface ApplicationState {
  rows: string[];
  transactions: string[];
  /** Oldest first. */
  failed: FailedRecord[];
}

/** One connection to it. Errors carry Postgres's SQLSTATE as `code`. */
export interface Application {
  begin(): Promise<unknown>;
  commit(): Promise<unknown>;
  rollback(): Promise<unknown>;
  savepoint(level: number): Promise<unknown>;
  rollbackTo(level: number): Promise<unknown>;
  deadlock(): Promise<unknown>;
  /** Its connection broke: the next call makes a new one. */
  forget(): void;
  witness(id: string, doomed: boolean): Promise<unknown>;
  write(row: string): Promise<unknown>;
  read(row: string): Promise<boolean>;
  /** Inserts the row unless it exists. Of two that race, one waits and then gets false. */
  claim(row: string): Promise<boolean>;
  erase(row: string): Promise<unknown>;
  logFailed(record: FailedRecord): Promise<unknown>;
  listFailed(): Promise<FailedRecord[]>;
  /** With no uuid, all of them. */
  forgetFailed(uuid?: string): Promise<unknown>;
  inspect(): Promise<ApplicationState>;
}

export const SQLSTATE = {
  serializationFailure: '40001',
  deadlock: '40P01',
  abortedTransaction: '25P02',
  uniqueViolation: '23505',
} as const;
