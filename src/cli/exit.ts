export const EXIT = { pass: 0, fail: 1, usage: 2, inconclusive: 3 } as const;

/** `npm` and `npx` pass a terminal's Ctrl-C on, so that it arrives twice. */
const ECHO_MS = 1000;

/** Ctrl-C, SIGTERM and SIGHUP end the work in good order. A second one ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  function interrupt(): void {
    controller.abort();
    setTimeout(() => signals.forEach((signal) => process.off(signal, interrupt)), ECHO_MS).unref();
  }
  for (const signal of signals) process.on(signal, interrupt);
  return controller.signal;
}
