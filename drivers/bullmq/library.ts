// Finds the user's BullMQ, and loads it with a clock of its own.

import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import type * as BullMQ from 'bullmq';
import { Inconclusive, messageOf, UsageError } from 'queuecheck';

export type Library = typeof BullMQ;

export interface Installation {
  version: string;
  /** Its CommonJS entry point. */
  main: string;
}

const OLDEST_MAJOR = 5;

/** `name` is a package of the project in the working directory, or the folder of one. */
export function findBullmq(name: string): Installation {
  const packages = createRequire(resolve('package.json')).resolve.paths('bullmq') ?? [];
  const manifests = [...packages, '.'].map((parent) => resolve(parent, name, 'package.json'));
  const manifest = manifests.find((file) => existsSync(file));
  if (manifest === undefined) {
    throw new UsageError(
      `There is no package or folder "${name}" in ${process.cwd()}. Run npm install bullmq there, ` +
        'or set QUEUECHECK_BULLMQ to the name or folder of the BullMQ to check.',
    );
  }
  const found = JSON.parse(readFileSync(manifest, 'utf8')) as Record<string, string | undefined>;
  const { version = '0', main = 'index.js' } = found;
  if (found.name !== 'bullmq') throw new UsageError(`${dirname(manifest)} is not the bullmq package.`);
  if (Number.parseInt(version, 10) < OLDEST_MAJOR) {
    throw new UsageError(`BullMQ ${version} is too old. The target needs ${OLDEST_MAJOR}.0 or later.`);
  }
  return { version, main: join(dirname(manifest), main) };
}

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname', 'Date'];

/**
 * Runs BullMQ's files as they are, each with a `Date` that reads `now`, in milliseconds. The global
 * `Date` is never touched, so all other code keeps real time and sessions can run side by side.
 */
export function loadBullmq({ main, version }: Installation, now: () => number): Library {
  const VirtualDate = new Proxy(Date, {
    get: (real, key) => (key === 'now' ? now : Reflect.get(real, key)),
    construct: (real, given) => Reflect.construct(real, given.length === 0 ? [now()] : given),
  });
  const modules = new Map<string, { exports: unknown }>();

  function load(file: string): unknown {
    const known = modules.get(file);
    if (known) return known.exports;
    const module = { exports: {}, filename: file };
    modules.set(file, module);
    const ordinary = createRequire(file);
    const require = (id: string): unknown => (id.startsWith('.') ? load(ordinary.resolve(id)) : ordinary(id));
    const body = compileFunction(readFileSync(file, 'utf8'), PARAMETERS, { filename: file });
    body.call(module.exports, module.exports, require, module, file, dirname(file), VirtualDate);
    return module.exports;
  }

  try {
    return load(main) as Library;
  } catch (error) {
    throw new Inconclusive(`BullMQ ${version} could not be loaded: ${messageOf(error)}`);
  }
}
