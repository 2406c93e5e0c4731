import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatScenario } from '../../src/scenario/write.ts';
import { generated, parse, samples } from './cases.ts';

test('writes in the style of the examples', () => {
  const text = `name: A worker dies
settings: { workers: 2 }
jobs:
  a: { tries: 2 }
requests:
  - - transaction:
        - write: order
        - chain: [a, { batch: [b, c] }]
      outcomes: [deadlock, commit]
schedule:
  - run: r1
  - { run: w1, until: push batch }
  - drain
expect:
  runs: [a, b, c]
`;
  expect(formatScenario(parse(text))).toBe(text);
});

test('examples and generated programs survive writing and reading', () => {
  for (const scenario of [...samples, ...generated(300)])
    expect(parse(formatScenario(scenario))).toEqual(scenario);
});

test('any name survives writing and reading', () => {
  const awkward = [
    '1',
    '1e3',
    'Null',
    '~',
    '<<',
    '__proto__',
    'a: b',
    'a #b',
    ' a ',
    '"',
    'a\r\n',
    '\u0085',
    '\ud800',
  ];
  const names = fc.string({ unit: 'binary', minLength: 1 }).filter((name) => !name.includes('\0'));
  fc.assert(
    fc.property(names, (name) => {
      const scenario = {
        name,
        jobs: { [name]: { uniqueId: name } },
        requests: [[{ dispatch: name }, { batch: [name], name }]],
        schedule: [{ run: 'w1', until: `run ${name}` }],
      };
      expect(parse(formatScenario(scenario))).toEqual(scenario);
    }),
    { seed: 1, numRuns: 200, examples: awkward.map((name) => [name]) },
  );
});
