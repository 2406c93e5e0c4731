// The programs that are one reduction smaller than a given one.
import { complexity } from './complexity.ts';
import { settingsOf } from './defaults.ts';
import { hazardsOf } from './hazards.ts';
import { reshaped, withoutJob } from './reshape.ts';
import { brokenRules, stepProblems } from './rules.ts';
import { scenarioSchema } from './schema.ts';
import { trimmed, withoutKey } from './trim.ts';
import type { Scenario, Statement, Step } from './types.ts';
import { vocabularyOf } from './vocabulary.ts';
import { actorOf, jobNamesOf, blocksOf, rewriteJobs, rewriteStatements } from './walk.ts';

export { canonical } from './canonical.ts';
export { complexity };

/** Biggest cuts first. A reduction may propose what is invalid or no smaller. */
const REDUCTIONS: ((scenario: Scenario) => Iterable<unknown>)[] = [
  removeRequest,
  removeJob,
  hoistHandler,
  reshapeStatement,
  removeKeyEverywhere,
  trimProgram,
  deferOnConnection,
  removeWorker,
  mergeRequests,
];

/**
 * Every valid scenario that is one reduction smaller, each once. The schedule follows along, without the
 * steps that name what is gone. `expect` is dropped, since it describes the larger program.
 */
export function* simplerPrograms(scenario: Scenario): Iterable<Scenario> {
  const bound = complexity(scenario);
  const hazards = hazardsOf(scenario);
  const seen = new Set<string>();
  for (const reduction of REDUCTIONS) {
    for (const proposal of reduction(withoutKey(scenario, 'expect'))) {
      const parsed = scenarioSchema.safeParse(proposal);
      if (!parsed.success) continue;
      const candidate = withoutLeftovers(parsed.data);
      const key = JSON.stringify(candidate);
      if (seen.has(key)) continue;
      seen.add(key);
      const isSound =
        brokenRules(candidate).next().done &&
        hazardsOf(candidate).every((hazard) => hazards.includes(hazard));
      if (isSound && complexity(candidate) < bound) yield candidate;
    }
  }
}

function withoutLeftovers(scenario: Scenario): Scenario {
  const dispatched = new Set(jobNamesOf(scenario));
  const entries = Object.entries(scenario.jobs ?? {})
    .map(([name, job]) => [name, job.do?.length === 0 ? withoutKey(job, 'do') : job] as const)
    .filter(([name, job]) => dispatched.has(name) && Object.keys(job).length > 0);
  const { settings = {}, jobs: _jobs, ...rest } = scenario;
  const tidy: Scenario = {
    ...rest,
    ...(Object.keys(settings).length > 0 && { settings }),
    ...(entries.length > 0 && { jobs: Object.fromEntries(entries) }),
  };
  if (tidy.schedule === undefined) return tidy;
  const vocabulary = vocabularyOf(tidy);
  return {
    ...tidy,
    schedule: tidy.schedule.filter((step) => stepProblems(step, [], vocabulary).next().done),
  };
}

/** Takes an actor out of the schedule and closes the gap. Its steps go to `heir`, if it has one. */
function withoutActor(scenario: Scenario, kind: 'r' | 'w', gone: number, heir?: number): Scenario {
  if (scenario.schedule === undefined) return scenario;
  const schedule = scenario.schedule.flatMap((step): Step[] => {
    const actor = actorOf(step);
    if (step === 'drain' || actor?.name[0] !== kind) return [step];
    const before = Number(actor.name.slice(1));
    const after = before === gone ? heir : before - Number(before > gone);
    return after === undefined ? [] : [{ ...step, [actor.key]: `${kind}${after}` }];
  });
  return { ...scenario, schedule };
}

function withHandler(scenario: Scenario, name: string, statements: Statement[], key = 'do'): Scenario {
  return { ...scenario, jobs: { ...scenario.jobs, [name]: { ...scenario.jobs?.[name], [key]: statements } } };
}

function* removeRequest(scenario: Scenario) {
  for (const index of scenario.requests.keys()) {
    yield { ...withoutActor(scenario, 'r', index + 1), requests: scenario.requests.toSpliced(index, 1) };
  }
}

function* removeJob(scenario: Scenario) {
  for (const job of jobNamesOf(scenario))
    yield rewriteStatements(scenario, (statement) => withoutJob(statement, job));
}

/** A request does what a handler did: in place of the statement that started it all, or after its own. */
function* hoistHandler(scenario: Scenario) {
  const { requests } = scenario;
  for (const [name, { do: statements = [] }] of Object.entries(scenario.jobs ?? {})) {
    if (statements.length === 0) continue;
    const emptied = withHandler(scenario, name, []);
    for (const [index, request] of requests.entries()) {
      const source = request.findIndex((statement) =>
        jobNamesOf({ ...scenario, requests: [[statement]] }).includes(name),
      );
      if (source < 0) continue;
      yield { ...emptied, requests: requests.with(index, request.toSpliced(source, 1, ...statements)) };
      yield { ...emptied, requests: requests.with(index, [...request, ...statements]) };
    }
  }
}

function* reshapeStatement(scenario: Scenario) {
  for (const [index, request] of scenario.requests.entries()) {
    for (const block of reshaped(request))
      yield { ...scenario, requests: scenario.requests.with(index, block) };
  }
  for (const [name, job] of Object.entries(scenario.jobs ?? {})) {
    for (const [key, block] of blocksOf(job)) {
      for (const plainer of reshaped(block)) yield withHandler(scenario, name, plainer, key);
    }
  }
}

/** Some keys can only go together: twins must keep equal ids, and workers must poll the queues in use. */
function* removeKeyEverywhere(scenario: Scenario) {
  const keys = new Set(Object.values(scenario.jobs ?? {}).flatMap((job) => Object.keys(job)));
  for (const key of keys) yield rewriteJobs(scenario, (job) => withoutKey(job, key));
  const unrouted = rewriteJobs(scenario, (job) => withoutKey(job, 'queue'));
  yield {
    ...rewriteStatements(unrouted, (statement) => [withoutKey(statement, 'queue')]),
    settings: withoutKey(scenario.settings ?? {}, 'queues'),
  };
}

/** Whole requests are left to removeRequest, which also renumbers the schedule. */
function* trimProgram(scenario: Scenario) {
  const requests: unknown[] = scenario.requests;
  for (const [index, request] of requests.entries()) {
    for (const smaller of trimmed(request)) yield { ...scenario, requests: requests.with(index, smaller) };
  }
  for (const jobs of trimmed(scenario.jobs)) yield { ...scenario, jobs };
  for (const settings of trimmed(scenario.settings)) yield { ...scenario, settings };
}

function* deferOnConnection(scenario: Scenario) {
  const unasked = <T extends object>(holder: T) =>
    'afterCommit' in holder && holder.afterCommit === true ? withoutKey(holder, 'afterCommit') : holder;
  const plain = rewriteStatements(rewriteJobs(scenario, unasked), (statement) => [unasked(statement)]);
  yield { ...plain, settings: { ...scenario.settings, afterCommit: true } };
}

function* removeWorker(scenario: Scenario) {
  const { workers } = settingsOf(scenario);
  const others = withoutKey(scenario.settings ?? {}, 'workers');
  const settings = workers > 2 ? { ...others, workers: workers - 1 } : others;
  for (let gone = workers; workers > 1 && gone >= 1; gone--)
    yield { ...withoutActor(scenario, 'w', gone), settings };
}

function* mergeRequests(scenario: Scenario) {
  const { requests } = scenario;
  for (let second = 1; second < requests.length; second++) {
    const merged = requests.slice(second - 1, second + 1).flat();
    yield {
      ...withoutActor(scenario, 'r', second + 1, second),
      requests: requests.toSpliced(second - 1, 2, merged),
    };
  }
}
