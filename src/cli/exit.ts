export const EXIT = { pass: 0, fail: 1, usage: 2, inconclusive: 3 } as const;

/** Ctrl-C and SIGTERM end the work in good order. A second one ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => controller.abort());
  return controller.signal;
}
