// An operation on data in this process, held and faulted as a command to a server would be.

import type { Command } from '../gate/command.ts';

/** Returned by a change that has to wait for another connection. It must not have changed anything. */
export const BLOCKED = Symbol('blocked');

export type Step = <Result>(
  label: string,
  change: () => Result | typeof BLOCKED,
  hooks?: Hooks,
) => Promise<Result>;

interface Hooks {
  onRefuse?(): void;
  onDrop?(): void;
}

export function heldStep(announce: (command: Command) => void): Step {
  return (label, change, hooks) =>
    new Promise((resolve, reject) => {
      let deliver = () => {};
      announce({
        server: 'memory',
        text: () => label,
        async pass() {
          try {
            const result = change();
            if (result === BLOCKED) return 'blocked';
            deliver = () => resolve(result);
          } catch (error) {
            deliver = () => reject(error as Error);
          }
          return 'applied';
        },
        async refuse() {
          hooks?.onRefuse?.();
          deliver = () => reject(new Error('The command was refused'));
        },
        deliver: () => deliver(),
        async drop() {
          hooks?.onDrop?.();
          reject(new Error('The connection was lost'));
        },
      });
    });
}

/** For reading the committed state, which waits for nobody. */
export const freeStep: Step = async (label, change) => {
  const result = change();
  if (result === BLOCKED) throw new Error(`${label} would have to wait`);
  return result;
};
