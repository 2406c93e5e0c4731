// Notices sockets that queuecheck did not open. What goes through one is neither scheduled nor confined.

import { Socket } from 'node:net';

let ownUnderWay = 0;
let foreign = false;

/** queuecheck's own connections are all opened inside this. */
export async function connecting<Result>(work: () => Promise<Result>): Promise<Result> {
  ownUnderWay++;
  try {
    return await work();
  } finally {
    ownUnderWay--;
  }
}

export function watchConnections(): void {
  // oxlint-disable-next-line typescript/unbound-method -- it is applied to its socket below
  Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
    apply(connect, socket, given) {
      foreign ||= ownUnderWay === 0;
      return Reflect.apply(connect, socket, given) as unknown;
    },
  });
}

export function sawForeignConnection(): boolean {
  return foreign;
}
