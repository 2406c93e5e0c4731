// The tables and statements that every target's application has in Postgres, Laravel's included.

import { SQLSTATE } from './application.ts';

export const APPLICATION_SCHEMA = `
  CREATE TABLE app_rows (name text NOT NULL, claimed boolean NOT NULL DEFAULT false);
  CREATE UNIQUE INDEX ON app_rows (name) WHERE claimed;
  CREATE FUNCTION claim_row(text) RETURNS boolean LANGUAGE sql AS $$
    WITH claimed AS (
      INSERT INTO app_rows SELECT $1, true WHERE NOT EXISTS (SELECT FROM app_rows WHERE name = $1)
      ON CONFLICT DO NOTHING RETURNING 1
    ) SELECT EXISTS (SELECT FROM claimed) $$;
  CREATE TABLE app_transactions (id text NOT NULL, doomed boolean NOT NULL);
  CREATE FUNCTION fail_commit() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE 'scripted by queuecheck: could not serialize access' USING ERRCODE = '${SQLSTATE.serializationFailure}'; END $$;
  CREATE CONSTRAINT TRIGGER fail_commit AFTER INSERT ON app_transactions DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW WHEN (NEW.doomed) EXECUTE FUNCTION fail_commit();
  CREATE FUNCTION raise_deadlock() RETURNS void LANGUAGE plpgsql AS $$
    BEGIN RAISE 'scripted by queuecheck: deadlock detected' USING ERRCODE = '${SQLSTATE.deadlock}'; END $$;
  CREATE TABLE failed_jobs (
    id bigserial PRIMARY KEY, uuid text NOT NULL UNIQUE, connection text, queue text NOT NULL,
    payload text NOT NULL, exception text, failed_at timestamp
  );`;

/** Columns for a SELECT that reads an ApplicationState. */
export const APPLICATION_STATE = `
  ARRAY(SELECT name FROM app_rows ORDER BY name) AS rows,
  ARRAY(SELECT id FROM app_transactions ORDER BY id) AS transactions,
  (SELECT coalesce(json_agg(json_build_object('uuid', uuid, 'queue', queue, 'payload', payload) ORDER BY id), '[]')
    FROM failed_jobs) AS failed`;
