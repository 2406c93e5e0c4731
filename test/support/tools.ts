import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const TOOLS = join(CHECKOUT, '.tools');
/** Never put on PATH: only the test of the package runs on it. */
export const NODE_24 = join(TOOLS, 'node24', 'bin');

/** Lets this process and its children find what `npm test` put into `.tools/`, after the system's own. */
export function useTools(): void {
  const bins = ['redis', 'postgres', 'php', 'actionlint'].map((tool) => join(TOOLS, tool, 'bin'));
  process.env.PATH = [...new Set([...(process.env.PATH ?? '').split(delimiter), ...bins])].join(delimiter);
  process.env.QUEUECHECK_CACHE_DIR ||= join(TOOLS, 'cache');
}
