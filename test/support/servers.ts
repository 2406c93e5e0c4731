import { describe, inject, it } from 'vitest';
import type { Server } from '../../src/gate/command.ts';
import { type OpenNamespace, openServices } from '../../src/services/services.ts';
import type { Need } from './global-setup.ts';

/** A fresh key prefix and schema on the servers that the whole test run shares. */
export async function testNamespace(needs: Server[]): Promise<OpenNamespace> {
  const services = await openServices(needs);
  const { namespace } = await services.namespace();
  return { namespace, close: () => services.close() };
}

/** A suite that needs more than Node. Where it cannot run it says so, and in CI it fails. */
export function describeWith(needs: readonly Need[], name: string, body: () => void): void {
  const reasons = needs.flatMap((need) => inject('unmetNeeds')[need] ?? []);
  if (reasons.length === 0) {
    describe(name, body);
    return;
  }
  const message = `The suite "${name}" cannot run. ${reasons.join('\n')}`;
  it(name, ({ skip }) => {
    if (process.env.CI === 'true') throw new Error(message);
    process.stderr.write(`${message}\n`);
    skip();
  });
}
