// Notices sockets that queuecheck did not open. What goes through one is neither scheduled nor confined.

import { Socket } from 'node:net';

let ownUnderWay = 0;
let foreign = false;
let watches = 0;
let unwatched: Socket['connect'];

/** queuecheck's own connections are all opened inside this. */
export async function connecting<Result>(work: () => Promise<Result>): Promise<Result> {
  ownUnderWay++;
  try {
    return await work();
  } finally {
    ownUnderWay--;
  }
}

/** Until the function that it returns is called. Watches may overlap. */
export function watchConnections(): () => void {
  if (watches++ === 0) {
    // oxlint-disable-next-line typescript/unbound-method -- it is applied to its socket below
    unwatched = Socket.prototype.connect;
    Socket.prototype.connect = new Proxy(unwatched, {
      apply(connect, socket, given) {
        foreign ||= ownUnderWay === 0;
        return Reflect.apply(connect, socket, given) as unknown;
      },
    });
  }
  return () => {
    if (--watches > 0) return;
    Socket.prototype.connect = unwatched;
    foreign = false;
  };
}

export function sawForeignConnection(): boolean {
  return foreign;
}
