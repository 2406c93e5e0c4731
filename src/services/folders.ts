import { lstat, mkdtemp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

/** Makes a private folder that is named for this process, so that a later run can tell if it is stale. */
export function makeOwnedFolder(parent: string, label: string): Promise<string> {
  return mkdtemp(join(parent, `queuecheck-${label}-${process.pid}-`));
}

export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/**
 * Removes the owned folders whose process has ended. A process in another container that shares
 * `parent` looks ended too, so the caller has the last word through `isInUse`.
 */
export async function removeStaleFolders(
  parent: string,
  label: string,
  isInUse: (folder: string) => Promise<boolean>,
): Promise<void> {
  const ownedName = new RegExp(`^queuecheck-${label}-(\\d+)-[A-Za-z0-9]{6}$`);
  for (const name of await readdir(parent).catch(() => [])) {
    const pid = ownedName.exec(name)?.[1];
    if (!pid || isRunning(Number(pid))) continue;
    const folder = join(parent, name);
    try {
      if ((await lstat(folder)).isDirectory() && !(await isInUse(folder))) await removeFolder(folder);
    } catch {
      // It is another user's, or another run has just removed it.
    }
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
