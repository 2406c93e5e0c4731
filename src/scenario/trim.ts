// The reductions that need no knowledge of the format: drop an item or a key, lower a number, use a
// plainer keyword. A new statement or key gets them for free; validation discards what makes no sense.
import { KEYWORD_KEYS } from './complexity.ts';
import { isMapping } from './problem.ts';

const PLAINER_KEYWORDS = new Map<string, unknown[]>([
  ['rollback', ['commit']],
  ['deadlock', ['commit', 'rollback']],
  ['failCommit', ['commit', 'rollback']],
  ['throw', ['ok']],
  ['release', ['ok']],
  ['fail', ['ok', 'throw']],
  ['untilProcessing', [true]],
]);

/** Copies of `value` with one thing taken out or made plainer, outermost first. */
export function* trimmed(value: unknown, key = ''): Generator {
  if (Array.isArray(value)) {
    for (const index of value.keys()) yield value.toSpliced(index, 1);
    for (const [index, item] of value.entries()) {
      for (const smaller of trimmed(item, key)) yield value.with(index, smaller);
    }
  } else if (isMapping(value)) {
    for (const name of Object.keys(value)) yield withoutKey(value, name);
    for (const [name, inner] of Object.entries(value)) {
      for (const smaller of trimmed(inner, name)) yield { ...value, [name]: smaller };
    }
  } else if (typeof value === 'number') {
    // Never 0, which means "no limit" for tries and uniqueFor. Dropping the key gives the default.
    const smaller = [1, 2, Math.floor(value / 2), value - 1];
    yield* new Set(smaller.filter((number) => number >= 1 && number < value));
  } else if (typeof value === 'string' && KEYWORD_KEYS.has(key)) {
    yield* PLAINER_KEYWORDS.get(value) ?? [];
  }
}

export function withoutKey<T extends object>(record: T, key: string): T {
  return Object.fromEntries(Object.entries(record).filter(([name]) => name !== key)) as T;
}
