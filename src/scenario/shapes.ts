// The building blocks of schema.ts. Each words its own errors, as a cause and a fix on two lines.
import { z } from 'zod';
import { LIMITS } from './limits.ts';
import { isMapping, type Path, type Problem, show, suggest } from './problem.ts';

/** Stands in for the key `__proto__`, which zod would skip. No name can contain NUL. */
const HIDDEN_PROTO = '\0__proto__';

function expecting(what: string, fix: (input: unknown) => string = () => '') {
  return {
    error: ({ input }: { input?: unknown }) => `expected ${what}, but found ${show(input)}\n${fix(input)}`,
  };
}

/** Text. YAML reads a job named 1, or the id 42, as a number. */
export function text(what: string, rules = z.string()) {
  const fix = (input: unknown) =>
    typeof input === 'object' && input !== null
      ? 'Write plain text here.'
      : 'Give one, in quotes if it is true, false or null.';
  return z
    .union([z.string(), z.number().transform(String)], expecting(what, fix))
    .pipe(rules.refine((value) => !value.includes('\0'), `${what} cannot contain the NUL character`));
}

export function name(what: string, rules = z.string()) {
  const tooLong = `${what} has at most ${LIMITS.nameLength} characters`;
  return text(what, rules.min(1, `${what} cannot be empty`).max(LIMITS.nameLength, tooLong));
}

export function whole(what: string, least: number, most: number) {
  const error = expecting(`a whole number of ${what} from ${least} to ${most}`, (input) =>
    typeof input === 'string' ? 'Write plain digits, with no quotes, unit, decimals or leading zero.' : '',
  );
  return z.int(error).min(least, error).max(most, error);
}

export function choice<const T extends readonly (string | number | boolean)[]>(what: string, values: T) {
  const fix = (input: unknown) =>
    typeof input === 'string' && values.some((value) => String(value) === input)
      ? 'Remove the quotes.'
      : suggest(input, values.map(String));
  return z.literal(values, expecting(what, fix));
}

export function list<T extends z.ZodType>(what: string, item: T) {
  return z.array(
    item,
    expecting(`a list of ${what}`, (input) =>
      input === undefined ? 'Add it: it is required.' : 'Put it in [brackets], or start each item with "- ".',
    ),
  );
}

export function filledList<T extends z.ZodType>(what: string, item: T) {
  return list(what, item).min(1, `the list of ${what} is empty\nGive at least one.`);
}

export function mapping<T extends z.core.$ZodLooseShape>(what: string, shape: T) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${show(issue.keys[0])} in ${what}\n${suggest(issue.keys[0], Object.keys(shape))}`
        : expecting(`${what} as a mapping of keys to values`).error(issue),
  });
}

/** A mapping from any names to values. */
export function table<T extends z.ZodType>(what: string, value: T) {
  const rename = <V>(record: Record<string, V>, from: string, to: string) =>
    Object.fromEntries(Object.entries(record).map(([key, entry]) => [key === from ? to : key, entry]));
  return z
    .preprocess(
      (input) => (isMapping(input) ? rename(input, '__proto__', HIDDEN_PROTO) : input),
      z.record(z.string(), value, expecting(`a mapping of ${what}`)),
    )
    .transform((record) => rename(record, HIDDEN_PROTO, '__proto__'));
}

export function either<const T extends readonly z.ZodType[]>(what: string, example: string, options: T) {
  return z.union(
    options,
    expecting(what, () => `For example: ${example}`),
  );
}

/** One of several forms, each told by its leading key or word. */
export function oneKindOf<T extends Record<string, z.ZodType>>(what: string, kinds: T) {
  const names = Object.keys(kinds);
  return z.union(Object.values(kinds) as T[keyof T][], {
    error: ({ input }) => {
      const word = isMapping(input) ? Object.keys(input)[0] : input;
      if (typeof word !== 'string')
        return `expected a ${what}, but found ${show(input)}\n${suggest(0, names)}`;
      const first = word.split(/[\s:]/)[0] ?? word;
      if (!names.includes(first)) return `unknown ${what} ${show(word)}\n${suggest(word, names)}`;
      const form = kinds[first] instanceof z.ZodLiteral ? `"${first}" alone` : `"${first}: ..."`;
      return `${show(word)} is not a complete ${what}\nWrite it as ${form}.`;
    },
  });
}

/** The one problem worth telling: in a union, that of the form that the author was writing. */
export function problemIn(issues: readonly z.core.$ZodIssue[], base: Path = []): Problem {
  // A misspelt key also makes the right one missing, and is the better thing to report.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (issue === undefined) throw new Error('A failed parse has no issue');
  const path = [...base, ...(issue.path as Path).map((part) => (part === HIDDEN_PROTO ? '__proto__' : part))];
  if (issue.code === 'invalid_union') {
    const meant = issue.errors.find((branch) => !branch.some(isAnotherForm));
    if (meant !== undefined) return problemIn(meant, path);
  }
  if (issue.code === 'unrecognized_keys') path.push(...issue.keys.slice(0, 1));
  const [cause = '', fix] = issue.message.split('\n');
  return fix ? { path, cause, fix } : { path, cause };
}

/** The value has another type altogether, or lacks the key that tells this form. */
function isAnotherForm(issue: z.core.$ZodIssue): boolean {
  if (issue.path.length === 0) return ['invalid_type', 'invalid_value', 'invalid_union'].includes(issue.code);
  return issue.path.length === 1 && issue.input === undefined;
}
