import type { Session, Target } from '../dist/src/run/target.js';
import { openServices } from '../dist/src/services/services.js';
import { loadTarget, type TargetOptions } from '../dist/src/targets.js';

export async function withSession<T>(
  options: TargetOptions,
  use: (target: Target, session: Session) => Promise<T>,
): Promise<T> {
  const target = await loadTarget(options);
  const services = await openServices(target.needs);
  try {
    const session = await target.open((await services.namespace()).namespace);
    return await use(target, session).finally(() => session.close());
  } finally {
    await services.close();
  }
}

export function secondsSince(start: number): number {
  return (performance.now() - start) / 1000;
}
