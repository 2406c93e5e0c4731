// The model of one family and version of Laravel, as a target that needs no server.

import { UsageError } from '../errors.ts';
import { laravelBehaviour, REFERENCE_VERSION, withSwitches } from '../model/behaviour.ts';
import { modelSession } from '../run/model-target.ts';
import type { Target } from '../run/target.ts';
import { escapeControls } from '../scenario/problem.ts';
import type { Family } from '../scenario/types.ts';

export interface ModelOptions {
  /** `12` or `13` for the newest that the model knows of that major version, or an exact version. */
  laravel?: string;
  /** Switches of the model, each as `name=value`. */
  switch?: string[];
}

export function modelTarget(family: Family, options: ModelOptions = {}): Target {
  const { laravel = REFERENCE_VERSION } = options;
  if (!/^1[23](\.\d+\.\d+)?$/.test(laravel)) {
    throw new UsageError(
      `There is no model of Laravel "${escapeControls(laravel)}". Give 12, 13 or an exact version of either, such as ${REFERENCE_VERSION}.`,
    );
  }
  const isExact = laravel.includes('.');
  const version = isExact ? laravel : `${laravel}.9999`;
  const behaviour = withSwitches(laravelBehaviour(family, version), options.switch);
  return {
    name: `model-${family}`,
    family,
    behaviour,
    version,
    needs: [],
    claims: [],
    conformance: true,
    defaultRuns: 4000,
    description: `the model of Laravel ${isExact ? laravel : `${laravel}.x`} with its ${family} queue`,
    open: async () => modelSession(behaviour),
  };
}
