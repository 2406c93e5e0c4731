// Written after the search was tuned. Tuning to these would spoil what they measure.

import type { Bug } from './bug.ts';

export const HELD_OUT_BUGS: Bug[] = [];
