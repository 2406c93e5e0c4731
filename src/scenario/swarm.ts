// Swarm testing: a program gets a few related features and uses them densely. With every feature
// on at once, each would be too thinly spread for any three to meet.
import type { Dice } from './dice.ts';
import { type Feature, withImplied } from './features.ts';

interface Theme {
  weight: number;
  /** The probability of each feature once the theme is chosen. */
  features: Partial<Record<Feature, number>>;
}

const THEMES: Theme[] = [
  { weight: 4, features: { chain: 1, batchInChain: 0.15, tries: 0.4, unique: 0.45 } },
  {
    weight: 3,
    features: { batch: 1, chainInBatch: 0.35, add: 0.4, allowFailures: 0.35, tries: 0.4, failure: 0.35 },
  },
  {
    weight: 4,
    features: {
      transaction: 1,
      afterCommit: 0.75,
      nestedTransaction: 0.35,
      rollback: 0.6,
      deadlock: 0.4,
      failCommit: 0.25,
      transactionRetry: 0.25,
      secondConnection: 0.2,
      beforeCommit: 0.15,
      rows: 0.2,
      unique: 0.25,
    },
  },
  {
    weight: 2,
    features: {
      nestedTransaction: 1,
      afterCommit: 1,
      rollback: 1,
      deadlock: 0.55,
      unique: 0.5,
      secondConnection: 0.25,
    },
  },
  { weight: 1, features: { batchInChain: 1, chainInBatch: 0.7, add: 0.3, failure: 0.4 } },
  { weight: 2, features: { unique: 1, untilProcessing: 0.45, uniqueFor: 0.35 } },
  { weight: 2, features: { failure: 0.8, tries: 0.7, release: 0.4, backoff: 0.4 } },
  { weight: 1, features: { queues: 0.7, delay: 0.6 } },
  { weight: 1, features: { handlerStatements: 1, rows: 0.6, failure: 0.6 } },
  {
    weight: 1,
    features: {
      batch: 0.7,
      chain: 0.5,
      callbacks: 1,
      progress: 0.55,
      failedMethod: 0.5,
      failure: 0.7,
      add: 0.4,
      guards: 0.5,
      cancel: 0.3,
    },
  },
  {
    weight: 1,
    features: {
      batch: 1,
      failure: 0.8,
      retryBatch: 0.5,
      clear: 0.4,
      cancel: 0.4,
      skip: 0.5,
      emptyBatch: 0.55,
      allowFailures: 0.3,
    },
  },
  {
    weight: 1,
    features: {
      transaction: 1,
      onCommit: 0.7,
      wrappers: 0.7,
      push: 0.3,
      transactionCatch: 0.55,
      rollback: 0.6,
      afterCommit: 0.5,
      rows: 0.4,
      jobsConnection: 0.35,
    },
  },
  {
    weight: 1,
    features: {
      withoutOverlapping: 0.7,
      skip: 0.4,
      untilProcessing: 0.5,
      tries: 0.7,
      databaseLocks: 0.35,
      transaction: 0.3,
      push: 0.2,
    },
  },
  {
    weight: 1,
    features: {
      model: 0.6,
      deleteWhenMissingModels: 0.55,
      rows: 0.8,
      transaction: 0.4,
      unique: 0.4,
      sync: 0.35,
      chain: 0.3,
      batch: 0.3,
    },
  },
  {
    weight: 1,
    features: {
      timeout: 0.55,
      retryUntil: 0.45,
      maxExceptions: 0.45,
      backoff: 0.8,
      tries: 0.7,
      failure: 0.7,
      transaction: 0.3,
    },
  },
  {
    weight: 1,
    features: {
      editChain: 0.65,
      atOnce: 0.95,
      repeats: 0.15,
      calls: 0.45,
      guards: 0.35,
      tries: 0.4,
      failure: 0.3,
    },
  },
];

const WEIGHTED_THEMES = THEMES.flatMap((theme) => Array<Theme>(theme.weight).fill(theme));

/** The features that one program may use: none of `without`, and none that implies one of them. */
export function chooseFeatures(dice: Dice, without: readonly Feature[]): Set<Feature> {
  const themes = new Set(
    Array.from({ length: dice.pick([1, 2, 2, 2, 3]) }, () => dice.pick(WEIGHTED_THEMES)),
  );
  const chosen = [...themes]
    .flatMap((theme) => Object.entries(theme.features) as [Feature, number][])
    .filter(([, probability]) => dice.chance(probability))
    .map(([feature]) => withImplied(feature));
  return new Set(chosen.filter((group) => !group.some((feature) => without.includes(feature))).flat());
}
