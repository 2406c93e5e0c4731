// One row for each job. `reserve`, `release` and `delete` are called inside a transaction.

import type { Database, Part, Queue, QueuedJob } from 'queuecheck';

function insert(db: Database, jobs: Omit<QueuedJob, 'reserved'>[]) {
  return db.query(
    `INSERT INTO jobs (queue, payload, attempts, due_at)
     SELECT * FROM unnest($1::text[], $2::text[], $3::integer[], $4::bigint[])`,
    (['queue', 'payload', 'attempts', 'dueAt'] as const).map((column) => jobs.map((job) => job[column])),
  );
}

/** The receipt is the row's id. */
export const postgresQueue: Part<Queue<string>> = {
  store: 'postgres',
  schema: `
    CREATE TABLE jobs (
      id bigserial PRIMARY KEY,
      queue text NOT NULL,
      payload text NOT NULL,
      attempts integer NOT NULL,
      reserved boolean NOT NULL DEFAULT false,
      due_at bigint NOT NULL
    )`,
  open: ({ db }) => ({
    push: (jobs) =>
      insert(
        db,
        jobs.map(({ queue, payload, availableAt }) => ({ queue, payload, attempts: 0, dueAt: availableAt })),
      ),

    async reserve(queue, now, until) {
      // The row lock keeps a second worker from taking the same job; SKIP LOCKED lets it take the next.
      const { rows } = await db.query<{ id: string; payload: string; attempts: number }>(
        `SELECT id, payload, attempts FROM jobs WHERE queue = $1 AND due_at <= $2
         ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED`,
        [queue, now],
      );
      const [job] = rows;
      if (!job) return undefined;
      const attempts = job.attempts + 1;
      await db.query('UPDATE jobs SET reserved = true, attempts = $2, due_at = $3 WHERE id = $1', [
        job.id,
        attempts,
        until,
      ]);
      return { payload: job.payload, attempts, receipt: job.id };
    },

    async release({ queue, payload, attempts, receipt }, availableAt) {
      // A new row, so that the job goes behind those that are waiting.
      await db.query('DELETE FROM jobs WHERE id = $1', [receipt]);
      await insert(db, [{ queue, payload, attempts, dueAt: availableAt }]);
    },

    delete: ({ receipt }) => db.query('DELETE FROM jobs WHERE id = $1', [receipt]),

    async inspect() {
      const all =
        'SELECT queue, payload, attempts, reserved, due_at::float8 AS "dueAt" FROM jobs ORDER BY id';
      return (await db.query<QueuedJob>(all, [])).rows;
    },
  }),
};
