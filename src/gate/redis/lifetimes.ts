/**
 * Virtual lifetimes. A key that should expire at virtual second `d` really expires at `PARKED + d`,
 * centuries from now. So the deadline follows the key through RENAME, PERSIST and overwriting, and
 * real time never ends it.
 */
import { EPOCH } from '../command.ts';
import { encodeCommand } from './resp.ts';

const PARKED = 10_000_000_000;

/** Virtual time is years ahead of real time, so a nearer expiry was given as a duration. */
const LONGEST_DURATION = 30 * 86_400;

const EXPIRY = `
local function expiry(key, ttl)
  local at = redis.pcall('PEXPIRETIME', key)
  if type(at) == 'number' then return math.ceil(at / 1000) end
  local time = redis.call('TIME') -- before Redis 7
  return math.floor(time[1] + time[2] / 1e6 + ttl / 1000 + 0.5)
end`;

const SWEEP = `${EXPIRY}
local now = tonumber(ARGV[2])
for _, key in ipairs(redis.call('KEYS', ARGV[1] .. '*')) do
  local ttl = redis.call('PTTL', key)
  if ttl >= 0 then
    local at = expiry(key, ttl)
    local deadline = now + math.max(1, math.ceil(ttl / 1000))
    if at >= ${PARKED} then deadline = at - ${PARKED}
    elseif at >= ${EPOCH} and ttl > ${LONGEST_DURATION * 1000} then deadline = at end
    if deadline <= now then redis.call('DEL', key)
    elseif at < ${PARKED} then redis.call('EXPIREAT', key, string.format('%.0f', ${PARKED} + deadline)) end
  end
end`;

const REMAINING = `${EXPIRY}
local ttl = redis.call('PTTL', KEYS[1])
if ttl < 0 then return ttl end
return (expiry(KEYS[1], ttl) - ${PARKED} - ARGV[1]) * ARGV[2]`;

/** Makes new lifetimes virtual, rounded up to seconds, and deletes the keys whose lifetime is over. */
export function sweepCommand(prefix: string, now: number): Buffer {
  return encodeCommand(['EVAL', SWEEP, 0, prefix, now]);
}

/** Stands in for TTL (1 unit a second) and PTTL (1000). */
export function remainingCommand(key: Buffer, now: number, unitsPerSecond: number): Buffer {
  return encodeCommand(['EVAL', REMAINING, 1, key, now, unitsPerSecond]);
}

/** Common commands that give no key a lifetime, so that no sweep need follow them. */
const TIMELESS = new Set(
  'del get lindex llen lpop lpush lrange lrem rpop rpush setnx zadd zcard zrange zrangebyscore zrem zremrangebyrank'.split(
    ' ',
  ),
);
const PLAIN_CALL = /\bredis\.p?call\(\s*(['"])(\w+)\1\s*,/g;

export function mayGiveLifetime(command: string): boolean {
  return !TIMELESS.has(command);
}

/** False only where it is certain: a script must name each of its commands in plain text. */
export function scriptMayGiveLifetime(script: string): boolean {
  const rest = script.replace(PLAIN_CALL, (call, _, command: string) =>
    mayGiveLifetime(command.toLowerCase()) ? call : '',
  );
  return /\b(redis|server|_G|load|loadstring|getfenv)\b/.test(rest);
}
