// A Postgres queue that locks no row to choose a job. Whoever changes a job first takes an advisory lock
// on its id, which Postgres frees when the transaction ends.

import { defineDriver, postgresLocks, postgresQueue, type Queue, type Reservation } from 'queuecheck';

// Advisory locks belong to the whole database, so the table's own number is part of the key.
const TABLE = `'jobs'::regclass::oid::integer`;

export default defineDriver({
  name: 'advisory-locks',
  locks: postgresLocks,
  queue: {
    ...postgresQueue,
    open(context): Queue<string> {
      const { db } = context;
      const plain = postgresQueue.open(context);
      const lock = (id: string) => db.query(`SELECT pg_advisory_xact_lock(${TABLE}, $1)`, [id]);
      return {
        ...plain,

        async reserve(queue, now, until) {
          for (;;) {
            // OFFSET 0 keeps the planner from taking locks before it has sorted the rows.
            const { rows: locked } = await db.query<{ id: string }>(
              `SELECT id FROM (SELECT id FROM jobs WHERE queue = $1 AND due_at <= $2 ORDER BY id OFFSET 0) due
               WHERE pg_try_advisory_xact_lock(${TABLE}, id::integer) LIMIT 1`,
              [queue, now],
            );
            if (!locked[0]) return undefined;
            // The row was read before its lock was taken, so another worker may have had it in between.
            const { rows } = await db.query<Reservation<string>>(
              `UPDATE jobs SET reserved = true, attempts = attempts + 1, due_at = $3
               WHERE id = $1 AND due_at <= $2 RETURNING payload, attempts, id AS receipt`,
              [locked[0].id, now, until],
            );
            if (rows[0]) return rows[0];
          }
        },

        async release(job, availableAt) {
          await lock(job.receipt);
          await plain.release(job, availableAt);
        },

        async delete(job) {
          await lock(job.receipt);
          await plain.delete(job);
        },
      };
    },
  },
});
