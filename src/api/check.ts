// A whole check: the saved cases, then a campaign, then saving what it found.

import { GUARANTEE_NAMES } from '../../properties/guarantees.ts';
import { Inconclusive } from '../errors.ts';
import type { Report } from '../report/report.ts';
import { prepareFolder, type SavedFinding, saveFindings } from '../report/save.ts';
import { type CheckResult as CampaignResult, type Coverage, runCheck } from '../search/campaign.ts';
import { Tally } from '../search/coverage.ts';
import { openServices, type ServiceUrls } from '../services/services.ts';
import { withBench } from '../targets.ts';
import { type Found, foundOf } from './found.ts';
import type { CheckOptions } from './options.ts';
import { runSavedCase, type SavedCase, savedCasesFor } from './saved-cases.ts';
import { type CheckSetUp, nameOf, setUpCheck, withSeed } from './set-up.ts';

export interface CheckResult {
  target: string;
  /** What exactly was run. */
  description?: string;
  seed: number;
  /** Generated scenarios that ran on the target. */
  runs: number;
  verdict: 'pass' | 'fail' | 'inconclusive';
  /** Why it did not pass, where no finding says so. */
  reason?: string;
  findings: Found[];
  savedCases: SavedCase[];
  coverage: Coverage;
  /** For `htmlReport`, `junitReport` and `markdownSummary`. */
  report: Report;
}

export function runCampaign(
  { options, target, byName }: CheckSetUp,
  urls: ServiceUrls,
): Promise<CampaignResult> {
  return runCheck({
    ...options,
    ...urls,
    target: byName ? options.target : target,
    guarantees: undefined,
    seconds: options.time,
  });
}

async function runSavedCases(
  setUp: CheckSetUp,
  urls: ServiceUrls,
  savedCases: SavedCase[],
): Promise<SavedFinding[]> {
  const { options, out, target } = setUp;
  if ((options.shard?.index ?? 1) > 1) return [];
  const { cases, leftOut } = await savedCasesFor(setUp);
  if (leftOut > 0)
    options.log?.(`Saved cases in ${out} that are for other targets or options, and do not run: ${leftOut}.`);
  if (cases.length === 0) return [];
  return withBench(target, { ...options, ...urls }, async (bench) => {
    const findings: SavedFinding[] = [];
    for (const source of cases) {
      if (options.signal?.aborted) throw new Inconclusive('The check was interrupted.');
      const { finding, ...result } = await runSavedCase(setUp, bench, source);
      savedCases.push(result);
      // One bug can fail many cases, and the first tells it well enough.
      if (finding && !findings.some(({ property }) => property === finding.property)) findings.push(finding);
    }
    return findings;
  });
}

type Outcome = Omit<CampaignResult, 'findings'> & { findings: SavedFinding[] };

function withoutCampaign(verdict: Outcome['verdict'], findings: SavedFinding[], reason?: string): Outcome {
  return { verdict, reason, findings, coverage: new Tally(GUARANTEE_NAMES).coverage };
}

async function run(setUp: CheckSetUp, savedCases: SavedCase[]): Promise<Outcome> {
  const { target, options, out, name } = setUp;
  await prepareFolder(out);
  const services = await openServices(target.needs, options);
  try {
    const again = await runSavedCases(setUp, services.urls, savedCases);
    if (again.length > 0) return withoutCampaign('fail', again);
    const result = await runCampaign(setUp, services.urls);
    const outcome = { ...result, findings: await saveFindings(result.findings, out, name) };
    const failsOnStale = options.failOnStale && savedCases.some(({ state }) => state === 'stale');
    return failsOnStale ? { ...outcome, verdict: 'fail', reason: 'A saved case is stale.' } : outcome;
  } finally {
    await services.close();
  }
}

/** As `check`, for the command, which says what it is checking before it begins. */
export async function checkAndTell(
  given: CheckOptions,
  onReady: (setUp: CheckSetUp) => void,
): Promise<CheckResult> {
  // The target is loaded more than once, and what it has to say is the same each time.
  const said = new Set<string>();
  const options = withSeed({
    ...given,
    log: (line) => {
      if (!said.has(line)) given.log?.(line);
      said.add(line);
    },
  });
  const savedCases: SavedCase[] = [];
  let setUp: CheckSetUp | undefined;
  let outcome: Outcome;
  try {
    setUp = await setUpCheck(options);
    onReady(setUp);
    outcome = await run(setUp, savedCases);
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    outcome = withoutCampaign('inconclusive', [], error.message);
  }
  const { verdict, reason, coverage } = outcome;
  const told = outcome.findings.flatMap((finding) => (setUp ? foundOf(finding, setUp) : []));
  const { description, conformance } = setUp?.target ?? {};
  const heading = { target: nameOf(options), description, seed: options.seed, verdict, reason };
  return {
    ...heading,
    runs: coverage.runs,
    findings: told.map(({ found }) => found),
    savedCases,
    coverage,
    report: { ...heading, command: 'check', conformance, coverage, cases: told.map(({ shown }) => shown) },
  };
}

/**
 * Runs the saved cases, then generated scenarios, and shrinks and saves what it finds. Look at the
 * `verdict`: it throws only a UsageError, for bad options or a bad file.
 */
export function check(options: CheckOptions = {}): Promise<CheckResult> {
  return checkAndTell(options, () => {});
}
