import type { Server } from '../gate/command.ts';
import { openServices } from '../services/services.ts';
import { URL_VARIABLES } from '../services/urls.ts';

/** Starts a server for all test files of a run, which find it by its variable. Returns what stops it. */
export async function shareServer(server: Server): Promise<() => Promise<void>> {
  const services = await openServices([server], { log: console.log });
  const variable = URL_VARIABLES[server];
  const before = process.env[variable] ?? '';
  process.env[variable] = services.urls[`${server}Url`];
  return () => {
    process.env[variable] = before;
    return services.close();
  };
}
