import type { Bug } from './bug.ts';

const queue = { target: 'postgres', file: 'postgres/queue.ts' } as const;
const locks = { target: 'postgres', file: 'postgres/locks.ts' } as const;
const ledger = { target: 'postgres', file: 'postgres/ledger.ts' } as const;

export const POSTGRES_BUGS: Bug[] = [
  {
    name: 'reserve-without-row-lock',
    ...queue,
    needs: ['race'],
    edits: [['LIMIT 1 FOR UPDATE SKIP LOCKED', 'LIMIT 1']],
  },
  { name: 'count-without-for-update', ...ledger, needs: ['race'], edits: [['$1 FOR UPDATE', '$1']] },
  {
    name: 'lock-refuses-its-owner',
    ...locks,
    needs: ['fault'],
    edits: [['WHERE locks.owner = $2 OR locks.expires_at', 'WHERE locks.expires_at']],
  },
  {
    name: 'expiry-is-not-an-attempt',
    ...queue,
    needs: ['fault'],
    edits: [
      ['SELECT id, payload, attempts FROM', 'SELECT id, payload, attempts, reserved FROM'],
      ['job.attempts + 1', 'job.attempts + (job.reserved ? 0 : 1)'],
    ],
  },
  {
    name: 'delete-by-payload',
    ...queue,
    needs: ['fault', 'race'],
    edits: [
      [
        "delete: ({ receipt }) => db.query('DELETE FROM jobs WHERE id = $1', [receipt])",
        "delete: ({ payload }) => db.query('DELETE FROM jobs WHERE payload = $1', [payload])",
      ],
    ],
  },
  {
    name: 'expired-lock-checked-then-taken',
    ...locks,
    needs: ['fault', 'race'],
    edits: [
      [
        'const { rowCount } = await',
        `const stale = await db.query('SELECT 1 FROM locks WHERE key = $1 AND expires_at <= $2', [key, now]);
         const { rowCount } = await`,
      ],
      ['locks.expires_at <= $4', '$4'],
      ['null, now]', 'null, stale.rowCount === 1]'],
    ],
  },
];
