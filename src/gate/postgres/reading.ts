// What the gate needs to know of a text of SQL. The same few texts come again and again, so each is read once.

import { objection, type Schemas } from './guard.ts';
import { isCommit, isHousekeeping, mayWrite, statementsOf } from './sql.ts';

export interface Reading {
  statements: number;
  /** Why it may not run, if it may not. */
  objection?: string;
  isHousekeeping: boolean;
  mayWrite: boolean;
  commits: boolean;
  takesSessionLock: boolean;
  /** The prepared statements that it ends. */
  deallocates: string[];
}

/** A client that writes its values into its SQL seldom repeats a text. */
const MOST_KEPT_CHARACTERS = 1_000_000;

export type Reader = (sql: string) => Reading;

function read(sql: string, schemas: Schemas): Reading {
  const statements = statementsOf(sql);
  return {
    statements: statements.length,
    objection: statements.map((words) => objection(words, schemas)).find(Boolean),
    isHousekeeping: statements.every(isHousekeeping),
    mayWrite: statements.some(mayWrite),
    commits: statements.some(isCommit),
    takesSessionLock: /advisory_lock/i.test(sql),
    deallocates: statements.flatMap((words) => (words[0] === 'deallocate' ? words.slice(-1) : [])),
  };
}

export function readerFor(schemas: Schemas): Reader {
  const known = new Map<string, Reading>();
  let characters = 0;
  return (sql) => {
    let reading = known.get(sql);
    if (reading) return reading;
    if ((characters += sql.length) > MOST_KEPT_CHARACTERS) {
      known.clear();
      characters = sql.length;
    }
    known.set(sql, (reading = read(sql, schemas)));
    return reading;
  };
}
