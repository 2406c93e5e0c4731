// From a scenario and options to what is searched, with all that can be found wrong before the search.

import { guaranteesFor } from '../../properties/guarantees.ts';
import { requireAmong } from '../api/definition.ts';
import type { TargetOptions } from '../api/options.ts';
import { requireNumbers, type SetUp, setUp } from '../api/set-up.ts';
import { UsageError } from '../errors.ts';
import { validateScenario } from '../scenario/read.ts';
import type { Family, Scenario } from '../scenario/types.ts';
import { modelTarget } from './model.ts';
import { FAULT_KINDS, type FaultKind, type Space } from './world.ts';

export interface ExploreOptions extends TargetOptions {
  /** The model's queue, when there is no `target`. The default is `redis`. */
  family?: Family;
  /** The default is the scenario's own setting, or else 2. */
  workers?: number;
  /** The most faults in one run. The default is 1. */
  faults?: number;
  without?: FaultKind[];
  /** Required besides those that the scenario lists. */
  require?: string[];
  /** The budget: how many states may be visited. */
  states?: number;
  /** In seconds. */
  time?: number;
  onProgress?(states: number): void;
}

export interface ExploreSetUp extends SetUp {
  space: Space;
  /** The guarantees whose violation is a failure. */
  claims: string[];
  onModel: boolean;
}

const DEFAULT_WORKERS = 2;
const DEFAULT_FAULTS = 1;

function setUpModel(options: ExploreOptions): Promise<SetUp> {
  const stray = (['app', 'php', 'connector', 'setup', 'redisClient'] as const).find((name) => options[name]);
  if (stray) {
    throw new UsageError(
      `The option "${stray}" has no effect on the model. Add --target laravel-redis or --target laravel-database.`,
    );
  }
  const target = modelTarget(options.family ?? 'redis', options);
  return setUp({ ...options, target, file: target.name });
}

/** The scenario's own schedule and expectations are about one run, so they play no part. */
function programOf(scenario: Scenario, options: ExploreOptions): Scenario {
  const { name, jobs, requests, settings, require = [] } = validateScenario(scenario);
  const workers = options.workers ?? settings?.workers ?? DEFAULT_WORKERS;
  const required = [...new Set([...require, ...(options.require ?? [])])];
  return validateScenario({
    name,
    settings: { ...settings, workers },
    jobs,
    requests,
    require: required.length > 0 ? required : undefined,
  });
}

export async function setUpExplore(scenario: Scenario, options: ExploreOptions): Promise<ExploreSetUp> {
  const { family, faults = DEFAULT_FAULTS, without = [] } = options;
  requireNumbers(options, ['faults', 'states', 'time']);
  requireAmong('--without', without, FAULT_KINDS);
  requireAmong('--family', family && [family], ['redis', 'database']);
  const program = programOf(scenario, options);

  const onModel = (options.target ?? options.targetCommand) === undefined;
  const named = await (onModel ? setUpModel(options) : setUp(options));
  const { target } = named;
  if (family !== undefined && family !== target.family) {
    throw new UsageError(`${named.name} is of the ${target.family} family. Leave out --family.`);
  }
  const builtIn = guaranteesFor(program);
  const names = [...builtIn, ...(target.guarantees ?? [])].map(({ name }) => name);
  requireAmong('require', program.require, names);
  const space: Space = {
    scenario: program,
    behaviour: target.behaviour,
    // A target's own guarantees may need its probe, so they are judged only on the target.
    guarantees: [...builtIn, ...(options.guarantees ?? [])],
    faults,
    faultKinds: FAULT_KINDS.filter((kind) => !without.includes(kind)),
  };
  const own = (options.guarantees ?? []).map(({ name }) => name);
  const claims = program.require ? [...new Set([...program.require, ...own])] : names;
  return { ...named, space, claims, onModel };
}
