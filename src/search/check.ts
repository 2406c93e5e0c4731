// A campaign: generate scenarios, run them on the target, and shrink what is found.

import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { GUARANTEE_NAMES } from '../../properties/guarantees.ts';
import { Inconclusive } from '../errors.ts';
import type { Target } from '../run/target.ts';
import type { Feature } from '../scenario/features.ts';
import { programs } from '../scenario/generate.ts';
import { complexity } from '../scenario/simplify.ts';
import { type Coverage, Tally } from './coverage.ts';
import { type Finding, Findings } from './findings.ts';
import { FAULTS, type Fault } from './interventions.ts';
import { round, type Space } from './round.ts';
import type { Bench } from './trial.ts';

export interface CheckOptions {
  seed: number;
  runs?: number;
  /** Stops after this long. Without `runs`, it is the only budget. */
  seconds?: number;
  /** The most faults in one run. */
  faults?: number;
  without?: (Feature | Fault)[];
  require?: string[];
  signal?: AbortSignal;
  onProgress?(coverage: Coverage, findings: Finding[]): void;
}

export interface CheckResult {
  verdict: 'pass' | 'fail' | 'inconclusive';
  /** Why it is inconclusive. */
  reason?: string;
  findings: Finding[];
  coverage: Coverage;
}

const DEFAULT_FAULTS = 2;
/** The model looks for rare cases during the first rounds; by then it has stopped finding new ones. */
const SCOUTED_ROUNDS = 250;
const MODEL_ROUNDS_IN_A_ROUND = 4;

function isFault(name: string): name is Fault {
  return (FAULTS as readonly string[]).includes(name);
}

function seedOf(...parts: number[]): number {
  return hash('sha1', parts.join(), 'buffer').readInt32BE();
}

export async function check(target: Target, bench: Bench, options: CheckOptions): Promise<CheckResult> {
  const { seed, seconds = Infinity, without = [], signal } = options;
  const { runs = seconds === Infinity ? target.defaultRuns : Infinity, faults = DEFAULT_FAULTS } = options;
  const space: Space = {
    programs: programs({ without: without.filter((name): name is Feature => !isFault(name)) }),
    faultKinds: FAULTS.filter((fault) => !without.includes(fault)),
    faults,
  };
  const claims = [...target.claims, ...(options.require ?? [])];
  const findings = new Findings(bench, target, claims, signal);
  const tally = new Tally(GUARANTEE_NAMES);
  const { coverage } = tally;
  const deadline = performance.now() + seconds * 1000;
  const isOver = () =>
    findings.failing || coverage.runs >= runs || performance.now() >= deadline || signal?.aborted;

  async function scout(index: number): Promise<void> {
    for (let extra = 1; extra <= MODEL_ROUNDS_IN_A_ROUND && !isOver(); extra++) {
      for await (const trial of round(findings.model, space, seedOf(seed, index, extra))) {
        coverage.modelRuns++;
        await findings.consider(trial, findings.model);
      }
    }
  }

  let reason: string | undefined;
  try {
    for (let index = 0; !isOver(); index++) {
      for await (const trial of round(bench, space, seedOf(seed, index))) {
        tally.count(trial);
        await findings.consider(trial, bench);
        if (isOver()) break;
      }
      if (target.conformance && index < SCOUTED_ROUNDS) await scout(index);
      options.onProgress?.(coverage, findings.list);
      // Without a server nothing else yields to the event loop, and signals would go unheard.
      await setImmediate();
    }
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    reason = error.message;
  }

  const untested = claims.filter((name) => !coverage.tested[name]);
  if (signal?.aborted) reason ??= 'The check was interrupted.';
  if (coverage.runs === 0) reason ??= 'Nothing was checked.';
  if (untested.length > 0)
    reason ??= `No run put ${untested.join(' or ')} to the test. Give it more runs or more features.`;
  const verdict = findings.failing ? 'fail' : reason ? 'inconclusive' : 'pass';
  return {
    verdict,
    reason: verdict === 'inconclusive' ? reason : undefined,
    findings: inReadingOrder(findings.list),
    coverage,
  };
}

function inReadingOrder(findings: Finding[]): Finding[] {
  const rank = ({ property }: Finding) => GUARANTEE_NAMES.indexOf(property);
  return findings.toSorted(
    (a, b) =>
      Number(a.known) - Number(b.known) ||
      rank(a) - rank(b) ||
      a.cause.length - b.cause.length ||
      complexity(a.trial.scenario) - complexity(b.trial.scenario),
  );
}
