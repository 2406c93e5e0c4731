// Loads a user's driver or target from a TypeScript or JavaScript file.

import { createJiti } from 'jiti';
import { checkDefinition } from '../api/definition.ts';
import { messageOf, UsageError } from '../errors.ts';
import type { Target } from '../run/target.ts';
import { watched } from '../supervise/watch.ts';
import type { Driver } from './api.ts';

// By its address: the API loads targets, so an import of it would be a cycle.
const API = new URL(import.meta.url.endsWith('.ts') ? '../index.ts' : '../index.js', import.meta.url).href;

export async function loadDefinition(file: string): Promise<Driver | Target> {
  // The file gets the queuecheck that is running it, wherever it lies.
  const queuecheck: unknown = await import(API);
  const jiti = createJiti(import.meta.url, { virtualModules: { queuecheck }, fsCache: false });
  // The compiler is slow to start, and that time is not the file's.
  jiti.transform({ source: '', ts: true });
  const exported = await watched(`${file} did not finish loading`, () =>
    jiti.import(file, { default: true }).catch((error: unknown) => {
      throw new UsageError(`${file} could not be loaded: ${messageOf(error)}`);
    }),
  );
  return checkDefinition(exported, `The default export of ${file}`);
}
