// One line that rewrites itself on a terminal; a plain line now and then anywhere else.

export interface Progress {
  show(line: () => string): void;
  clear(): void;
}

export function progressOn(stream: NodeJS.WriteStream): Progress {
  const live = stream.isTTY && !process.env.CI;
  const interval = live ? 100 : 10_000;
  let last = performance.now();
  const clear = () => {
    if (live) stream.write('\r\u001b[K');
  };
  return {
    clear,
    show(line) {
      if (performance.now() - last < interval) return;
      last = performance.now();
      clear();
      stream.write(live ? line().slice(0, stream.columns - 1) : `${line()}\n`);
    },
  };
}
