// A Postgres queue on a connection pool of its own, with random ids. It does not join the application's
// transaction, and each operation is one statement, because the next may go over another connection.

import pg from 'pg';
import { defineDriver, postgresLocks, type Queue, type QueuedJob, type Reservation } from 'queuecheck';

export default defineDriver({
  name: 'pool',
  locks: postgresLocks,
  queue: {
    store: 'postgres',
    joinsTransaction: false,
    schema: `
      CREATE TABLE pooled_jobs (
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        position bigserial,
        queue text NOT NULL,
        payload text NOT NULL,
        attempts integer NOT NULL DEFAULT 0,
        reserved boolean NOT NULL DEFAULT false,
        due_at float8 NOT NULL
      )`,
    open({ postgresConfig }): Queue<string> {
      const pool = new pg.Pool({ ...postgresConfig(), max: 4, idleTimeoutMillis: 0 });
      // An idle connection that breaks is replaced by the pool.
      pool.on('error', () => {});
      return {
        push: (jobs) =>
          pool.query(
            `INSERT INTO pooled_jobs (queue, payload, due_at)
             SELECT * FROM json_to_recordset($1) AS job (queue text, payload text, "availableAt" float8)`,
            [JSON.stringify(jobs)],
          ),

        async reserve(queue, now, until) {
          const { rows } = await pool.query<Reservation<string>>(
            `WITH next AS (
               SELECT id FROM pooled_jobs WHERE queue = $1 AND due_at <= $2
               ORDER BY position LIMIT 1 FOR UPDATE SKIP LOCKED
             )
             UPDATE pooled_jobs job SET reserved = true, attempts = attempts + 1, due_at = $3
             FROM next WHERE job.id = next.id RETURNING payload, attempts, job.id AS receipt`,
            [queue, now, until],
          );
          return rows[0];
        },

        release: ({ queue, payload, attempts, receipt }, availableAt) =>
          pool.query(
            `WITH old AS (DELETE FROM pooled_jobs WHERE id = $1)
             INSERT INTO pooled_jobs (queue, payload, attempts, due_at) VALUES ($2, $3, $4, $5)`,
            [receipt, queue, payload, attempts, availableAt],
          ),

        delete: ({ receipt }) => pool.query('DELETE FROM pooled_jobs WHERE id = $1', [receipt]),

        async inspect() {
          const all = 'SELECT queue, payload, attempts, reserved, due_at AS "dueAt" FROM pooled_jobs';
          return (await pool.query<QueuedJob>(all)).rows;
        },
      };
    },
  },
});
