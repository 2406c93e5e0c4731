import { closest, distance } from 'fastest-levenshtein';

export type Path = (string | number)[];

/** What is wrong with a scenario, where, and what to do about it. */
export interface Problem {
  path: Path;
  cause: string;
  fix?: string;
}

const MOST_CHOICES_SHOWN = 16;

/** Keeps a file's text from moving the cursor or reordering the words of a terminal. */
export function escapeControls(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029\ufeff\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A value as a message names it. */
export function show(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (Array.isArray(value)) return 'a list';
  if (isMapping(value)) return 'a mapping';
  if (typeof value === 'string') return JSON.stringify(shorten(value, 60));
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : `a ${typeof value}`;
}

/** The choice that `wrong` looks like a slip for, or else all the choices. */
export function suggest(wrong: unknown, choices: Iterable<string>): string {
  const all = [...choices];
  if (all.length === 0) return 'This scenario has none.';
  if (typeof wrong === 'string') {
    const typed = wrong.toLowerCase();
    const lowered = all.map((choice) => choice.toLowerCase());
    const nearest = closest(typed, lowered);
    // Any two very short names are close, which would make the guess a random one.
    const allowed = typed.length < 3 ? 0 : Math.ceil(typed.length / 3);
    if (distance(typed, nearest) <= allowed) return `Did you mean ${show(all[lowered.indexOf(nearest)])}?`;
  }
  const more = all.length > MOST_CHOICES_SHOWN ? ', …' : '';
  return `Use one of: ${all.slice(0, MOST_CHOICES_SHOWN).join(', ')}${more}.`;
}

export function unknownName(path: Path, what: string, name: string, choices: Iterable<string>): Problem {
  return { path, cause: `unknown ${what} ${show(name)}`, fix: suggest(name, choices) };
}

/** `requests[0][1].chain`: the place of a problem in a scenario that has no file. */
export function formatPath(path: Path): string {
  return path.reduce<string>(
    (text, part) => (typeof part === 'number' ? `${text}[${part}]` : `${text}.${part}`),
    'scenario',
  );
}

/** The whole message: the place and the cause, then the offending line and the fix below them. */
export function formatProblem(place: string, problem: Problem, excerpt?: string): string {
  return [`${place}: ${problem.cause}`, excerpt, problem.fix]
    .filter((line) => line !== undefined)
    .map(escapeControls)
    .join('\n  ');
}
