// Loads a user's driver from a TypeScript or JavaScript file.

import { createJiti } from 'jiti';
import { z } from 'zod';
import { GUARANTEE_NAMES } from '../../properties/guarantees.ts';
import { messageOf, UsageError } from '../errors.ts';
import * as queuecheck from '../index.ts';
import { driverBehaviour } from '../model/behaviour.ts';
import type { Driver } from './api.ts';

const part = z.strictObject({
  store: z.enum(['redis', 'postgres', 'memory']),
  schema: z.string().optional(),
  joinsTransaction: z.boolean().optional(),
  open: z.custom((value) => typeof value === 'function', 'must be a function'),
});

const driver = z
  .strictObject({
    name: z.string(),
    family: z.enum(['redis', 'database']).optional(),
    queue: part.optional(),
    locks: part.optional(),
    ledger: part.optional(),
    behaviour: z
      .partialRecord(z.enum(Object.keys(driverBehaviour('redis'))), z.union([z.boolean(), z.string()]))
      .optional(),
    claims: z.array(z.enum(GUARANTEE_NAMES)).optional(),
    conformance: z.boolean().optional(),
    guarantees: z.array(z.looseObject({ name: z.string(), says: z.string() })).optional(),
    waits: z.array(z.int().positive()).optional(),
    probe: part.optional(),
  })
  .refine(
    ({ queue, locks, ledger }) => queue ?? locks ?? ledger,
    'it must supply a queue, locks or a ledger',
  );

export async function loadDriver(file: string): Promise<{ default: Driver }> {
  // The file gets the queuecheck that is running it, wherever it lies.
  const jiti = createJiti(import.meta.url, { virtualModules: { queuecheck }, fsCache: false });
  let exported: unknown;
  try {
    exported = await jiti.import(file, { default: true });
  } catch (error) {
    throw new UsageError(`${file} could not be loaded: ${messageOf(error)}`);
  }
  const { error } = driver.safeParse(exported);
  if (error) {
    throw new UsageError(
      `${file} must have a driver as its default export: defineDriver({ ... }).\n${z.prettifyError(error)}`,
    );
  }
  return { default: exported as Driver };
}
