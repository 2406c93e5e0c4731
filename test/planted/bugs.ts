import type { Bug } from './bug.ts';
import { HELD_OUT_BUGS } from './held-out.ts';
import { LARAVEL_BUGS } from './laravel.ts';
import { POSTGRES_BUGS } from './postgres.ts';
import { REDIS_BUGS } from './redis.ts';

export const BUGS: Bug[] = [...REDIS_BUGS, ...POSTGRES_BUGS, ...LARAVEL_BUGS, ...HELD_OUT_BUGS];

export function bugNamed(name: string): Bug {
  const bug = BUGS.find((each) => each.name === name);
  if (!bug) throw new Error(`There is no planted bug "${name}".`);
  return bug;
}
