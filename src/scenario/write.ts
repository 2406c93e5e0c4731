// The yaml package can write neither `[a, b]` beside `{ a: 1 }` nor "one line if it fits", hence this.
import { escapeControls, isMapping } from './problem.ts';
import type { Scenario } from './types.ts';

const SECTIONS: (keyof Scenario)[] = [
  'name',
  'target',
  'finding',
  'link',
  'fixedIn',
  'settings',
  'jobs',
  'requests',
  'schedule',
  'require',
  'expect',
];

/** How many levels of a section get a line for each item, however short. */
const OPEN_LEVELS: Partial<Record<keyof Scenario, number>> = { jobs: 1, requests: 2, schedule: 1, expect: 1 };

const INLINE_WIDTH = 80;

/** A scenario as YAML that reads back as the same scenario. */
export function formatScenario(scenario: Scenario): string {
  const sections = SECTIONS.filter((key) => scenario[key] !== undefined);
  return `${sections.flatMap((key) => entryLines(key, scenario[key], OPEN_LEVELS[key] ?? 0)).join('\n')}\n`;
}

function entryLines(key: string, value: unknown, openLevels: number): string[] {
  if (staysInline(value, openLevels)) return [`${scalar(key)}: ${inline(value)}`];
  return [`${scalar(key)}:`, ...blockLines(value, openLevels).map((line) => `  ${line}`)];
}

function itemLines(item: unknown, openLevels: number): string[] {
  const needsNoBraces = isMapping(item) && entriesOf(item).length === 1;
  const lines =
    staysInline(item, openLevels) && !needsNoBraces ? [inline(item)] : blockLines(item, openLevels);
  return lines.map((line, index) => `${index === 0 ? '- ' : '  '}${line}`);
}

function blockLines(value: unknown, openLevels: number): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => itemLines(item, openLevels - 1));
  return entriesOf(value).flatMap(([key, inner]) => entryLines(key, inner, openLevels - 1));
}

function staysInline(value: unknown, openLevels: number): boolean {
  if (entriesOf(value).length === 0) return true;
  if (openLevels > 0) return false;
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) return true;
  return !holdsSeveralStatements(value) && inline(value).length <= INLINE_WIDTH;
}

function holdsSeveralStatements(value: unknown): boolean {
  if (Array.isArray(value) && value.length > 1 && value.every(isMapping)) return true;
  return entriesOf(value).some(([, inner]) => holdsSeveralStatements(inner));
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isMapping(value)) return typeof value === 'string' ? scalar(value) : String(value);
  const entries = entriesOf(value).map(([key, inner]) => `${scalar(key)}: ${inline(inner)}`);
  return entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`;
}

/** Bare only where no version of YAML could read it as anything else. JSON strings are YAML too. */
function scalar(text: string): string {
  const isBare =
    /^\p{L}[\p{L}\p{N}_./' -]*(?<! )$/u.test(text) && !/^(true|false|null|yes|no|on|off)$/i.test(text);
  return isBare ? text : escapeControls(JSON.stringify(text));
}

function entriesOf(value: unknown): [string, unknown][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).filter(([, inner]) => inner !== undefined);
}
