// A Postgres queue that picks a job and reserves it in one statement.

import { defineDriver, postgresLocks, postgresQueue, type Reservation } from 'queuecheck';

const RESERVE = `
  UPDATE jobs SET reserved = true, attempts = attempts + 1, due_at = $3
  WHERE id = (SELECT id FROM jobs WHERE queue = $1 AND due_at <= $2 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
  RETURNING payload, attempts, id AS receipt`;

export default defineDriver({
  name: 'single-statement',
  locks: postgresLocks,
  queue: {
    ...postgresQueue,
    open: (context) => ({
      ...postgresQueue.open(context),
      reserve: async (queue, now, until) =>
        (await context.db.query<Reservation<string>>(RESERVE, [queue, now, until])).rows[0],
    }),
  },
});
