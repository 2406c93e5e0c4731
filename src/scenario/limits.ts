/** Bounds on a scenario, far above real use, so that a wrong file is refused at once. */
export const LIMITS = {
  fileBytes: 256 * 1024,
  /** Lists and mappings inside each other. A transaction takes two levels. */
  depth: 64,
  /** Values of any kind, once aliases are expanded. */
  values: 100_000,
  aliases: 1000,
  nameLength: 128,
  workers: 256,
  /** About three years, so that a due time still fits Laravel's 32-bit columns. */
  seconds: 100_000_000,
  count: 1_000_000,
  /** Statements in one block, once `times` has repeated them. */
  repeats: 200_000,
  payloadBytes: 1_000_000,
};

/** The newest format that this release reads. */
export const FORMAT_VERSION = 1;
