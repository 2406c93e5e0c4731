const NOTHING = {};

/**
 * `{ ...base, ...more }`, for busy code where `more` may add a key. Node 20 gives the result a shape of its
 * own when a key is added to a leading spread, which takes ten times as long and slows all that reads it.
 */
export function extended<Base extends object, const More extends object>(
  base: Base,
  more: More,
): Base & More {
  return { ...NOTHING, ...base, ...more };
}
