import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findProgram } from './programs.ts';
import { isListening, launch, makeServerFolder, type RunningServer } from './throwaway.ts';

const SOCKET_NAME = 'redis.sock';

export function findRedis(): string | undefined {
  return findProgram('redis-server') ?? findProgram('valkey-server');
}

export async function startRedis(program: string): Promise<RunningServer> {
  const folder = await makeServerFolder('redis', SOCKET_NAME);
  const socket = join(folder, SOCKET_NAME);
  const stop = await launch({
    program,
    args: ['--port', '0', '--unixsocket', socket, '--save', '', '--appendonly', 'no'],
    folder,
    stopSignal: 'KILL',
    isReady: () => isListening(socket),
  });
  return { url: `redis+unix://${pathToFileURL(socket).pathname}`, stop };
}
