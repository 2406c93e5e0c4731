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
    name: 'batch-is-never-finished',
    ...ledger,
    needs: [],
    edits: [['SET finished = true WHERE', 'SET finished = false WHERE']],
  },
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
  {
    name: 'batch-grows-by-read-and-write',
    ...ledger,
    needs: ['race'],
    edits: [
      ['grow: (id, count) =>', 'grow: async (id, count) =>'],
      ['pending = pending + $2', 'pending = $3::integer + $2'],
      [
        '[id, count],',
        "[id, count, (await db.query('SELECT pending FROM batches WHERE id = $1', [id])).rows[0]?.pending],",
      ],
    ],
  },
  {
    name: 'expired-job-retaken-without-lock',
    ...queue,
    needs: ['fault', 'race'],
    edits: [
      ['AND due_at <= $2', 'AND due_at <= $2 AND NOT reserved'],
      [
        'const [job] = rows;',
        `const expired = 'SELECT * FROM jobs WHERE queue = $1 AND due_at <= $2 AND reserved ORDER BY id LIMIT 1';
         const [job] = [...rows, ...(await db.query(expired, [queue, now])).rows].sort((a, b) => a.id - b.id);`,
      ],
    ],
  },
  {
    name: 'lock-expires-a-second-late',
    ...locks,
    needs: ['fault'],
    edits: [['locks.expires_at <= $4', 'locks.expires_at < $4']],
  },
  {
    name: 'grown-batch-stays-finished',
    ...ledger,
    needs: [],
    edits: [['pending + $2, finished = false', 'pending + $2']],
  },
  {
    name: 'lock-takeover-keeps-old-owner',
    ...locks,
    needs: ['fault'],
    edits: [['SET owner = $2, expires_at = $3', 'SET expires_at = $3']],
  },
  {
    name: 'release-reads-attempts-from-row',
    ...queue,
    needs: ['fault', 'race'],
    edits: [
      ['release({ queue, payload, attempts, receipt }', 'release({ queue, payload, receipt }'],
      [
        "await db.query('DELETE FROM jobs WHERE id = $1', [receipt]);",
        `const { rows } = await db.query('DELETE FROM jobs WHERE id = $1 RETURNING attempts', [receipt]);
         const attempts = rows[0]?.attempts ?? 0;`,
      ],
    ],
  },
  {
    name: 'id-floor-passes-uncommitted-job',
    ...queue,
    needs: ['race'],
    edits: [
      ['open: ({ db }) => ({', 'open: ({ db }, floors = new Map<string, string>()) => ({'],
      [
        'SELECT id, payload, attempts FROM jobs WHERE queue = $1',
        `SELECT id, payload, attempts, (SELECT min(id) FROM jobs WHERE queue = $1 AND id >= $3) AS floor
         FROM jobs WHERE queue = $1 AND id >= $3`,
      ],
      ['[queue, now],', '[queue, now, floors.get(queue) ?? 0],'],
      ['const attempts =', 'floors.set(queue, job.floor);\nconst attempts ='],
    ],
  },
  {
    name: 'batch-record-cached-by-process',
    ...ledger,
    needs: ['race'],
    edits: [
      [
        'export const postgresLedger',
        `function withCache(open) {
           return ({ db }) => {
             const reads = new Map();
             const query = async (text, values) => {
               if (!/^SELECT .* WHERE id = .1$/.test(text)) {
                 reads.delete(values[0]);
                 return db.query(text, values);
               }
               if (!reads.has(values[0])) reads.set(values[0], await db.query(text, values));
               return reads.get(values[0]);
             };
             return open({ db: { query } });
           };
         }
         export const postgresLedger`,
      ],
      ['open: ({ db }) => ({', 'open: withCache(({ db }) => ({'],
      ['[])).rows, }),', '[])).rows,\n})),'],
    ],
  },
];
