// A campaign. Rounds on the target hunt for a failing finding. If there is none, a survey of the model
// gathers the known ones, and each is confirmed on the target.

import type { Guarantee } from '../../properties/guarantee.ts';
import { Inconclusive } from '../errors.ts';
import type { Target } from '../run/target.ts';
import type { Feature } from '../scenario/features.ts';
import { type Coverage, Tally } from './coverage.ts';
import { Crew } from './crew.ts';
import { type Finding, findingOf, type Sighting, shrunk, sightingsOf, simplest } from './findings.ts';
import type { Fault } from './interventions.ts';
import { kindOf, mergeFindings } from './merge.ts';
import { ROUND_RUNS, spaceOf } from './round.ts';
import { countsCommands } from './schedules.ts';
import type { ShrinkOptions } from './shrink.ts';
import { fails, type Plan, type Station, stationOn } from './station.ts';
import { type Bench, CONFORMANCE, guaranteesOf, modelBench } from './trial.ts';

export interface CheckOptions {
  seed: number;
  /** Of the whole campaign, however many shards it has. */
  runs?: number;
  /** Stops after this long. Without `runs`, it is the only budget. */
  seconds?: number;
  /** The most faults in one run. */
  faults?: number;
  without?: (Feature | Fault)[];
  require?: string[];
  /** The user's own. They are claims. */
  guarantees?: Guarantee[];
  /** Runs one part of the campaign. `index` counts from 1. */
  shard?: { index: number; count: number };
  /** How many cores to use. The result does not depend on it. */
  jobs?: number;
  signal?: AbortSignal;
  /** Called once the target is loaded, before any server starts. */
  onTarget?(target: Target): void | Promise<void>;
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
/** The survey has `runs` at the default budget or above, and its share of them below. */
const SURVEY = { runs: 4000, inARound: 250 };

export function planOf(target: Target, options: CheckOptions): Plan {
  return {
    seed: options.seed,
    faults: options.faults ?? DEFAULT_FAULTS,
    without: [...(options.without ?? []), ...(target.unsupported ?? [])],
    subject: target.subject,
    claims: [...target.claims, ...(options.require ?? [])],
  };
}

export function budgetOf(target: Target, { runs, seconds }: CheckOptions): number {
  return runs ?? (seconds === undefined ? target.defaultRuns : Infinity);
}

class Campaign {
  readonly tally: Tally;
  readonly findings: Finding[] = [];
  readonly #target: Target;
  readonly #crew: Crew<Station>;
  readonly #options: CheckOptions;
  readonly #claims: string[];
  /** The first sighting of each kind on the target. */
  readonly #met = new Map<string, { sighting: Sighting; round: number }>();
  #nextRound: number;

  constructor(target: Target, crew: Crew<Station>, options: CheckOptions) {
    this.tally = new Tally(guaranteesOf(target).map(({ name }) => name));
    this.#target = target;
    this.#crew = crew;
    this.#options = options;
    this.#claims = planOf(target, options).claims;
    this.#nextRound = (options.shard?.index ?? 1) - 1;
  }

  get failing(): boolean {
    return this.findings.some(({ known }) => !known);
  }

  async run(): Promise<void> {
    const { seconds = Infinity, shard } = this.#options;
    const runs = budgetOf(this.#target, this.#options);
    const start = performance.now();
    const deadline = start + seconds * 1000;
    // Against the clock, the known findings are gathered in the middle, so that they fit in the time.
    const firstRuns = seconds === Infinity ? runs : Math.min(runs, this.#target.defaultRuns);
    await this.#hunt(runs, firstRuns, start + seconds * 500);
    if (this.#target.conformance && (shard?.index ?? 1) === 1) {
      const share = Math.min(1, runs / this.#target.defaultRuns);
      await this.#survey(Math.ceil(SURVEY.runs * share), start + seconds * 700);
    }
    await this.#reportMet();
    await this.#hunt(runs, runs, deadline);
    await this.#reportMet();
  }

  #goesOn(deadline = Infinity): boolean {
    return !this.failing && !this.#options.signal?.aborted && performance.now() < deadline;
  }

  #progress(): void {
    this.#options.onProgress?.(this.tally.coverage, this.findings);
  }

  *#rounds(until: number, deadline: number): Generator<number> {
    while (this.#nextRound * ROUND_RUNS < until && this.#goesOn(deadline)) {
      const index = this.#nextRound;
      this.#nextRound += this.#options.shard?.count ?? 1;
      yield index;
    }
  }

  async #hunt(runs: number, until: number, deadline: number): Promise<void> {
    let failure: { sighting: Sighting; round: number } | undefined;
    await this.#crew.share(
      this.#rounds(until, deadline),
      (station, round) => station.hunt(round, Math.min(ROUND_RUNS, runs - round * ROUND_RUNS)),
      (result, round) => {
        for (const run of result.runs) this.tally.count(run);
        for (const sighting of result.sightings) {
          const kind = kindOf(sighting.problem);
          if (fails(sighting.problem, this.#claims)) failure = { sighting, round };
          else if (!this.#met.has(kind)) this.#met.set(kind, { sighting, round });
        }
        this.#progress();
        return !failure;
      },
    );
    if (failure) await this.#report(failure.sighting, failure.round);
  }

  async #survey(runs: number, deadline: number): Promise<void> {
    if (!this.#goesOn()) return;
    const sizes = Array.from({ length: Math.ceil(runs / SURVEY.inARound) }, (_, index) =>
      Math.min(SURVEY.inARound, runs - index * SURVEY.inARound),
    );
    const seen: Sighting[] = [];
    await this.#crew.share(
      sizes.entries(),
      (station, [index, size]) => station.survey(index, size),
      (sightings, [, size]) => {
        seen.push(...sightings);
        this.tally.coverage.modelRuns += size;
        return this.#goesOn(deadline);
      },
    );
    const sightings = simplest(seen);
    const properties = [...new Set(sightings.map(({ problem }) => problem.property))];
    const claimed = (property: string) => Number(this.#claims.includes(property));
    const astray: Sighting[] = [];
    await this.#crew.share(
      properties.sort((a, b) => claimed(b) - claimed(a)),
      async (station, property) => {
        const causes = await station.explain(
          sightings.filter(({ problem }) => problem.property === property),
        );
        return this.#confirmAll(station, causes);
      },
      ({ confirmed, mismatches }) => {
        this.findings.push(...confirmed);
        astray.push(...mismatches);
        this.#progress();
        return astray.length === 0 && this.#goesOn();
      },
    );
    if (astray[0] && !this.failing) await this.#report(astray[0]);
  }

  /** Nothing becomes a finding before the target has shown it. Where it does not, it may have a bug. */
  async #confirmAll(station: Station, causes: Sighting[]) {
    const confirmed: Finding[] = [];
    const mismatches: Sighting[] = [];
    for (const cause of causes) {
      const finding = await this.#confirm(cause, station);
      if (finding) confirmed.push(finding);
      else {
        const sightings = sightingsOf(await station.attempt(cause.scenario));
        mismatches.push(...sightings.filter(({ problem }) => problem.property === CONFORMANCE));
      }
    }
    return { confirmed, mismatches };
  }

  #benchOn(station: Station): Bench {
    return { isModel: false, waits: this.#target.waits, attempt: (...run) => station.attempt(...run) };
  }

  #confirm({ scenario, problem }: Sighting, station = this.#crew.ready[0]): Promise<Finding | undefined> {
    return findingOf(this.#benchOn(station), this.#target, scenario, problem, this.#claims);
  }

  /** No kind of violation that the target showed goes unreported. */
  async #reportMet(): Promise<void> {
    for (const [kind, { sighting, round }] of this.#met) {
      if (this.#goesOn() && !this.findings.some((finding) => kindOf(finding) === kind))
        await this.#report(sighting, round);
    }
  }

  /**
   * Any difference from the model is as good as another. A claim that breaks with no fault is worse than
   * one that needs a fault. A known finding is listed by its cause, and keeps it.
   */
  #standInsFor({ problem }: Sighting): ShrinkOptions['admits'] {
    const plan = planOf(this.#target, this.#options);
    if (!fails(problem, plan.claims)) return undefined;
    return spaceOf(problem.property === CONFORMANCE ? plan : { ...plan, faults: 0 }).admits;
  }

  async #report(sighting: Sighting, round?: number): Promise<void> {
    const { signal } = this.#options;
    const { property } = sighting.problem;
    const options = { signal, admits: this.#standInsFor(sighting) };
    // The model is far faster than a server, and a target that conforms does as it does.
    const tryModel = this.#target.conformance && property !== CONFORMANCE;
    const onModel = tryModel ? await shrunk([modelBench(this.#target)], sighting, options) : undefined;
    let finding =
      onModel && !onModel.scenario.schedule?.some(countsCommands) && (await this.#confirm(onModel));
    if (!finding) {
      const [first, ...others] = this.#crew.ready;
      const benches = others.map((station) => this.#benchOn(station));
      const onTarget = await shrunk([this.#benchOn(first), ...benches], sighting, options);
      finding = onTarget && (await this.#confirm(onTarget));
    }
    if (!finding) {
      throw new Inconclusive(
        `An unstable finding: a run broke ${property}, and the same scenario then did not. ` +
          'The target depends on something that queuecheck does not control, such as real time, chance, or what it keeps in memory from one run to the next.',
      );
    }
    this.findings.push({ ...finding, round });
  }
}

export async function checkWith(
  target: Target,
  crew: Crew<Station>,
  options: CheckOptions,
): Promise<CheckResult> {
  const campaign = new Campaign(target, crew, options);
  let reason: string | undefined;
  try {
    await campaign.run();
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    reason = error.message;
  }

  const { coverage, histories } = campaign.tally;
  const untested = planOf(target, options).claims.filter((name) => !coverage.tested[name]);
  if (options.signal?.aborted) reason ??= 'The check was interrupted.';
  if (coverage.runs === 0) reason ??= 'Nothing was checked.';
  if (untested.length > 0)
    reason ??= `No run put ${untested.join(' or ')} to the test. Give it more runs or more features.`;
  const verdict = campaign.failing ? 'fail' : reason ? 'inconclusive' : 'pass';
  return {
    verdict,
    reason: verdict === 'inconclusive' ? reason : undefined,
    findings: mergeFindings([campaign.findings]),
    coverage: options.shard ? { ...coverage, fingerprints: histories.toString() } : coverage,
  };
}

/** A campaign in this thread, on a bench that is open already. */
export function check(target: Target, bench: Bench, options: CheckOptions): Promise<CheckResult> {
  const station = stationOn(target, bench, planOf(target, options), options.signal);
  return checkWith(target, new Crew(station), options);
}
