// `queuecheck/vitest`: one call declares the suite for a driver or a target.

import { afterAll, beforeAll, describe, it, type TestContext } from 'vitest';
import { runCampaign } from '../api/check.ts';
import { foundOf } from '../api/found.ts';
import type { CheckOptions } from '../api/options.ts';
import { runSavedCase, savedCasesFor, staleNote } from '../api/saved-cases.ts';
import { type CheckSetUp, nameOf, setUpCheck, withSeed } from '../api/set-up.ts';
import { overriding, readConfig } from '../config/config.ts';
import { Inconclusive, UsageError } from '../errors.ts';
import { prepareFolder, type SavedFinding, saveFindings } from '../report/save.ts';
import { counted } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { CONFORMANCE } from '../search/trial.ts';
import { openServices, type Services, type ServiceUrls } from '../services/services.ts';
import { watchConnections } from '../supervise/connections.ts';
import { withBench } from '../targets.ts';

export interface SuiteOptions extends Omit<CheckOptions, 'target' | 'shard'> {
  /** The settings file, or false for none. By default `queuecheck.config.yaml`, if there is one. */
  config?: string | false;
}

/** The budget bounds the work, and a step that never answers ends it, so vitest need not time it. */
const NO_TIMEOUT = 0;

function failure(finding: SavedFinding, setUp: CheckSetUp, origin: string): Error {
  const error = new Error(`${foundOf(finding, setUp).found.story}\n  ${origin}`);
  // The stack would point into queuecheck, and the fault is not there.
  return Object.assign(error, { name: 'Counterexample', stack: '' });
}

/** Known findings are not saved here: the folder is for cases that are worth committing. */
async function campaignOf(setUp: CheckSetUp, urls: ServiceUrls) {
  const result = await runCampaign(setUp, urls);
  const fresh = result.findings.filter(({ known }) => !known);
  if (fresh.length > 0) await prepareFolder(setUp.out);
  return { ...result, fresh: await saveFindings(fresh, setUp.out, setUp.name) };
}

async function declareTests(setUp: CheckSetUp): Promise<void> {
  const { target, options, claims } = setUp;
  const properties = [...(target.conformance ? [CONFORMANCE] : []), ...claims];
  if (properties.length === 0)
    throw new UsageError(
      `${target.name} is not held to the model and claims nothing, so there is nothing to test.`,
    );

  let services: Services | undefined;
  beforeAll(async () => {
    services = await openServices(target.needs, options);
  }, NO_TIMEOUT);
  afterAll(() => services?.close(), NO_TIMEOUT);
  const test = (name: string, body: (context: TestContext) => Promise<void>) =>
    it(escapeControls(name), { timeout: NO_TIMEOUT, concurrent: false }, (context) => {
      // No other test of this thread runs meanwhile, so a new socket is the driver's.
      const stopWatching = watchConnections();
      return body(context).finally(stopWatching);
    });

  for (const source of (await savedCasesFor(setUp)).cases) {
    test(`saved case ${source.file}`, async ({ skip }) => {
      const result = await withBench(target, { ...options, ...services?.urls }, (bench) =>
        runSavedCase(setUp, bench, source),
      );
      if (result.finding) throw failure(result.finding, setUp, 'It is a saved case.');
      if (result.state !== 'stale') return;
      const note = escapeControls(staleNote(result));
      if (options.failOnStale) throw new Error(note);
      console.warn(note);
      skip(note);
    });
  }

  // One campaign judges every property.
  let campaign: ReturnType<typeof campaignOf> | undefined;
  for (const property of properties) {
    test(
      property === CONFORMANCE ? 'conforms to the model of Laravel' : `keeps ${property}`,
      async (context) => {
        const { fresh, verdict, reason, coverage } = await (campaign ??= campaignOf(
          setUp,
          services?.urls ?? {},
        ));
        // A target that is not held to the model can still do what no correct one does.
        const own = fresh.find((each) => each.property === property || !properties.includes(each.property));
        if (own) throw failure(own, setUp, `Found with seed ${options.seed}.`);
        if (verdict === 'inconclusive')
          throw new Inconclusive(`Inconclusive, with seed ${options.seed}: ${reason}`);
        if (fresh[0]) context.skip(`The check stopped at ${fresh[0].property}.`);
        await context.annotate(
          `${counted(coverage.tested[property] ?? coverage.runs, 'run')}, with seed ${options.seed}`,
        );
      },
    );
  }
}

/**
 * Declares a test for each saved case, for conformance, and for each guarantee that is required or claimed.
 * `target` is a driver, a target, a built-in name or a path; by default, that of the settings file.
 */
export function describeQueue(target?: CheckOptions['target'], options: SuiteOptions = {}): void {
  const title = target === undefined ? 'queuecheck' : `queuecheck: ${nameOf({ target })}`;
  describe(escapeControls(title), async () => {
    const settings = (await readConfig(options.config)).settingsFor(
      typeof target === 'object' ? options.file : target,
    );
    const given = { log: console.log, ...overriding(settings, { ...options, target }) };
    await declareTests(await setUpCheck(withSeed(given as CheckOptions)));
  });
}
