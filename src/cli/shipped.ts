import { fileURLToPath } from 'node:url';

/** The path of a file or folder that comes with the package. */
export function shipped(path: string): string {
  return fileURLToPath(new URL(path, import.meta.resolve('queuecheck/package.json')));
}
