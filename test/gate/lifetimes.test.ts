import { expect, it } from 'vitest';
import { scriptMayGiveLifetime } from '../../src/gate/redis/lifetimes.ts';

it.each([
  ["return redis.call('ZREM', KEYS[1], ARGV[1])", false],
  ["redis.call('rpush', KEYS[1], 1) redis.call('expire', KEYS[1], 5)", true],
  ['redis.call(ARGV[1], KEYS[1], 5)', true],
  ["local call = redis.call; call('expire', KEYS[1], 5)", true],
  ["redis.call('get' .. 'ex', KEYS[1], 'EX', 5)", true],
])('knows whether this may give a key a lifetime: %s', (script, may) => {
  expect(scriptMayGiveLifetime(script)).toBe(may);
});
