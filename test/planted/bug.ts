// A planted bug is a text edit to a copy of a real driver, or of Laravel's source.

import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findLaravel } from '../../src/services/laravel.ts';
import { laravelOptions } from '../support/php.ts';
import { CHECKOUT } from '../support/tools.ts';

export type Edit = [from: string, to: string];

export interface Bug {
  name: string;
  target: 'redis' | 'postgres' | 'laravel-redis' | 'laravel-database';
  /** The races and faults that it takes to show. Model-labelled. */
  needs: ('race' | 'fault')[];
  /** Under `drivers/`, or under Laravel's `Illuminate/`. */
  file: string;
  edits: Edit[];
}

export const PLANTED_LARAVEL = '12';

/** Any run of white space matches any other. Throws unless each text is there exactly once. */
export function edited(source: string, { name, file, edits }: Bug): string {
  return edits.reduce((text, [from, to]) => {
    const pattern = new RegExp(from.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+'), 'g');
    const found = text.match(pattern)?.length ?? 0;
    if (found !== 1) throw new Error(`${name} cannot be planted: ${file} has "${from}" ${found} times.`);
    return text.replace(pattern, () => to);
  }, source);
}

export interface PlantedOptions {
  target: string;
  app?: string;
  php?: string;
}

/** A folder of copies, in which one bug at a time is planted. */
export class Plot {
  readonly folder: string;
  #app?: Promise<{ app: string; php: string }>;

  private constructor(folder: string) {
    this.folder = folder;
  }

  static async open(): Promise<Plot> {
    return new Plot(await mkdtemp(join(tmpdir(), 'queuecheck-planted-')));
  }

  async #copyLaravel(): Promise<{ app: string; php: string }> {
    const { autoload, php } = await findLaravel(laravelOptions(PLANTED_LARAVEL));
    const app = join(this.folder, 'app');
    await cp(dirname(autoload), join(app, 'vendor'), { recursive: true, dereference: true });
    return { app, php };
  }

  async #placeOf({ name, target, file }: Bug): Promise<[path: string, PlantedOptions]> {
    if (target.startsWith('laravel-')) {
      const laravel = await (this.#app ??= this.#copyLaravel());
      return [join(laravel.app, 'vendor/laravel/framework/src/Illuminate', file), { target, ...laravel }];
    }
    // A folder for each bug, because a process loads a path only once.
    const drivers = join(this.folder, name);
    for (const driver of ['redis', 'postgres'])
      await cp(join(CHECKOUT, 'drivers', driver), join(drivers, driver), { recursive: true });
    return [join(drivers, file), { target: join(drivers, target, 'index.ts') }];
  }

  async with<T>(bug: Bug, use: (options: PlantedOptions) => Promise<T>): Promise<T> {
    const [path, options] = await this.#placeOf(bug);
    const source = await readFile(path, 'utf8');
    await writeFile(path, edited(source, bug));
    try {
      return await use(options);
    } finally {
      await writeFile(path, source);
    }
  }

  close(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}
