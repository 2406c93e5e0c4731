/** Catches SQL that leaves the schema by mistake. It does not look into functions or DO blocks. */
import type { Words } from './sql.ts';

export interface Schemas {
  own: string;
  /** The database's other schemas, in lower case, without the system catalogs. */
  others: ReadonlySet<string>;
}

const DEFINING = new Set(['create', 'alter', 'drop', 'reassign']);
const BEYOND_A_SCHEMA = new Set([
  'schema',
  'database',
  'system',
  'role',
  'user',
  'group',
  'owned',
  'tablespace',
  'extension',
  'publication',
  'subscription',
]);
const BEFORE_A_TABLE = new Set(['from', 'join', 'into', 'update', 'table', 'truncate', 'only', 'exists']);

/** Why a statement may not run, if it may not. */
export function objection(words: Words, { own, others }: Schemas): string | undefined {
  const [verb = '', object = ''] = words;
  if (verb === 'copy') return 'the gate does not support COPY';
  const ensuresOwnSchema = verb === 'create' && words.join(' ') === `create schema if not exists ${own}`;
  if (DEFINING.has(verb) && BEYOND_A_SCHEMA.has(object) && !ensuresOwnSchema) {
    return 'it reaches outside the schema of this check';
  }
  if (leavesSearchPath(words, own)) return 'it changes the search path';
  const other = words.find((word, at) => others.has(word) && namesSchema(words, at));
  return other && `it names the schema ${other}, which is not this check's`;
}

function leavesSearchPath(words: Words, own: string): boolean {
  if (words.some((word, at) => word === 'set_config' && words[at + 2] === "'search_path'")) return true;
  const [verb, ...setting] = words;
  if (verb !== 'set') return false;
  const [name, ...value] = setting.filter((word) => !['session', 'local', 'to', '='].includes(word));
  if (name !== 'search_path' && name !== 'schema') return false;
  return ![own, `'${own}'`, 'default'].includes(value.join(' '));
}

function namesSchema(words: Words, at: number): boolean {
  const before = words[at - 1] ?? '';
  if (words[at + 1] !== '.') return before === 'schema';
  // In `select jobs.id from jobs`, a table merely shares its name with someone's schema.
  const alsoATable = words.some((word, index) => word === words[at] && words[index + 1] !== '.');
  return BEFORE_A_TABLE.has(before) || !alsoATable;
}
