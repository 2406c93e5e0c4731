/** Bad usage or a bad file: exit 2. The message is all that the user sees. */
export class UsageError extends Error {}

/** A server, PHP or the target did not start or answer: exit 3. Never a pass, never a finding. */
export class Inconclusive extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
