// HTML and XML from templates in which every value is text, unless it is itself such a template;
// and Markdown's code fences, which keep text as text too.

import { escapeControls } from '../scenario/problem.ts';

export class Markup {
  readonly source: string;

  /** `source` is taken as it is, so it must never hold anything that a user wrote. */
  constructor(source: string) {
    this.source = source;
  }
}

type Value = Markup | string | number | false | undefined | Value[];

function sourceOf(value: Value): string {
  if (value instanceof Markup) return value.source;
  if (Array.isArray(value)) return value.map(sourceOf).join('');
  if (value === false || value === undefined) return '';
  // XML has no way to write most control characters, not even as references.
  return escapeControls(String(value)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(strings: TemplateStringsArray, ...values: Value[]): Markup {
  return new Markup(strings.map((string, index) => string + sourceOf(values[index])).join(''));
}

/** Text whose line breaks are meant. */
export function lines(text: string | string[]): Markup {
  return new Markup((typeof text === 'string' ? text.split('\n') : text).map(sourceOf).join('\n'));
}

/** The fence is longer than any run of backticks in the text. */
export function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
