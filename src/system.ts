// The public API for a whole system that runs its own actors. docs/targets.md is its manual.

import type { Guarantee } from '../properties/guarantee.ts';
import type { Server } from './gate/command.ts';
import { driverBehaviour } from './model/behaviour.ts';
import type { Session, Target } from './run/target.ts';
import { FEATURES, type Feature } from './scenario/features.ts';
import { FAULTS, type Fault } from './search/interventions.ts';
import type { Namespace } from './services/types.ts';

export { deliveryLimit } from '../properties/deliveries.ts';
export { Inconclusive, messageOf, UsageError } from './errors.ts';
export { type Command, EPOCH } from './gate/command.ts';
export { type Door, type Gate, openGate } from './gate/gate.ts';
export type { JobReference, Mark, Script, Snapshot, StoredJob, Task } from './model/observations.ts';
export { EMPTY_SNAPSHOT } from './model/observations.ts';
export type { ActorProcess, Host, Message, Session, Target } from './run/target.ts';
export type { Action, PlannedBatch, PlannedJob } from './scenario/plan.ts';
export type { Settings } from './scenario/types.ts';
export type { Fault, Feature, Namespace };

/** A system with a protocol of its own. It is judged by guarantees, never against the model of Laravel. */
export interface TargetDefinition {
  name: string;
  /** One line for reports: what exactly is run. */
  description?: string;
  needs: Server[];
  /** The features of programs and the kinds of fault that it can be given. All others are kept from it. */
  supports: (Feature | Fault)[];
  /** The built-in guarantees whose violation fails a check. Violations of the others are shown as known. */
  claims: string[];
  /** Guarantees of its own, which are all claimed. */
  guarantees?: Guarantee[];
  /** The budget of `check` when none is given. */
  defaultRuns?: number;
  open(namespace: Namespace): Promise<Session>;
}

const DEFAULT_RUNS = 2000;

/** Makes a target of a whole system. */
export function defineTarget({ supports, ...definition }: TargetDefinition): Target {
  const { name, claims, guarantees = [], defaultRuns = DEFAULT_RUNS } = definition;
  return {
    ...definition,
    description: definition.description ?? `the ${name} target`,
    family: 'redis',
    behaviour: driverBehaviour('redis'),
    conformance: false,
    claims: [...claims, ...guarantees.map((guarantee) => guarantee.name)],
    unsupported: [...FEATURES, ...FAULTS].filter((each) => !supports.includes(each)),
    defaultRuns,
  };
}
