// One spelling for scenarios that differ only in their names, so that equal findings look equal.
import { isDeepStrictEqual } from 'node:util';
import { defaultJob, jobOf, lockKeyOf, settingsOf } from './defaults.ts';
import { jobNameAt, numbered } from './names.ts';
import { JOB_KEYS, STATEMENT_KINDS } from './schema.ts';
import { withoutKey } from './trim.ts';
import type { Effect, Expectation, Job, Scenario, Statement, Step } from './types.ts';
import { EFFECTS, EXPECTED_NAMES, type Noun, splitEffect } from './vocabulary.ts';
import { jobNamesOf, mapBlocks, type Rename, renameIn, rewriteStatements } from './walk.ts';

type Namespace = 'job' | 'row' | 'queue' | 'group' | 'class' | 'id';

/** Gives each name its new one when it first comes up. */
type Namer = (space: Namespace, name: string, stem?: string) => string;
type Translate = (noun: Noun, name: string) => string;

// A dispatch has no default for afterCommit or delay: saying nothing differs from any value.
const STATEMENT_DEFAULTS = {
  followedBy: [],
  allowFailures: false,
  connection: 'default',
  via: 'callback',
  outcomes: ['commit'],
};

/** The same scenario with standard names in order of appearance, and no key that says the default. */
export function canonical(scenario: Scenario): Scenario {
  const namer = createNamer();
  // Chains and batches share their names, because both have a NAME.catch.
  const rename: Rename = (role, name) =>
    role === 'chain' || role === 'batch' ? namer('group', name, role) : namer(role, name);
  const written = scenario.settings ?? {};
  const renameQueues = (queues?: string[]) => queues?.map((queue) => namer('queue', queue));
  const workers = Array.isArray(written.workers)
    ? written.workers.map((pool) => withoutDefaults({ ...pool, queues: renameQueues(pool.queues) }, {}))
    : written.workers;
  const settings = withoutDefaults(
    { workers, ...withoutKey(written, 'workers'), queues: renameQueues(written.queues) },
    settingsOf({}),
  );
  const requests = scenario.requests.map((request) =>
    request.map((statement) => renameIn(statement, rename)),
  );

  const originals = jobNamesOf(scenario).map((name) => ({ name, job: jobOf(scenario, name) }));
  const locks = new Map<string, string>();
  const entries = originals.map(({ name, job }) => {
    const newName = namer('job', name);
    const sharesClass = originals.some((other) => other.name !== name && other.job.class === job.class);
    const renamed: Job = {
      ...mapBlocks(job, (block) => block.map((statement) => renameIn(statement, rename))),
      class: sharesClass ? namer('class', job.class, 'Twin') : newName,
      uniqueId: job.uniqueId === '' ? '' : namer('id', job.uniqueId),
      queue: job.queue === undefined ? undefined : namer('queue', job.queue),
      model: job.model === undefined ? undefined : namer('row', job.model),
    };
    locks.set(lockKeyOf(job), lockKeyOf(renamed));
    const ordered = Object.entries(renamed).sort(([a], [b]) => JOB_KEYS.indexOf(a) - JOB_KEYS.indexOf(b));
    return [
      newName,
      withoutDefaults(Object.fromEntries(ordered) as Partial<Job>, defaultJob(newName)),
    ] as const;
  });
  const jobs = Object.fromEntries(entries.filter(([, keys]) => Object.keys(keys).length > 0));
  const program = rewriteStatements({ jobs, requests }, (statement) => [tidyStatement(statement)]);

  const translate: Translate = (noun, name) => {
    if (noun === 'actor' || noun === 'call') return name;
    const isJob = noun !== 'batch' && originals.some((original) => original.name === name);
    if (noun === 'lock' || (noun === 'job or lock' && !isJob)) return locks.get(name) ?? name;
    if (noun === 'row') return namer('row', name);
    if (noun === 'callback')
      return name.replace(/^.*(?=\.)/s, (owner) => namer(name.endsWith('.failed') ? 'job' : 'group', owner));
    return namer(isJob ? 'job' : 'group', name);
  };
  const { schedule, expect } = scenario;
  return withoutDefaults<Scenario>(
    {
      ...scenario,
      ...program,
      settings,
      schedule: schedule?.map((step) => renameStep(step, translate, rename)),
      expect: expect && {
        ...renameExpectation(expect, translate),
        ...(expect.onDatabase && { onDatabase: renameExpectation(expect.onDatabase, translate) }),
        ...(expect.onceFixed && { onceFixed: renameExpectation(expect.onceFixed, translate) }),
      },
    },
    { settings: {}, jobs: {}, schedule: [] },
  );
}

function createNamer(): Namer {
  const given = new Map([['queue default', 'default']]);
  const counts = new Map<string, number>();
  return (space, name, stem = space) => {
    const known = given.get(`${space} ${name}`);
    if (known !== undefined) return known;
    const index = counts.get(stem) ?? 0;
    const fresh = space === 'job' ? jobNameAt(index) : numbered(stem, index);
    counts.set(stem, index + 1);
    given.set(`${space} ${name}`, fresh);
    return fresh;
  };
}

/** Drops defaults, and puts the statement's own word first and its options in alphabetical order. */
function tidyStatement<T extends Statement>(statement: T): T {
  const kind = STATEMENT_KINDS.find((word) => word in statement);
  const links = 'chain' in statement && {
    chain: statement.chain.map((link) => (typeof link === 'string' ? link : tidyStatement(link))),
  };
  const entries = Object.entries(
    withoutDefaults({ ...statement, ...links }, { ...STATEMENT_DEFAULTS, name: kind }),
  );
  const rank = (key: string) => (key === kind ? '' : key);
  return Object.fromEntries(entries.sort(([a], [b]) => (rank(a) < rank(b) ? -1 : 1))) as T;
}

function withoutDefaults<T extends object>(record: T, defaults: object): T {
  const differs = ([key, value]: [string, unknown]) =>
    value !== undefined && !isDeepStrictEqual(value, Reflect.get(defaults, key));
  return Object.fromEntries(Object.entries(record).filter(differs)) as T;
}

function renameStep(step: Step, translate: Translate, rename: Rename): Step {
  if (step === 'drain') return step;
  if ('retryBatch' in step || 'clear' in step) return renameIn(step, rename);
  if ('until' in step && step.until !== undefined)
    return { ...step, until: renameEffect(step.until, translate) };
  if ('at' in step && step.at !== undefined) return { ...step, at: renameEffect(step.at, translate) };
  return step;
}

function renameEffect(effect: Effect, translate: Translate): Effect {
  const { kind, subject } = splitEffect(effect);
  const noun = EFFECTS.get(kind)?.subject;
  return noun === undefined || subject === undefined ? effect : `${kind} ${translate(noun, subject)}`;
}

function renameExpectation(expected: Expectation, translate: Translate): Expectation {
  const renamed = { ...expected };
  for (const [key, noun] of EXPECTED_NAMES) {
    const names = expected[key];
    if (names !== undefined) renamed[key] = names.map((name) => translate(noun, name));
  }
  renamed.locks?.sort();
  renamed.batches &&= renamed.batches.map((batch) =>
    batch.name === undefined ? batch : { ...batch, name: translate('batch', batch.name) },
  );
  return renamed;
}
