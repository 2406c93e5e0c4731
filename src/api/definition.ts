// Checks a driver or a target that a user wrote, perhaps in JavaScript, before any of it runs.

import { z } from 'zod';
import { GUARANTEE_NAMES } from '../../properties/guarantees.ts';
import type { Driver } from '../driver/api.ts';
import { UsageError } from '../errors.ts';
import { driverBehaviour } from '../model/behaviour.ts';
import type { Target } from '../run/target.ts';
import { isMapping, show, suggest } from '../scenario/problem.ts';

const callable = z.custom((value) => typeof value === 'function', 'must be a function');

const part = z.strictObject({
  store: z.enum(['redis', 'postgres', 'memory']),
  schema: z.string().optional(),
  joinsTransaction: z.boolean().optional(),
  open: callable,
});

const common = {
  name: z.string(),
  claims: z.array(z.string()).optional(),
  guarantees: z.array(z.looseObject({ name: z.string(), says: z.string() })).optional(),
  waits: z.array(z.int().positive()).optional(),
};

const driver = z
  .strictObject({
    ...common,
    family: z.enum(['redis', 'database']).optional(),
    queue: part.optional(),
    locks: part.optional(),
    ledger: part.optional(),
    behaviour: z
      .partialRecord(z.enum(Object.keys(driverBehaviour('redis'))), z.union([z.boolean(), z.string()]))
      .optional(),
    conformance: z.boolean().optional(),
    probe: part.optional(),
  })
  .refine(
    ({ queue, locks, ledger }) => queue ?? locks ?? ledger,
    'it must supply a queue, locks or a ledger',
  );

const target = z.looseObject({
  ...common,
  needs: z.array(z.enum(['redis', 'postgres'])),
  behaviour: z.looseObject({}, 'is missing: make the target with defineTarget'),
  open: callable,
});

/** Throws a UsageError for the first of `given` that is not among `choices`. */
export function requireAmong(where: string, given: readonly string[] = [], choices: readonly string[]): void {
  const wrong = given.find((name) => !choices.includes(name));
  if (wrong !== undefined)
    throw new UsageError(`${where} does not know ${show(wrong)}. ${suggest(wrong, choices)}`);
}

export function checkDefinition(value: unknown, what: string): Driver | Target {
  const { data, error } = (isMapping(value) && 'open' in value ? target : driver).safeParse(value);
  if (error) {
    throw new UsageError(
      `${what} must be a driver or a target: defineDriver({ ... }) or defineTarget({ ... }).\n${z.prettifyError(error)}`,
    );
  }
  const own = (data.guarantees ?? []).map(({ name }) => name);
  requireAmong(`${what}: claims`, data.claims, [...GUARANTEE_NAMES, ...own]);
  return value as Driver | Target;
}
