// One row for each batch. `count` is called inside a transaction.

import type { BatchRecord, Ledger, Part } from 'queuecheck';

const COLUMNS = 'id, options, total, pending, failed, cancelled, finished';

export const postgresLedger: Part<Ledger> = {
  store: 'postgres',
  schema: `
    CREATE TABLE batches (
      id text PRIMARY KEY,
      options text NOT NULL,
      total integer NOT NULL DEFAULT 0,
      pending integer NOT NULL DEFAULT 0,
      failed integer NOT NULL DEFAULT 0,
      cancelled boolean NOT NULL DEFAULT false,
      finished boolean NOT NULL DEFAULT false
    )`,
  open: ({ db }) => ({
    create: (id, options) => db.query('INSERT INTO batches (id, options) VALUES ($1, $2)', [id, options]),

    find: async (id) =>
      (await db.query<BatchRecord>(`SELECT ${COLUMNS} FROM batches WHERE id = $1`, [id])).rows[0],

    grow: (id, count) =>
      db.query(
        'UPDATE batches SET total = total + $2, pending = pending + $2, finished = false WHERE id = $1',
        [id, count],
      ),

    async count(id, _job, succeeded) {
      // Without the row lock, two workers would read the same counts and one update would be lost.
      const { rows } = await db.query<BatchRecord>(
        `SELECT ${COLUMNS} FROM batches WHERE id = $1 FOR UPDATE`,
        [id],
      );
      const [batch] = rows;
      if (!batch) return undefined;
      const pending = batch.pending - (succeeded ? 1 : 0);
      const failed = batch.failed + (succeeded ? 0 : 1);
      await db.query('UPDATE batches SET pending = $2, failed = $3 WHERE id = $1', [id, pending, failed]);
      return { pending, failed };
    },

    finish: (id) => db.query('UPDATE batches SET finished = true WHERE id = $1', [id]),

    cancel: (id) => db.query('UPDATE batches SET cancelled = true, finished = true WHERE id = $1', [id]),

    delete: (id) => db.query('DELETE FROM batches WHERE id = $1', [id]),

    inspect: async () => (await db.query<BatchRecord>(`SELECT ${COLUMNS} FROM batches ORDER BY id`, [])).rows,
  }),
};
