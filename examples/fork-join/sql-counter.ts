// Ledger 1: a counter in SQL that is read, then written. It has a bug: nothing stops a second worker
// from reading between the two.

import { type BatchRecord, defineDriver, postgresLedger } from 'queuecheck';

export default defineDriver({
  name: 'sql-counter',
  ledger: {
    ...postgresLedger,
    open: (context) => ({
      ...postgresLedger.open(context),

      async count(id, _child, succeeded) {
        const { db } = context;
        const [group] = (await db.query<BatchRecord>('SELECT * FROM batches WHERE id = $1', [id])).rows;
        if (!group) return undefined;
        const pending = group.pending - (succeeded ? 1 : 0);
        const failed = group.failed + (succeeded ? 0 : 1);
        await db.query('UPDATE batches SET pending = $2, failed = $3 WHERE id = $1', [id, pending, failed]);
        return { pending, failed };
      },
    }),
  },
});
