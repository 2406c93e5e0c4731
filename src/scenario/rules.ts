// The rules that a well-shaped scenario can still break. Problems are yielded lazily, in file order.
import { type Path, type Problem, show, suggest, unknownName } from './problem.ts';
import type { Effect, Expectation, Scenario, Step } from './types.ts';
import {
  EFFECTS,
  EXPECTED_NAMES,
  type Noun,
  ownGuaranteeNames,
  splitEffect,
  type Vocabulary,
  vocabularyOf,
} from './vocabulary.ts';
import { statementProblems } from './statement-rules.ts';
import { actorOf } from './walk.ts';

/** Guarantee names are checked only when `guarantees` is given. */
export function* brokenRules(scenario: Scenario, known?: string[]): Generator<Problem, void> {
  const guarantees = known && [...known, ...ownGuaranteeNames(scenario)];
  const vocabulary = vocabularyOf(scenario);
  for (const name of Object.keys(scenario.jobs ?? {})) {
    if (vocabulary.job.has(name)) continue;
    const fix = vocabulary.job.size > 0 ? suggest(name, vocabulary.job) : 'Dispatch it, or remove its entry.';
    yield { path: ['jobs', name], cause: `nothing dispatches the job ${show(name)}`, fix };
  }
  yield* statementProblems(scenario, vocabulary);
  for (const [index, step] of (scenario.schedule ?? []).entries()) {
    yield* stepProblems(step, ['schedule', index], vocabulary);
  }
  yield* unknownGuarantees(scenario.require, ['require'], guarantees);
  yield* expectationProblems(scenario.expect, ['expect'], vocabulary, guarantees);
  for (const key of ['onDatabase', 'onceFixed'] as const) {
    yield* expectationProblems(scenario.expect?.[key], ['expect', key], vocabulary, guarantees);
  }
}

export function* stepProblems(step: Step, path: Path, vocabulary: Vocabulary): Generator<Problem, void> {
  if (step === 'drain') return;
  const actor = actorOf(step)?.name;
  if (actor !== undefined && !vocabulary.actor.has(actor)) {
    const problem = unknownName(path, 'actor', actor, vocabulary.actor);
    const remedy = /^w[1-9]\d*$/.test(actor) ? ` For more workers, raise settings.workers.` : '';
    yield { ...problem, fix: `${problem.fix}${remedy}` };
  }
  if ('retryBatch' in step) yield* unknownNoun(step.retryBatch, path, 'batch', vocabulary);
  if ('run' in step && step.until !== undefined) {
    if (step.steps !== undefined) {
      yield {
        path,
        cause: 'a step cannot have both "until" and "steps"',
        fix: 'Keep one, or write two steps.',
      };
    }
    yield* effectProblems(step.until, [...path, 'until'], vocabulary);
  }
  if ('refuse' in step && step.at !== undefined) {
    if (EFFECTS.get(splitEffect(step.at).kind)?.hasCommand === false) {
      yield {
        path: [...path, 'at'],
        cause: `no command has the effect ${show(step.at)}, so there is nothing to refuse`,
        fix: 'Run until that effect, then refuse without "at"; or give the job the outcome throw.',
      };
    }
    yield* effectProblems(step.at, [...path, 'at'], vocabulary);
  }
}

function* effectProblems(effect: Effect, path: Path, vocabulary: Vocabulary): Generator<Problem> {
  const { kind, subject } = splitEffect(effect);
  const noun = EFFECTS.get(kind)?.subject;
  if (!EFFECTS.has(kind)) {
    yield unknownName(path, 'effect', kind, EFFECTS.keys());
  } else if (noun === undefined) {
    if (subject !== undefined)
      yield { path, cause: `"${kind}" takes no name`, fix: `Write "${kind}" alone.` };
  } else if (subject === undefined) {
    yield { path, cause: `"${kind}" needs the name of a ${noun}`, fix: suggest(undefined, vocabulary[noun]) };
  } else {
    yield* unknownNoun(subject, path, noun, vocabulary);
  }
}

function* expectationProblems(
  expected: Expectation | undefined,
  path: Path,
  vocabulary: Vocabulary,
  guarantees: string[] | undefined,
): Generator<Problem> {
  if (expected === undefined) return;
  for (const [key, noun] of EXPECTED_NAMES) {
    for (const [index, name] of (expected[key] ?? []).entries()) {
      yield* unknownNoun(name, [...path, key, index], noun, vocabulary);
    }
  }
  for (const [index, { name }] of (expected.batches ?? []).entries()) {
    if (name !== undefined)
      yield* unknownNoun(name, [...path, 'batches', index, 'name'], 'batch', vocabulary);
  }
  const { violates = 'none' } = expected;
  if (guarantees !== undefined && violates !== 'none' && !guarantees.includes(violates)) {
    yield unknownName([...path, 'violates'], 'guarantee', violates, ['none', ...guarantees]);
  }
  yield* unknownGuarantees(expected.holds, [...path, 'holds'], guarantees);
}

function* unknownNoun(name: string, path: Path, noun: Noun, vocabulary: Vocabulary): Generator<Problem> {
  if (vocabulary[noun].has(name)) return;
  yield unknownName(path, noun === 'job or batch step' ? 'job' : noun, name, vocabulary[noun]);
}

function* unknownGuarantees(
  names: string[] | undefined,
  path: Path,
  guarantees: string[] | undefined,
): Generator<Problem> {
  if (names === undefined || guarantees === undefined) return;
  for (const [index, name] of names.entries()) {
    if (!guarantees.includes(name)) yield unknownName([...path, index], 'guarantee', name, guarantees);
  }
}
