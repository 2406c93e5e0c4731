import { findProgram } from '../../src/services/programs.ts';

/** The `executablePath` for playwright-core, which downloads no browser. */
export function findChromium(): string | undefined {
  const names = [process.env.QUEUECHECK_CHROMIUM, 'chromium', 'chromium-browser', 'google-chrome'];
  return names.map((name) => name && findProgram(name)).find(Boolean);
}
