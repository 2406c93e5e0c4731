import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { STATEMENT_KINDS } from '../../src/scenario/schema.ts';
import { EFFECTS } from '../../src/scenario/vocabulary.ts';
import { parse } from './cases.ts';

const page = readFileSync(new URL('../../docs/scenarios.md', import.meta.url), 'utf8');

test('the examples in the reference are valid', () => {
  const examples = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, text = '']) => parse(text));
  expect(examples.length).toBeGreaterThan(0);
});

test('the reference has a row for every statement and effect', () => {
  const words = [...STATEMENT_KINDS, ...EFFECTS.keys()];
  expect(words.filter((word) => !page.includes(`\n| \`${word}`))).toEqual([]);
});
