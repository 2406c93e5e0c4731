import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { jobOf } from '../../src/scenario/defaults.ts';
import {
  parseScenario,
  readScenario,
  scenarioJsonSchema,
  validateScenario,
} from '../../src/scenario/read.ts';
import { UsageError } from '../../src/errors.ts';
import { parse } from './cases.ts';

const PROGRAM = 'requests:\n  - - chain: [charge, { batch: [x] }]\n';

function messageFor(text: string): string {
  try {
    parseScenario(text, 'case.yaml', { guarantees: ['job-not-lost'] });
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
  throw new Error('The file was accepted');
}

describe('a bad file', () => {
  test('gets its place, its line, the cause and the fix', () => {
    expect(messageFor(`${PROGRAM}jobs:\n  charge:\n    tires: 2\n`)).toBe(
      'case.yaml:5: unknown key "tires" in a job\n  5 | tires: 2\n  Did you mean "tries"?',
    );
  });

  test.each([
    ['  - - dispach: a', /unknown statement "dispach".*Did you mean "dispatch"/s],
    ['  - - dispatch a', /not a complete statement/],
    ['  - dispatch: a', /expected a list of statements/],
    ['  - - { dispatch: a, delay: 1.5 }', /whole number of seconds/],
    ['  - - dispatch: true', /in quotes/],
    ['  - - dispatch: "a\\0"', /NUL/],
    ['  - - chain: []', /chain links is empty/],
    ['  - - chain: [a, { batch: [[]] }]', /chained jobs is empty/],
    ['  - - { chain: [a], queue: "a,b" }', /comma/],
    ['  - - { chain: [a], queue: 0 }', /for the default queue/],
    ['  - - { chain: [a], queue: "default:notify" }', /another queue's data/],
    ['  - - transaction: [{ add: [a] }]', /no batch to add to/],
    ['  - - transaction: [{ transaction: [], outcomes: [failCommit] }]', /sends no COMMIT/],
    ['jobs: { chrage: {} }', /nothing dispatches the job "chrage".*Did you mean "charge"/s],
    ['jobs: { loop: { do: [{ dispatch: loop }] } }', /nothing dispatches/],
    ['settings: { workers: 100000 }', /workers from 1 to 256/],
    ['schedule: [{ run: w2 }]', /unknown actor "w2".*settings.workers/s],
    ['schedule: [{ crash: r3 }]', /unknown actor "r3"/],
    ['schedule: [{ run: w1, until: psh x }]', /unknown effect.*"push"/s],
    ['schedule: [{ run: w1, until: push }]', /needs the name/],
    ['schedule: [{ run: w1, until: commit x }]', /takes no name/],
    ['schedule: [{ run: w1, until: count batch }]', /unknown job "batch"/],
    ['schedule: [{ run: w1, until: write order }]', /unknown row/],
    ['schedule: [{ run: w1, until: commit, steps: 1 }]', /both "until" and "steps"/],
    ['schedule: [{ refuse: w1, at: run x }]', /nothing to refuse/],
    ['schedule: [{ refuse: w1, at: callback batch.then }]', /nothing to refuse/],
    ['expect: { callbacks: [chain.then] }', /unknown callback/],
    ['expect: { onDatabase: { locks: [x] } }', /unknown lock/],
    ['expect: { batches: [{ name: other }] }', /unknown batch/],
    ['expect: { violates: job-not-lots }', /Did you mean "job-not-lost"/],
    ['require: [none]', /unknown guarantee/],
    ['version: 2\nfuture: true', /Upgrade queuecheck/],
    ['requests: []', /given twice/],
    ['```', /Markdown fence/],
    ['// why', /Use # instead/],
    ['name:\u00a0a', /no-break space/],
    ['name: *title', /unknown anchor/],
    ['---\nname: b', /second YAML document/],
    ['schedule: &loop [*loop]', /nested more than/],
    [`name: ${'['.repeat(20_000)}`, /nested more than/],
  ])('%# is explained', (line, message) => {
    const actual = messageFor(PROGRAM + line);
    expect(actual).toMatch(/^case\.yaml:3: /);
    expect(actual).toMatch(message);
  });

  test('cannot put control characters on the terminal', () => {
    const message = messageFor(`${PROGRAM}jobs: { "\u001b[2J\u009b": {} }`);
    expect(message.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    expect(message).toContain('\\u001b[2J');
  });

  test('is refused when its aliases multiply', () => {
    const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n}, `.repeat(9)}]`);
    expect(messageFor(['k0: &k0 [x]', ...levels].join('\n'))).toMatch(/aliases/);
  });

  test('is refused when it is empty or too large', () => {
    expect(messageFor('# nothing yet\n')).toMatch(/is empty/);
    expect(messageFor(PROGRAM + '#'.repeat(300_000))).toMatch(/larger than 256 KiB/);
  });
});

describe('a file as people save it', () => {
  test.each([
    ['a byte order mark and CRLF', `\ufeff${PROGRAM.replaceAll('\n', '\r\n')}`],
    ['comments and an empty section', `# why\n${PROGRAM}schedule:\n  # - drain\n`],
    ['a schema and a version', `$schema: ./schema.json\nversion: 1\n${PROGRAM}`],
    ['JSON with tabs', JSON.stringify(parse(PROGRAM), null, '\t')],
  ])('%s', (_, text) => {
    expect(parse(text)).toEqual({ requests: [[{ chain: ['charge', { batch: ['x'] }] }]] });
  });

  test('anchors and merge keys', () => {
    const { jobs } = parse(`${PROGRAM}jobs:\n  x: &twice { tries: 2 }\n  charge: { <<: *twice, backoff: 5 }`);
    expect(jobs?.charge).toEqual({ tries: 2, backoff: 5 });
  });

  test.each(['1', '007', '1.10', 'no', 'constructor', '__proto__', 'größe 大', '</script>'])(
    'a job named %s',
    (name) => {
      const scenario = parse(
        `jobs:\n  ${name}: { tries: 2 }\nrequests:\n  - - dispatch: ${name}\nexpect: { runs: [${name}] }`,
      );
      expect(scenario.requests).toEqual([[{ dispatch: name }]]);
      expect(jobOf(scenario, name).tries).toBe(2);
    },
  );
});

describe('readScenario', () => {
  const folder = mkdtempSync(join(tmpdir(), 'queuecheck-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each([`\ufeff${PROGRAM}`, PROGRAM])('names UTF-16 as the cause, %#', async (text) => {
    const file = join(folder, 'wide.yaml');
    writeFileSync(file, text, 'utf16le');
    await expect(readScenario(file)).rejects.toThrow(/UTF-16/);
  });

  test('explains a wrong path', async () => {
    await expect(readScenario(join(folder, 'missing.yaml'))).rejects.toThrow(/no such file/);
    await expect(readScenario(folder)).rejects.toThrow(/is a folder/);
  });
});

test('a batch step can be pushed and can fail, and another connection can fail its own commit', () => {
  const inner = '{ transaction: [], connection: reporting, outcomes: [failCommit] }';
  const text = `${PROGRAM}  - - transaction: [${inner}]\nschedule: [{ refuse: w1, at: push batch }]\nexpect: { failed: [batch] }`;
  expect(parse(text).expect).toEqual({ failed: ['batch'] });
});

test('errorAt shows the line of a step', () => {
  const file = parseScenario(
    `${PROGRAM}schedule:\n  - run: r1\n  - { run: w1, until: fail x }\n`,
    'case.yaml',
  );
  expect(file.errorAt(['schedule', 1], 'never happens', 'Remove it.').message).toBe(
    'case.yaml:5: never happens\n  5 | - { run: w1, until: fail x }\n  Remove it.',
  );
});

test('validateScenario names the path, and takes undefined for absent', () => {
  expect(() => validateScenario({ requests: [[{ dispatch: 'a', delay: -1 }]] })).toThrow(
    'scenario.requests[0][0].delay: ',
  );
  const scenario = validateScenario({ jobs: { a: { tries: undefined } }, requests: [[{ dispatch: 'a' }]] });
  expect(jobOf(scenario, 'a').tries).toBe(1);
});

test('the JSON Schema requires only requests and allows no unknown key', () => {
  expect(scenarioJsonSchema()).toMatchObject({ required: ['requests'], additionalProperties: false });
});
