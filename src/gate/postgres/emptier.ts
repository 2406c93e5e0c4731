import type { Ask } from './connect.ts';

const RESETS_PER_VACUUM = 100;

/** Empties a schema's tables between runs. On tables this small, DELETE is far faster than TRUNCATE. */
export class Emptier {
  readonly #ask: Ask;
  readonly #schema: string;
  #plan: { tables: string[]; statement: string } | undefined;
  #resets = 0;

  constructor(ask: Ask, schema: string) {
    this.#ask = ask;
    this.#schema = schema;
  }

  async empty(): Promise<void> {
    const { tables, statement } = this.#plan ?? (await this.#survey());
    await this.#ask(statement, [], this.#plan && 'empty');
    // A bare VACUUM would go through the whole database.
    if (tables.length > 0 && this.#resets++ % RESETS_PER_VACUUM === 0) {
      await this.#ask(`VACUUM ${tables.join(', ')}`);
    }
  }

  async #survey(): Promise<{ tables: string[]; statement: string }> {
    const rows = await this.#ask<{ name: string }>(
      `SELECT format('%s.%I', relnamespace::regnamespace, relname) AS name FROM pg_class
       WHERE relnamespace = $1::regnamespace AND relkind = 'r' ORDER BY name`,
      [this.#schema],
    );
    const tables = rows.map(({ name }) => name);
    const restarts = await this.#ask<{ call: string }>(
      `SELECT format('setval(%s, %s, false)', oid, seqstart) AS call FROM pg_sequence
       JOIN pg_class ON oid = seqrelid WHERE relnamespace = $1::regnamespace`,
      [this.#schema],
    );
    // Autovacuum would gather statistics, and so change plans, at moments of its own choosing.
    for (const table of tables) await this.#ask(`ALTER TABLE ${table} SET (autovacuum_enabled = false)`);

    // One statement, so that foreign keys are checked only when every table is empty.
    const deletes = tables.map((table, index) => `emptied_${index} AS (DELETE FROM ONLY ${table})`);
    const select = `SELECT ${restarts.map(({ call }) => call).join(', ')}`;
    const plan = { tables, statement: tables.length > 0 ? `WITH ${deletes.join(', ')} ${select}` : select };
    // With no table yet, setup is still to come.
    if (tables.length > 0) this.#plan = plan;
    return plan;
  }
}
