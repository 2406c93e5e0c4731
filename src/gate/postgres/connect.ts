import pg from 'pg';
import { Inconclusive, messageOf } from '../../errors.ts';
import { postgresConfig } from '../../services/urls.ts';
import { connecting } from '../../supervise/connections.ts';
import { stepSeconds } from '../../supervise/limit.ts';

export interface Login {
  client: pg.Client;
  /** What the server reported at startup. */
  parameters: Map<string, string>;
}

/** Settings given at login are the ones that RESET and DISCARD go back to. */
export async function connectPostgres(url: string, settings: Record<string, string>): Promise<Login> {
  const config = postgresConfig(url);
  try {
    const options = Object.entries(settings).map(([name, value]) => `-c ${name}=${value}`);
    const client = new pg.Client({
      ...config,
      options: [config.options, ...options].join(' '),
      connectionTimeoutMillis: stepSeconds() * 1000,
      query_timeout: stepSeconds() * 1000,
    });
    // The next query fails too, and is the one that reports it.
    client.on('error', () => {});
    const parameters = new Map<string, string>();
    client.connection.on('parameterStatus', (status: { parameterName: string; parameterValue: string }) =>
      parameters.set(status.parameterName, status.parameterValue),
    );
    await connecting(() => client.connect()).catch((error: unknown) => {
      client.connection.stream.destroy();
      throw error;
    });
    return { client, parameters };
  } catch (error) {
    throw new Inconclusive(`Cannot log in to Postgres: ${messageOf(error)}`);
  }
}

/** Runs one of the gate's own queries. One with a name is planned only once. */
export type Ask = <Row extends pg.QueryResultRow>(
  sql: string,
  values?: unknown[],
  name?: string,
) => Promise<Row[]>;

export function asker(client: pg.Client): Ask {
  let previous: Promise<unknown> = Promise.resolve();
  return async <Row extends pg.QueryResultRow>(text: string, values?: unknown[], name?: string) => {
    // A client takes one query at a time.
    const result = previous.then(() => client.query<Row>({ text, values, name }));
    previous = result.catch(() => {});
    try {
      return (await result).rows;
    } catch (error) {
      throw new Inconclusive(`Postgres failed a query that the gate needs: ${messageOf(error)}`);
    }
  };
}
