import type { Guarantee } from '../../properties/guarantee.ts';
import type { Feature } from '../scenario/features.ts';
import type { Coverage } from '../search/coverage.ts';
import type { Fault } from '../search/interventions.ts';
import type { AnyTargetOptions } from '../targets.ts';

/** Each key that is also a flag means what the flag does. */
export interface TargetOptions extends AnyTargetOptions {
  /** For a target that is given as an object: the file that exports it, which replay commands will name. */
  file?: string;
  /** Guarantees of your own. Breaking one fails a check. */
  guarantees?: Guarantee[];
  /** Ends the work in good order. */
  signal?: AbortSignal;
}

export interface ShrinkOptions extends TargetOptions {
  /** The guarantee, or `conformance`, that must stay broken. By default, the one that the scenario names. */
  property?: string;
  out?: string;
}

export interface CheckOptions extends TargetOptions {
  /** By default a random one, which is in the result. */
  seed?: number;
  runs?: number;
  /** In seconds. */
  time?: number;
  /** The most faults in one run. */
  faults?: number;
  without?: (Feature | Fault)[];
  /** Guarantees whose violation fails the check, although Laravel breaks them too. */
  require?: string[];
  /** Where findings are saved, and where saved cases are read from. By default `queuecheck-out`. */
  out?: string;
  failOnStale?: boolean;
  /** `index` counts from 1. */
  shard?: { index: number; count: number };
  /** How many cores to use. A target that is given as an object uses one. */
  jobs?: number;
  onProgress?(coverage: Coverage): void;
}
