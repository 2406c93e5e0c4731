import { exists, getKeyIndexes } from '@ioredis/commands';

/** They name no key and reach none. A script's own calls are not inspected. */
const KEYLESS = new Set([
  'auth',
  'command',
  'discard',
  'echo',
  'exec',
  'hello',
  'info',
  'multi',
  'ping',
  'quit',
  'time',
  'unwatch',
  'client getname',
  'client maint_notifications',
  'client setinfo',
  'client setname',
  'script exists',
  'script load',
]);

const WITH_SUBCOMMANDS = new Set(['client', 'script']);

/** Why a command may not run under this prefix, if it may not. `name` is in lower case. */
export function objection(name: string, args: string[], prefix: string): string | undefined {
  if (name.endsWith('subscribe') || name === 'monitor') return 'the gate does not support subscriptions';
  if (!exists(name)) return 'the gate does not know which keys it touches';
  return staysInside(name, args, prefix) ? undefined : 'it reaches outside the key prefix of this check';
}

function staysInside(name: string, args: string[], prefix: string): boolean {
  if (KEYLESS.has(WITH_SUBCOMMANDS.has(name) ? `${name} ${args[0]?.toLowerCase()}` : name)) return true;
  const inside = (key: string | undefined) => key?.startsWith(prefix) === true;
  switch (name) {
    case 'select':
      return args[0] === '0';
    case 'keys':
    case 'publish':
      return inside(args[0]);
    case 'scan': {
      const patterns = args.filter(
        (_, index) => index % 2 === 0 && args[index - 1]?.toLowerCase() === 'match',
      );
      return patterns.length > 0 && patterns.every(inside);
    }
    case 'move':
    case 'migrate':
      return false;
    case 'copy':
      if (args.slice(2).some((option) => option.toLowerCase() === 'db')) return false;
  }
  const keys = getKeyIndexes(name, args).map((index) => args[index]);
  // Libraries fill a script's unused KEYS with empty strings.
  if (name.startsWith('eval')) return keys.every((key) => key === '' || inside(key));
  return keys.length > 0 && keys.every(inside);
}
