import pg from 'pg';
import { connecting } from '../supervise/connections.ts';
import { ANSWER_LIMIT_MS, ID_PATTERN, type Tenancy } from './tenancy.ts';
import { postgresConfig } from './urls.ts';

const MARKER_COMMENT = 'A queuecheck run owns this schema.';

const schemaOf = (id: string) => `queuecheck_${id}`;
const lockOf = (id: string) => BigInt(`0x${id}`).toString();

/** A claim is a session-level advisory lock. */
export async function connectPostgresTenancy(url: string): Promise<Tenancy> {
  const client = new pg.Client({
    ...postgresConfig(url),
    connectionTimeoutMillis: ANSWER_LIMIT_MS,
    query_timeout: ANSWER_LIMIT_MS,
    keepAlive: true,
  });
  // A lost connection is reported by the next query.
  client.on('error', () => {});
  try {
    await connecting(() => client.connect());
    // The claims must outlast any idle timeout. The setting exists since Postgres 14.
    await client.query(`SET lock_timeout = '10s';
      SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'idle_session_timeout'`);
  } catch (error) {
    await client.end();
    throw error;
  }

  return {
    async create(id) {
      await client.query(`SELECT pg_advisory_lock(${lockOf(id)});
        CREATE SCHEMA ${schemaOf(id)};
        COMMENT ON SCHEMA ${schemaOf(id)} IS '${MARKER_COMMENT}'`);
      return schemaOf(id);
    },
    async remove(id) {
      await client.query(
        `DROP SCHEMA IF EXISTS ${schemaOf(id)} CASCADE; SELECT pg_advisory_unlock(${lockOf(id)})`,
      );
    },
    async findAbandoned() {
      const { rows } = await client.query<{ id: string }>(
        `SELECT substring(nspname FROM $1) AS id FROM pg_namespace
         WHERE nspname ~ $1 AND obj_description(oid, 'pg_namespace') = $2
           AND pg_get_userbyid(nspowner) = current_user`,
        [`^${schemaOf(`(${ID_PATTERN})`)}$`, MARKER_COMMENT],
      );
      const abandoned: string[] = [];
      for (const { id } of rows) {
        const claim = await client.query(`SELECT WHERE pg_try_advisory_lock(${lockOf(id)})`);
        if (claim.rowCount) abandoned.push(id);
      }
      return abandoned;
    },
    disconnect: () => client.end(),
  };
}
