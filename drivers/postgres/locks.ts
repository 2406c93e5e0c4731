// Locks are on a connection of their own, so they are seen at once and survive a rollback.

import type { Locks, Part } from 'queuecheck';

export const postgresLocks: Part<Locks> = {
  store: 'postgres',
  schema: 'CREATE TABLE locks (key text PRIMARY KEY, owner text NOT NULL, expires_at bigint)',
  open: ({ db }) => ({
    async acquire(key, owner, seconds, now) {
      // The owner may ask again: a statement whose reply was lost is sent once more.
      const { rowCount } = await db.query(
        `INSERT INTO locks VALUES ($1, $2, $3)
         ON CONFLICT (key) DO UPDATE SET owner = $2, expires_at = $3
         WHERE locks.owner = $2 OR locks.expires_at <= $4`,
        [key, owner, seconds > 0 ? now + seconds : null, now],
      );
      return rowCount === 1;
    },

    release: (key, owner) =>
      db.query('DELETE FROM locks WHERE key = $1 AND owner = coalesce($2, owner)', [key, owner]),

    async inspect(_keys, now) {
      const held = 'SELECT key FROM locks WHERE expires_at IS NULL OR expires_at > $1 ORDER BY key';
      return (await db.query<{ key: string }>(held, [now])).rows.map(({ key }) => key);
    },
  }),
};
